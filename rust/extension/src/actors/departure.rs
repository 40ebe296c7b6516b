//! An actor leaves: destroyed, unloaded, or only for a moment.
//!
//! Which it is shows only when its component is freed, and by then the other nodes are gone. So its
//! record is taken as it leaves the tree, and thrown away if it comes back.

use std::rc::Rc;

use engine::{Link, ffi, name, shared};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wsrf_core::world::RuntimeMode;

use super::actor::{Actor, Life};
use super::registry::{self, registry};
use super::{order, rebuild, removal, spawned, worlds};
use crate::snapshot::tweens;

shared! {
    /// Whether a room has gone, and with it the homes of some of the dead.
    fn homes_lost() -> bool
}

/// The component's `EXIT_TREE`.
pub fn exiting(actor: &Rc<Actor>) {
    let Some(mut component) = engine::node(actor.component).filter(|_| actor.is_live()) else {
        return;
    };
    take_parting(actor, is_killed(actor));
    registry(|registry| registry.outside.insert(actor.node, actor.clone()));
    if !worlds::was_root(actor.node) {
        let id = actor.component;
        let exited = Callable::from_fn("wsrf_exited", move |_| {
            drop(registry::of_component(id).inspect(exited))
        });
        component.connect_flags(&name!("tree_exited"), &exited, ConnectFlags::ONE_SHOT);
    }
}

fn take_parting(actor: &Actor, is_ending: bool) {
    let is_permanent = actor.setup().policy.is_permanent(actor.consumed.get());
    if let Some(first) = actor
        .first_baseline()
        .filter(|_| is_permanent && !is_ending)
    {
        tweens::finish(&first);
    }
    let record = actor.record(is_ending);
    actor.state().rare().parting = Some(record);
}

fn exited(actor: &Rc<Actor>) {
    let Some(node) = actor.node().filter(|_| actor.is_live()) else {
        return;
    };
    if node.get_parent().is_none() || node.is_queued_for_deletion() {
        actor.state().rare().alone = true;
        actors_in(&node)
            .iter()
            .for_each(|actor| note_remains(actor));
    }
}

fn actors_in(node: &Gd<Node>) -> Vec<Rc<Actor>> {
    (ffi::branch(node.instance_id()).into_iter())
        .filter_map(registry::of_node)
        .collect()
}

fn note_remains(actor: &Actor) {
    let wires = actor
        .first_baseline()
        .map(|first| first.outer_connections());
    actor.state().rare().remains = wires;
}

/// The component's `PREDELETE`.
pub fn freed(component: InstanceId) {
    if let Some(actor) = registry(|registry| registry.by_component.remove(&component)) {
        let left_alone = actor.state().peek(|rare| rare.alone);
        conclude(&actor, left_alone || is_killed(&actor));
    }
}

/// Whether the game has queued the actor itself for deletion.
pub fn is_killed(actor: &Actor) -> bool {
    ffi::is_queued_for_deletion(actor.node) && !worlds::was_root(actor.node)
}

/// Hands in the actor's record, and gives up its ID unless a reset can bring it back.
pub fn retire(actor: &Rc<Actor>) {
    conclude(actor, is_killed(actor));
}

fn conclude(actor: &Rc<Actor>, destroyed: bool) {
    if actor.life.get() == Life::Dead {
        return;
    }
    if !actor.is_live() {
        actor.life.set(Life::Retired);
        return registry(|registry| registry.remove(actor));
    }
    let parting = actor.state().peek(|rare| rare.parting.take());
    let mut record = parting.unwrap_or_else(|| actor.record(destroyed));
    let setup = actor.setup();
    if destroyed {
        record.destroy(&setup.policy);
    }
    actor.consumed.set(record.consumed);
    let is_buried = actor.state().peek(|rare| rare.remains.is_some());
    let can_return =
        (destroyed || is_buried) && actor.first_baseline().is_some() && can_be_reset_to_life(actor);
    actor.life.set(if can_return {
        Life::Dead
    } else {
        Life::Retired
    });
    if record.spawn.is_some() && !destroyed {
        spawned::wait_for_home(&actor.id);
    }
    let era = registry(|registry| {
        registry.ledger.remember(&actor.id, record, &setup.policy);
        registry.outside.remove(&actor.node);
        match can_return {
            true => drop(registry.dead.insert(actor.node, actor.clone())),
            false => registry.remove(actor),
        }
        registry.era
    });
    actor.state().rare().retired_in = Some(era);
    homes_lost(|lost| *lost |= !can_return && !setup.policy.spawned);
}

