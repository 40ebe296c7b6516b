//! The spawn points that are in the tree of a running game.

use std::collections::BTreeSet;

use godot::prelude::*;

#[derive(Default)]
pub struct State {
    pub spawn_points: BTreeSet<InstanceId>,
}

engine::shared!(pub fn state() -> State);
