//! An actor leaves the tree: destroyed, unloaded, or only for a moment.
//!
//! Which of these it is shows only when its component is freed, and by then its other nodes are
//! gone. So its record is taken as it leaves the tree, and thrown away if it comes back.

use engine::{Link, ffi, name};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wsrf_core::world::Record;
use wsrf_core::world::actors::{Actors, Departure, Effect, Ending, Event, State};

use super::actor::{Actor, Exit};
use super::state::state;
use super::{in_flight, moved, rebuild, registry, riders, tiles, unsettled, worlds};

/// The component's `EXIT_TREE`.
pub fn exiting(component: InstanceId) {
    let Some(actor) = registry::of_component(component) else {
        return;
    };
    unsettled::settle_now(&actor);
    if !actor.is_alive() {
        return;
    }
    let is_killed = actor.is_killed();
    actor.exit.set(if is_killed {
        Exit::Killed
    } else {
        Exit::Unharmed
    });
    take_exit_record(&actor, is_killed);
    if let Some(mut node) = engine::node(component).filter(|_| !worlds::was_root(actor.node)) {
        let exited = Callable::from_fn("wsrf_exited", move |_| exited(component));
        node.connect_flags(&name!("tree_exited"), &exited, ConnectFlags::ONE_SHOT);
    }
}

/// The record of an actor that `is_ending` has none of the changes that a reset would undo.
fn take_exit_record(actor: &Actor, is_ending: bool) {
    let watched = registry::get(actor.key()).filter(|_| !is_ending);
    let record = in_flight::look_ahead(watched.as_slice(), || last_record(actor, is_ending));
    actor.handle(Event::Exiting(Box::new(record)));
}

/// An actor must be able to leave even if reading it panics. Its record then has no values.
fn last_record(actor: &Actor, is_ending: bool) -> Record {
    engine::panics::contain(|| actor.record(is_ending))
        .unwrap_or_else(|| state(|state| state.core.begin_record(actor.key())))
}

/// The component's `tree_exited`. By now the node has lost its parent if the game took out this
/// very actor.
fn exited(component: InstanceId) {
    let Some(actor) = registry::of_component(component).filter(|actor| actor.is_alive()) else {
        return;
    };
    let is_alone = ffi::get_parent(actor.node).is_none() || actor.exit.get() == Exit::Killed;
    // A tile's fate shows only while it has its parent, so this is asked even if it is not alone.
    let is_cleared = tiles::is_cleared(actor.node);
    if is_alone && !is_cleared {
        for inner in registry::in_branch(actor.node) {
            note_outer_connections(&inner);
        }
        moved::note_source(&actor);
        actor.handle(Event::Detached(Departure::Alone));
    } else if !is_alone {
        note_lost_parent(&actor, || ffi::lineage(actor.node).last());
    }
}

/// The branch `top` leaves. An actor whose own parent is in it, and whose host stays, can return
/// when the host gets that parent back.
fn note_lost_parent(actor: &Actor, top: impl FnOnce() -> Option<InstanceId>) {
    let Some((host, top)) = actor.host().and_then(|host| Some((host, top()?))) else {
        return;
    };
    let is_leaving = |node| ffi::lineage(node).any(|above| above == top);
    if is_leaving(actor.placement().parent.id()) && !is_leaving(host.node) {
        for inner in registry::in_branch(actor.node) {
            note_outer_connections(&inner);
        }
    }
}

/// A gate that is freed by its guard's `tree_exited` is freed also when the two leave with their
/// level. That is no kill. The level's own `tree_exited` comes after those of all its nodes.
pub fn watch_unloading(level: &Gd<Node>) {
    let root = level.instance_id();
    let left = Callable::from_fn("wsrf_unloaded", move |_| {
        for actor in registry::select(Actors::outside) {
            if actor.exit.get() == Exit::Unharmed
                && actor.is_killed()
                && ffi::lineage(actor.node).any(|above| above == root)
            {
                actor.exit.set(Exit::FreedByUnloading);
            }
        }
    });
    level
        .clone()
        .connect_flags(&name!("tree_exited"), &left, ConnectFlags::ONE_SHOT);
}

fn note_outer_connections(actor: &Actor) {
    let connections = actor
        .first_baseline()
        .map(|first| first.outer_connections());
    actor.data().outer_connections = connections.unwrap_or_default().into();
    actor.handle(Event::Detached(Departure::WithActor));
}

/// The component's `PREDELETE`.
pub fn freed(component: InstanceId) {
    if let Some(actor) = registry::of_component(component) {
        end(
            &actor,
            if actor.is_killed() {
                Ending::Destroyed
            } else {
                Ending::Freed
            },
        );
        actor.is_freed.set(true);
        registry::release(&actor);
    }
}

