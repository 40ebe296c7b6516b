//! A rider is a node that stands under an actor but is no part of it: a player, or another actor
//! that does not belong there. Resetting or removing the actor must spare it.

use engine::ffi;
use godot::prelude::*;

use super::{identity, pools, registry};
use crate::project::{markers, settings};

/// Removes a node that was added under `host` since its baseline, unless it is a rider.
pub fn remove_added(node: &Gd<Node>, host: &Gd<Node>) {
    // A node from the level's file was moved here, and not made by the actor's own code.
    let is_the_levels = |owner: Gd<Node>| owner.is_ancestor_of(host) && !markers::is_actor(&owner);
    if !node.is_instance_valid()
        || is_rider(node.instance_id())
        || node.get_owner().is_some_and(is_the_levels)
        || pools::return_to_pool(node)
    {
        return;
    }
    for rider in under(node) {
        reparent(&rider, host);
    }
    engine::erase_from_lists(node.instance_id());
    engine::remove_quietly(node);
}

/// The outermost riders under a node.
pub fn under(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut riders = Vec::new();
    let mut waiting: Vec<_> = ffi::children(node.instance_id()).rev().collect();
    while let Some(node) = waiting.pop() {
        if is_rider(node) {
            riders.extend(engine::node(node));
        } else {
            waiting.extend(ffi::children(node).rev());
        }
    }
    riders
}

fn is_rider(node: InstanceId) -> bool {
    if let Some(actor) = registry::of_node(node) {
        return actor.player.is_some()
            || actor.config().policy.spawned
            || !actor.is_under_its_parent();
    }
    let is_player = |node: Gd<Node>| !settings::player_groups_of(&node).is_empty();
    (ffi::get_groups(node).is_some() && engine::node(node).is_some_and(is_player))
        || (ffi::get_owner(node).is_none() && identity::has_assigned_id(node))
}

/// Moves a rider to another parent. It stays where it is in the world.
pub fn reparent(rider: &Gd<Node>, parent: &Gd<Node>) {
    let keeps_place = rider.is_inside_tree() && parent.is_inside_tree();
    rider
        .clone()
        .reparent_ex(parent)
        .keep_global_transform(keeps_place)
        .done();
}
