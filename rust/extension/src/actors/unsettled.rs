//! Loot that is dropped in the very frame of a save or a change of level, before it could settle.

use engine::ffi;
use godot::prelude::*;
use wsrf_core::world::actors::{Event, State};
use wsrf_core::world::{Record, ScopedId};

use super::actor::Actor;
use super::config::ActorConfig;
use super::state::state;
use super::{StateComponent, arrival, entry, identity, laid_out, registry, spawned, worlds};

/// Settles new loot at once, because its record is needed now.
pub fn settle_now(actor: &Actor) {
    let policy = &actor.config().policy;
    if !policy.spawned
        || !policy.outlives_its_world()
        || !actor.is(|state| matches!(state, State::Arriving { .. }))
    {
        return;
    }
    // Loot that is on its way back still has its record in the ledger.
    let is_new =
        state(|state| state.core.ledger.record(&actor.id).is_none()) && !laid_out::is_known(actor);
    if let Some(node) = actor.node().filter(|node| is_new && node.is_node_ready()) {
        actor.note_placement(&node);
        let first = actor.snapshot_now();
        actor.data().first_baseline = first;
        laid_out::recognize(actor);
        actor.handle(Event::Settled);
    }
}

/// The game has made a component on the main thread. A deferred call may be about to add it.
pub fn note_made(component: InstanceId) {
    if state(|state| {
        state.made.push(component);
        state.made.len() == 1
    }) {
        arrival::schedule();
    }
}

/// Remembers the loot that a deferred call has added to a level which had just left the tree.
pub fn remember_stranded() {
    for component in state(|state| std::mem::take(&mut state.made)) {
        if registry::of_component(component).is_none()
            && let Some(node) =
                ffi::get_parent(component).filter(|node| ffi::get_owner(*node).is_none())
            && ffi::get_parent(node).is_some_and(|parent| !identity::is_fresh(parent))
            && !identity::has_assigned_id(node)
            && let (Some(node), Ok(component)) = (
                engine::node(node),
                Gd::<StateComponent>::try_from_instance_id(component),
            )
            && let Some(world) = worlds::last_world_of(&node).filter(|_| !node.is_inside_tree())
        {
            let settings = component.bind().settings();
            remember(
                &node,
                &ActorConfig::shared(settings, PackedStringArray::new(), true),
                entry::random_id(world.id),
            );
        }
    }
}

fn remember(node: &Gd<Node>, config: &ActorConfig, id: ScopedId) {
    if !config.policy.outlives_its_world() || config.policy.is_player {
        return;
    }
    let changes = spawned::set_before_ready(node, &id.world);
    let spawn = spawned::spawn_of(node, &id.world, changes.clone());
    state(|state| {
        let since = state.core.ledger.clock();
        state.core.ledger.remember(
            &id,
            Record {
                changes,
                spawn,
                since,
                ..Record::default()
            },
            &config.policy,
        );
    });
    // If the game puts that level back, this node claims the record.
    entry::expect_spawned(node.instance_id(), id);
}
