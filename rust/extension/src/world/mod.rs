//! World state: actors, their baselines, resets and records. It knows nothing of rest sites.
#![allow(unused)]

use godot::prelude::*;
use wsrf_core::world::{FileRef, Ledger, Report, ResetRequest, ScopedId, WorldId};

pub fn start() {}
pub fn end_frame() {}

/// Whether every actor in the tree has its baseline and its record. It comes within a few deferred calls.
pub fn is_settled() -> bool {
    true
}

/// Whom a reset is for.
pub enum Target {
    /// The request's region.
    Region,
    Actor(ScopedId),
    /// A player's own respawn. One that the game freed is re-created.
    Player(u32),
}

/// A reset or restore that has begun. Its report is whole once [`is_settled`].
pub struct Job(Report);

impl Job {
    pub fn report(&self) -> Report {
        self.0.clone()
    }
}

/// Runs game code. Call it only while [`is_settled`].
pub fn reset(request: &ResetRequest, target: Target) -> Job {
    Job(Report::new(request.clone()))
}

/// All that is remembered, live actors included. Runs game code.
pub fn capture() -> Ledger {
    Ledger::default()
}

/// Replaces all that is remembered, and makes every live actor what `ledger` says: a load, a roll
/// back or, with an empty ledger, a new game. Runs game code. Call it only while [`is_settled`].
pub fn restore(ledger: Ledger) -> Job {
    Job(Report::new(ResetRequest::new("*", "", true)))
}

/// A loaded level.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    pub id: WorldId,
    pub root: InstanceId,
    pub scene: Option<FileRef>,
}

/// `None` in the game-wide world, whose ID is empty.
pub fn world_of(node: &Gd<Node>) -> Option<World> {
    None
}

/// The loaded world that entered last.
pub fn current_world() -> Option<World> {
    None
}

/// Who an actor is, from the moment when its component enters the tree.
pub struct Identity {
    pub id: ScopedId,
    /// False for a spawned actor, or one with no `stable_id`.
    pub lasting: bool,
}

/// `node` is an actor or its `StateComponent`.
pub fn identity(node: &Gd<Node>) -> Option<Identity> {
    None
}

/// Whether the node has a `StateComponent` child. Also true in the editor and outside the tree.
pub fn is_actor(node: &Gd<Node>) -> bool {
    false
}

pub fn find_actor(id: &ScopedId) -> Option<Gd<Node>> {
    None
}

/// Whether the actor is loaded, dead or remembered.
pub fn is_known(id: &ScopedId) -> bool {
    false
}

pub fn is_destroyed(id: &ScopedId) -> bool {
    false
}

/// The actors with `is_player`, and those given to [`watch_player`], by index. A freed one that
/// [`Target::Player`] can re-create has no node.
pub fn players() -> Vec<(u32, Option<Gd<Node>>)> {
    Vec::new()
}

/// Lets a player that is no actor be re-created once it is freed. Nothing of it is reset or saved.
pub fn watch_player(node: &Gd<Node>, index: u32) {}

/// Makes an autoload a persistent actor, unless it is an actor already.
pub fn keep_autoload(node: &Gd<Node>) {}

/// Takes a node out of the tree and frees it, with no actor in it counted as killed.
pub fn unload(node: &Gd<Node>) {}

/// A `WSRFResetRequest`.
#[derive(GodotClass)]
#[class(no_init, rename = WSRFResetRequest)]
pub struct RequestObject {}
impl RequestObject {
    pub fn of(request: &ResetRequest) -> Gd<Self> {
        Gd::from_object(Self {})
    }
}

/// A `WSRFResetReport`.
#[derive(GodotClass)]
#[class(no_init, rename = WSRFResetReport)]
pub struct ReportObject {}
impl ReportObject {
    pub fn of(report: &Report) -> Gd<Self> {
        Gd::from_object(Self {})
    }
}
