//! A player's own parent, to which it returns from a vehicle, a lift or a seat.
//!
//! A game may also carry its player from level to level. Each level is then its own parent in turn.

use engine::quirks::overlaps;
use engine::{Link, ffi};
use godot::prelude::*;
use wsrf_core::world::actors::Actors;

use crate::actors::actor::Actor;
use crate::actors::{rebuild, registry, riders, worlds};
use crate::project::markers::is_actor;

/// Call this when a player enters the tree again.
pub fn note_parent(actor: &Actor, parent: &Gd<Node>) {
    let previous = actor.placement().parent;
    if previous.id() == parent.instance_id() {
        return;
    }
    let own = actor.extra(|extras| extras.own_parent.take());
    let own = match own {
        Some(own) => usable(&own).or_else(|| usable(&previous).filter(|it| !is_ride(it))),
        // Until the player has settled, the game is still setting it up.
        None if actor.data().placement.sibling_index.is_none() => Some(parent.clone()),
        None => usable(&previous),
    };
    let own = match own {
        Some(own) if is_ride(parent) || worlds::world_of(&own) == worlds::world_of(parent) => {
            Some(own)
        }
        _ => level_around_ride(parent),
    };
    actor.data().placement.parent = Link::to(parent.instance_id());
    let own = own.filter(|own| own != parent);
    actor.extras_mut().own_parent = own.map(|own| Link::to(own.instance_id()));
}

/// Puts a living player under its own parent, and has a dead one re-created there.
pub fn return_to_own_parent(actor: &Actor) {
    let Some(own) = actor.extra(|extras| extras.own_parent.take()) else {
        return rebuild::cancel_reattach(actor.node);
    };
    let ride = actor.placement().parent.node();
    let Some(parent) = usable(&own).or_else(|| level_around_ride(&ride?)) else {
        return;
    };
    rebuild::cancel_reattach(actor.node);
    actor.data().placement.parent = Link::to(parent.instance_id());
    let Some(mut node) = actor.node().filter(engine::is_present) else {
        return;
    };
    // The area that killed the player would see it enter again.
    overlaps::unnoticed(&node, || riders::reparent(&node, &parent));
    if node.is_instance_valid() {
        actor.placement().apply(&mut node, 0);
        if let Some(first) = actor.first_baseline() {
            first.restore_owner();
        }
    }
}

/// Spares the players that only ride on something in a level that is about to be freed.
pub fn return_from(level: InstanceId) {
    let is_inside = |node| ffi::lineage(node).any(|above| above == level);
    for actor in registry::select(Actors::players) {
        let own = actor.extra(|extras| extras.own_parent.clone());
        if is_inside(actor.node) && own.is_some_and(|own| !is_inside(own.id())) {
            return_to_own_parent(&actor);
        }
    }
}

/// A room that the game has hidden or taken out is no place to return to.
fn usable(parent: &Link) -> Option<Gd<Node>> {
    let is_hidden = |node: Gd<Node>| node.get("visible").try_to::<bool>().is_ok_and(|it| !it);
    let parent = parent.node().filter(engine::is_present)?;
    (!engine::lineage(&parent).any(is_hidden)).then_some(parent)
}

fn level_around_ride(parent: &Gd<Node>) -> Option<Gd<Node>> {
    engine::node(worlds::world_of(parent)?.root).filter(|_| is_ride(parent))
}

/// A node that only groups a level's contents lies at the level's origin, and has no body.
fn is_ride(parent: &Gd<Node>) -> bool {
    let level = worlds::world_of(parent).map(|world| world.root);
    let mut steps = engine::lineage(parent).take_while(|node| Some(node.instance_id()) != level);
    steps.any(|node| {
        let bodies = ["CollisionObject2D", "CollisionObject3D"];
        let is_displaced = node.has_method("to_global") && node.get("position").booleanize();
        is_displaced || is_actor(&node) || bodies.into_iter().any(|class| node.is_class(class))
    })
}
