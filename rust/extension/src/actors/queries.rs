//! What the folders above this one ask about actors.

use godot::prelude::*;
use wsrf_core::tag::Tag;
use wsrf_core::world::ScopedId;
use wsrf_core::world::actors::{Actors, Identity};

use super::state::state;
use super::{conditions, registry};

/// Who an actor is, from the moment when its component enters the tree. `node` is the actor or its
/// `StateComponent`.
pub fn identity(node: &Gd<Node>) -> Option<Identity> {
    let node = node.instance_id();
    let actor = registry::of_node(node).or_else(|| registry::of_component(node));
    actor.filter(|actor| actor.is_registered())?.identity()
}

pub fn find_actor(id: &ScopedId) -> Option<Gd<Node>> {
    registry::find_registered(id)?
        .node()
        .filter(|node| !node.is_queued_for_deletion())
}

/// Like [`find_actor`], but leaves out one that has died. Runs game code.
pub fn find_living(id: &ScopedId) -> Option<Gd<Node>> {
    let actor = registry::find_registered(id)?;
    conditions::test(&actor);
    find_actor(id).filter(|_| !actor.has_died())
}

/// The living actors of a region and the regions below it, in the order of their IDs.
pub fn in_region(region: &Tag) -> Vec<Gd<Node>> {
    let mut actors = registry::select(|core| core.in_region(region));
    // A player with no component of its own is only watched.
    actors.retain(|actor| actor.player.is_none() || !actor.data().placement.has_internal_component);
    actors.sort_by(|one, other| one.id.cmp(&other.id));
    actors
        .iter()
        .filter_map(|actor| find_living(&actor.id))
        .collect()
}

/// Whether the actor is loaded, dead or remembered.
pub fn is_known(id: &ScopedId) -> bool {
    state(|state| state.core.holder(id).is_some() || state.core.ledger.record(id).is_some())
}

pub fn is_destroyed(id: &ScopedId) -> bool {
    match registry::find(id) {
        Some(actor) if actor.is_alive() => actor.is_killed() || actor.has_died(),
        _ => state(|state| {
            state
                .core
                .ledger
                .record(id)
                .is_some_and(|record| record.destroyed)
        }),
    }
}

/// What a player's component says about its death.
#[derive(Default)]
pub struct DeathSettings {
    pub seconds: f64,
    pub dropped: PackedStringArray,
    pub drop_scene: GString,
}

/// It also answers for a dead actor that a reset can bring back.
pub fn death_settings(id: &ScopedId) -> Option<DeathSettings> {
    let config = registry::find(id)?.config();
    Some(DeathSettings {
        seconds: config.settings.death_seconds,
        dropped: config.settings.paths.dropped.clone(),
        drop_scene: config.settings.drop_scene.clone(),
    })
}

/// Runs the `after_restore` of the actor that this node is. Runs game code.
pub fn run_after_restore(node: InstanceId) {
    if let Some(actor) = registry::of_node(node) {
        super::expressions::run_after_restore(&actor);
    }
}

/// The actors with `is_player` and the watched players, by index. A freed one that a reset can
/// re-create has no node.
pub fn players() -> Vec<(u32, Option<Gd<Node>>)> {
    registry::select(Actors::players)
        .iter()
        .filter(|actor| !actor.is_dead() || actor.placement().parent.node().is_some())
        .filter_map(|actor| {
            Some((
                actor.player?,
                actor.node().filter(|_| actor.is_registered()),
            ))
        })
        .collect()
}
