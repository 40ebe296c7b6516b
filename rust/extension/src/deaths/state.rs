//! The drops that are in the tree.

use std::collections::BTreeMap;

use super::drops::Shown;

#[derive(Default)]
pub struct State {
    /// The key is the index of the player who left the drop.
    pub shown: BTreeMap<u32, Shown>,
}

engine::shared!(pub fn state() -> State);
