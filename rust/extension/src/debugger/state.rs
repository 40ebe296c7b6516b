//! What the debugger tab has been told, and what it has asked for.

use std::collections::BTreeMap;

use godot::prelude::*;
use wsrf_core::ops::OpId;
use wsrf_core::world::ScopedId;

use super::operations::Operation;
use super::view::Seen;

#[derive(Default)]
pub struct State {
    pub is_attached: bool,
    /// A message can arrive between any two lines of a script, so it waits for the end of the frame.
    pub inbox: Vec<(String, Vec<Variant>)>,
    pub running: BTreeMap<OpId, Operation>,
    /// The actors that failed in the last reset, each with its message.
    pub failures: BTreeMap<ScopedId, String>,
    pub seen: Seen,
}

engine::shared!(pub fn state() -> State);