/// Ends an actor whose node still exists, because another needs its ID or a reset has come.
pub fn end_now(actor: &Actor) {
    unsettled::settle_now(actor);
    end(
        actor,
        if actor.is_killed() {
            Ending::Destroyed
        } else {
            Ending::Unloaded
        },
    );
}

pub fn end(actor: &Actor, why: Ending) {
    let has_baseline = actor.first_baseline().is_some();
    let mut effect = actor.handle(Event::Ended { why, has_baseline });
    if effect == Effect::TakeRecord {
        actor.handle(Event::Exiting(Box::new(last_record(
            actor,
            why == Ending::Destroyed,
        ))));
        effect = actor.handle(Event::Ended { why, has_baseline });
    }
    if effect == Effect::AwaitParent {
        state(|state| state.awaiting_parent.insert(actor.id.clone()));
    }
}

/// Frees an actor unnoticed by the game. The actors under it are unloaded with it, and riders are
/// moved off it first. `Ending::Unloaded` means that a new node is about to take its place.
pub fn remove(actor: &Actor, why: Ending) {
    remove_telling(actor, why, &[]);
}

/// Like [`remove`], but the handlers that these `listeners` have for its leaving do run.
pub fn remove_telling(actor: &Actor, why: Ending, listeners: &[InstanceId]) {
    let Some(node) = actor.node() else { return };
    if let Some(parent) = node.get_parent() {
        for rider in riders::under(&node) {
            let old_parent = ffi::get_parent(rider.instance_id()).map(Link::to);
            riders::reparent(&rider, &parent);
            if let Some(old_parent) = old_parent.filter(|_| why == Ending::Unloaded) {
                rebuild::reattach_later(rider.instance_id_unchecked(), old_parent);
            }
        }
    }
    for inner in registry::in_branch(actor.node) {
        let is_the_actor = inner.key() == actor.key();
        if inner.is_alive() {
            take_exit_record(&inner, is_the_actor);
            note_outer_connections(&inner);
        }
        end(
            &inner,
            if is_the_actor {
                why
            } else if inner.is_killed() {
                Ending::Destroyed
            } else {
                Ending::Unloaded
            },
        );
    }
    if why != Ending::Unloaded {
        engine::erase_from_lists(actor.node);
    }
    if let Some(node) = actor.node() {
        engine::remove_telling(&node, listeners);
    }
}

/// Remembers the actors in a branch that is about to be freed. Only those that the game had
/// already queued for deletion count as killed.
pub fn note_unloading(node: &Gd<Node>) {
    let node = node.instance_id();
    let actors = registry::in_branch(node);
    let is_killed = |actor: &Actor| actor.node != node && actor.is_killed();
    for actor in &actors {
        unsettled::settle_now(actor);
        if actor.is_alive() && actor.node().is_some_and(|node| node.is_inside_tree()) {
            take_exit_record(actor, is_killed(actor));
        }
    }
    for actor in &actors {
        note_lost_parent(actor, || Some(node));
    }
    for actor in &actors {
        end(
            actor,
            if is_killed(actor) {
                Ending::Destroyed
            } else {
                Ending::Unloaded
            },
        );
    }
}

/// Ends the actors of the levels and rooms that the game has taken out of the tree. An actor that
/// waits in a pool stays, as long as the place where it belongs is in the tree.
pub fn end_detached() {
    for actor in registry::select(Actors::outside) {
        let top = ffi::lineage(actor.node).last().and_then(registry::of_node);
        let top = top.as_deref().unwrap_or(&actor);
        let is_pooled = top.is(|state| {
            matches!(
                state,
                State::Outside {
                    left: Departure::Alone,
                    ..
                }
            )
        }) && top
            .placement()
            .parent
            .node()
            .is_some_and(|parent| parent.is_inside_tree());
        if !is_pooled {
            end_now(&actor);
        }
    }
}

/// Retires the dead actors whose parents went with a room or a level. Their records stay.
pub fn retire_orphans() {
    let has_parent = |actor: &Actor| {
        let parent = actor.data().placement.parent.id();
        parent.lookup_validity() || actor.host().is_some()
    };
    let returns_with_ancestor = |actor: &Actor| {
        let ancestors = registry::select(|core| core.ancestors(actor.key()).collect());
        ancestors
            .iter()
            .any(|above| above.is_dead() && has_parent(above))
    };
    let mut orphans = registry::select(Actors::dead);
    orphans.retain(|actor| !has_parent(actor) && !returns_with_ancestor(actor));
    for actor in orphans {
        actor.handle(Event::ParentLost);
    }
}
