//! What snapshots remember from one frame to the next.

use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::ownership::{FirstSights, Notes, Tables};

#[derive(Default)]
pub struct State {
    /// The first state of each animation state machine. A machine has no state until its first
    /// frame, and what `_ready` asked of it can't be read, so this stands in for the baseline's.
    pub first_states: FxHashMap<InstanceId, StringName>,
    /// The machines that have no state yet, and for how many frames each has been watched.
    pub unstarted: FxHashMap<InstanceId, u8>,
    pub early: Notes,
    /// The shared tables, if they were read in this frame.
    pub tables: Option<Rc<Tables>>,
    pub first_sights: FirstSights,
}

engine::shared!(pub fn state() -> State);
