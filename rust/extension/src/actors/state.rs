//! All that this folder keeps between calls, apart from its caches.

use std::collections::BTreeSet;
use std::rc::Rc;

use engine::quirks::overlaps::Left;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::world::ScopedId;
use wsrf_core::world::actors::{Actors, Key};

use super::actor::Actor;
use super::arrival::Arrivals;
use super::conditions::Watched;
use super::consumption::Consumed;
use super::entry::Expected;
use super::former_ids::FormerIds;
use super::generated::NextWorld;
use super::identity::Scopes;
use super::in_flight::InFlight;
use super::laid_out::Visit;
use super::one_time_spawns::Missed;
use super::rebuild::Rebuilding;
use super::reporting::Reporting;
use super::resources::Resources;
use super::tiles::Tiles;
use super::worlds::World;

#[derive(Default)]
pub struct State {
    /// The lifecycle and the ledger.
    pub core: Actors,
    /// The engine's side of each actor that the core knows.
    pub actors: FxHashMap<Key, Rc<Actor>>,
    /// The loaded worlds, in the order in which they entered.
    pub worlds: Vec<World>,
    /// The world that WSRF is bringing in just now.
    pub next_world: Option<NextWorld>,
    pub scopes: Scopes,
    pub former_ids: FormerIds,
    pub tiles: Tiles,
    /// The identities of the nodes that WSRF is about to add.
    pub expected: FxHashMap<InstanceId, Expected>,
    pub arrivals: Arrivals,
    pub rebuilding: Rebuilding,
    pub reporting: Reporting,
    pub watched: Watched,
    pub consumed: Consumed,
    /// The players that are refilled whenever they are written to.
    pub refills_due: Vec<u32>,
    /// The parts of restored players, which areas have seen leave.
    pub left_areas: Vec<Left>,
    /// The actors whose records name a node that is not loaded.
    pub unresolved: FxHashSet<Key>,
    /// The spawned and moved actors whose parent has yet to return.
    pub awaiting_parent: BTreeSet<ScopedId>,
    /// The components that the game has made since the actors last settled.
    pub made: Vec<InstanceId>,
    /// The nodes that were outside the tree when a baseline listed them.
    pub idle_nodes: FxHashSet<InstanceId>,
    pub in_flight: InFlight,
    pub visit: Visit,
    pub missed: Missed,
    /// The roots of the levels that show a game which has been replaced.
    pub abandoned: Vec<InstanceId>,
    pub resources: Resources,
}

engine::shared!(pub fn state() -> State);
