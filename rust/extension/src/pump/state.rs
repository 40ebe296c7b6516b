//! The running operations, and what the pump remembers from one frame to the next.

use std::collections::{BTreeMap, VecDeque};
use std::rc::{Rc, Weak};
use std::time::Instant;

use godot::prelude::*;
use wsrf_core::ops::{OpId, TaskId};
use wsrf_core::world::WorldId;

use super::OperationContext;
use super::quit::QuitWatch;
use crate::requests::Work;

#[derive(Default)]
pub struct State {
    pub contexts: BTreeMap<OpId, Rc<OperationContext>>,
    /// These tasks wait for something. Dropping one abandons it.
    pub tasks: BTreeMap<OpId, (TaskId, Work)>,
    /// The game's nodes have left the tree, so nothing that awaits a ticket may go on.
    pub is_silent: bool,
    /// How many turns the loop has taken in this frame.
    pub turns: u32,
    pub frame_began: Option<Instant>,
    /// The root and the ID of the world that was last seen to be current.
    pub last_world: Option<(InstanceId, WorldId)>,
    /// Saves take turns at the bridge's `_save_project`, so that they keep their order.
    pub project_saves: VecDeque<Weak<()>>,
    pub kept_autoloads: PackedStringArray,
    /// This many actors had been consumed when the last frame ended.
    pub consumptions: usize,
    pub quit_watch: QuitWatch,
}

engine::shared!(pub fn state() -> State);
