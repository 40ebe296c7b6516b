//! Holds what the editor remembers between calls about the IDs in its open scenes.

use godot::prelude::*;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct State {
    /// These scene roots and holders have been seen before, so they are not new.
    pub known: FxHashSet<InstanceId>,
    /// These keys are off their nodes while a scene is being saved.
    pub removed_keys: Vec<(InstanceId, Variant)>,
    pub is_naming_deferred: bool,
}

engine::shared!(pub fn state() -> State);