fn can_be_reset_to_life(actor: &Actor) -> bool {
    let policy = &actor.setup().policy;
    !policy.spawned || policy.runtime_mode == RuntimeMode::Restore
}

/// Why WSRF removes a living actor.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// A successor is about to take its place.
    Replaced,
    Destroyed,
    /// It is spawned, and leaves no trace.
    Swept,
}

/// Frees an actor unnoticed by the game. The actors under it go with it, and guests step off.
pub fn remove(actor: &Rc<Actor>, cause: Cause) {
    let Some(node) = actor.node() else { return };
    if let Some(parent) = node.get_parent() {
        for guest in removal::guests(&node) {
            let seat = guest.get_parent().map(|seat| Link::to(seat.instance_id()));
            removal::set_down(&guest, &parent);
            rebuild::seat_again(
                guest.instance_id(),
                seat.filter(|_| cause == Cause::Replaced),
            );
        }
    }
    if !node.is_instance_valid() {
        return;
    }
    for inner in actors_in(&node) {
        let is_the_one = Rc::ptr_eq(&inner, actor);
        if inner.is_live() {
            take_parting(&inner, is_the_one);
            note_remains(&inner);
        }
        conclude(&inner, is_the_one && cause != Cause::Replaced);
    }
    if cause == Cause::Swept {
        forget(actor);
    }
    if node.is_instance_valid() {
        engine::remove_quietly(&node);
    }
}

pub fn forget(actor: &Rc<Actor>) {
    actor.life.set(Life::Retired);
    registry(|registry| registry.remove(actor));
}

/// Remembers the actors in a branch that is about to be freed, with none counted as killed.
pub fn unload(node: &Gd<Node>) {
    let actors = actors_in(node);
    let is_own_doing = |actor: &Actor| actor.node != node.instance_id() && is_killed(actor);
    for actor in actors
        .iter()
        .filter(|actor| actor.is_live() && actor.node().is_some_and(|node| node.is_inside_tree()))
    {
        take_parting(actor, is_own_doing(actor));
    }
    actors
        .iter()
        .for_each(|actor| conclude(actor, is_own_doing(actor)));
    note_homes_lost();
}

/// Retires the actors of levels and rooms that the game has taken out of the tree.
pub fn retire_detached() {
    for actor in registry(|registry| registry.outside.values().cloned().collect::<Vec<_>>()) {
        let top = actor.node().and_then(|node| engine::lineage(&node).last());
        let pooled = top
            .and_then(|top| registry::of_node(top.instance_id()))
            .unwrap_or(actor.clone());
        let home = pooled.state().home.parent.node();
        if !pooled.state().peek(|rare| rare.alone) || home.is_none_or(|home| !home.is_inside_tree())
        {
            retire(&actor);
        }
    }
}

/// Lets go of the dead who have no home left to return to. Their records stay.
pub fn forget_homeless() {
    if !homes_lost(std::mem::take) {
        return;
    }
    let has_home = |actor: &Actor| actor.state().home.parent.id().lookup_validity();
    let dead = registry(|registry| registry.dead.values().cloned().collect::<Vec<_>>());
    let can_return = |actor: &Actor| {
        has_home(actor)
            || order::actors_above(actor)
                .any(|above| above.life.get() == Life::Dead && has_home(&above))
    };
    let homeless: Vec<_> = dead.iter().filter(|actor| !can_return(actor)).collect();
    homeless.into_iter().for_each(forget);
}

pub fn note_homes_lost() {
    homes_lost(|lost| *lost = true);
}
