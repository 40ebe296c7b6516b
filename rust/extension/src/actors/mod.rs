//! World state: actors, their baselines, resets and records. It knows nothing of rest sites.

mod actor;
mod arrival;
mod baseline;
mod classes;
mod consumption;
mod departure;
mod entry;
mod identity;
pub mod inspect;
mod listeners;
mod order;
mod rebuild;
mod recording;
mod references;
mod registry;
mod removal;
mod reporting;
mod reset;
mod routes;
mod setup;
mod spawned;
mod worlds;

use godot::classes::node::InternalMode;
use godot::prelude::*;
use wsrf_core::world::{Memory, Persistence, Recreate, ScopedId};

use crate::project::markers::is_actor;
use crate::snapshot;
use actor::Life;
use registry::registry;
use setup::{Origin, RestoreMode, Settings};

pub use arrival::is_settled;
pub use classes::{ReportObject, RequestObject, StateComponent, inherited_regions};
pub use identity::{assign_id, authored_ids};
pub use rebuild::repoint_variables;
pub use reporting::Job;
pub use reset::{Target, capture, reset, restore};
pub use routes::{address, current_scene, find_world, present_worlds, root_of, route_to};
pub use worlds::{World, current_world, loaded_worlds, world_of};

pub fn start() {
    let (Some(mut tree), Some(mut root)) = (engine::tree(), engine::root()) else {
        return;
    };
    tree.connect(
        "node_added",
        &for_each_node(|node| {
            identity::note_entered(node);
            rebuild::note_entered(node);
            if spawned::is_any_waiting() {
                arrival::schedule();
            }
        }),
    );
    root.connect(
        "child_entered_tree",
        &for_each_node(|node| {
            engine::node(node).inspect(worlds::entered);
        }),
    );
}

fn for_each_node(work: impl Fn(InstanceId) + 'static) -> Callable {
    Callable::from_fn("wsrf_node_entered", move |nodes| {
        nodes
            .iter()
            .filter_map(|node| node.object_id_unchecked())
            .for_each(&work);
    })
}

pub fn end_frame() {
    identity::end_frame();
    snapshot::learn_first_states();
    departure::forget_homeless();
}

/// Who an actor is, from the moment when its component enters the tree.
pub struct Identity {
    pub id: ScopedId,
    /// False for a spawned actor, or one with no `stable_id`.
    pub is_stable: bool,
}

/// `node` is an actor or its `StateComponent`.
pub fn identity(node: &Gd<Node>) -> Option<Identity> {
    let actor = registry::of_node(node.instance_id())
        .or_else(|| registry::of_component(node.instance_id()));
    actor
        .filter(|actor| actor.is_registered())
        .map(|actor| Identity {
            id: actor.id.clone(),
            is_stable: actor.is_stable,
        })
}

pub fn find_actor(id: &ScopedId) -> Option<Gd<Node>> {
    registry::find(id)
        .filter(|actor| actor.is_registered())?
        .node()
        .filter(|node| !node.is_queued_for_deletion())
}

/// Whether the actor is loaded, dead or remembered.
pub fn is_known(id: &ScopedId) -> bool {
    registry(|registry| registry.by_id.contains_key(id) || registry.ledger.record(id).is_some())
}

pub fn is_destroyed(id: &ScopedId) -> bool {
    match registry::find(id) {
        Some(actor) if actor.is_live() => departure::is_killed(&actor),
        _ => registry(|registry| {
            registry
                .ledger
                .record(id)
                .is_some_and(|record| record.destroyed)
        }),
    }
}

/// The actors with `is_player`, and those given to [`watch_player`], by index. A freed one that
/// [`Target::Player`] can re-create has no node.
pub fn players() -> Vec<(u32, Option<Gd<Node>>)> {
    let actors = registry(|registry| registry.players.values().cloned().collect::<Vec<_>>());
    let mut players: Vec<_> = (actors.iter())
        .filter(|actor| {
            actor.life.get() != Life::Dead || actor.state().home.parent.node().is_some()
        })
        .filter_map(|actor| {
            Some((
                actor.player?,
                actor.node().filter(|_| actor.is_registered()),
            ))
        })
        .collect();
    players.sort_by_key(|(index, _)| *index);
    players
}

/// Lets a player that is no actor be re-created once it is freed. Nothing of it is reset or saved.
pub fn watch_player(node: &Gd<Node>, index: u32) {
    let holder = registry::find(&entry::player_id(index));
    if is_actor(node)
        || !node.is_inside_tree()
        || holder
            .as_ref()
            .is_some_and(|holder| !holder.state().home.is_adopted && !entry::has_left(holder))
    {
        return;
    }
    holder
        .filter(|holder| holder.is_registered())
        .inspect(departure::retire);
    entry::expect(node.instance_id(), entry::as_player(index));
    let (memory, recreate) = (Memory::Nothing, Recreate::OnlyIfFreed);
    adopt(
        node,
        Settings {
            is_player: true,
            restore_mode: RestoreMode::Script,
            memory,
            recreate,
            ..Settings::default()
        },
    );
}

/// Makes an autoload a persistent actor, unless it is an actor already.
pub fn keep_autoload(node: &Gd<Node>) {
    if !is_actor(node) {
        adopt(
            node,
            Settings {
                persistence: Persistence::Persistent,
                origin: Origin::Placed,
                ..Settings::default()
            },
        );
    }
}

fn adopt(node: &Gd<Node>, settings: Settings) {
    let mut component = StateComponent::new_alloc();
    component.bind_mut().take_settings(settings);
    component.bind_mut().is_internal = true;
    node.clone()
        .add_child_ex(&component)
        .internal(InternalMode::BACK)
        .done();
}

/// Takes a node out of the tree and frees it, with no actor in it counted as killed.
pub fn unload(node: &Gd<Node>) {
    departure::unload(node);
    if node.is_instance_valid() {
        engine::remove_quietly(node);
    }
}

pub use departure::unload as note_unloading;

pub fn in_region(region: &wsrf_core::tag::Tag) -> Vec<Gd<Node>> {
    let mut actors = registry(|registry| registry.in_region(region));
    // A player with no component of its own is only watched.
    actors.retain(|actor| actor.player.is_none() || !actor.state().home.is_adopted);
    actors.sort_by(|one, other| one.id.cmp(&other.id));
    actors
        .iter()
        .filter_map(|actor| find_actor(&actor.id))
        .collect()
}
