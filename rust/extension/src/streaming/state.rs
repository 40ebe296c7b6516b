//! The room of each stream cell that has been in the tree.

use std::collections::BTreeMap;

use godot::prelude::*;

use super::rooms::Room;

#[derive(Default)]
pub struct State {
    pub rooms: BTreeMap<InstanceId, Room>,
}

engine::shared!(pub fn state() -> State);
