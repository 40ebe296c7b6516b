//! Removing nodes so that the game doesn't take it for a kill, and sparing those that only pass through.

use engine::ffi;
use godot::prelude::*;

use super::{identity, registry};
use crate::project::settings;

/// Removes a node that was added to an actor since its baseline, unless it only passes through.
pub fn remove_added(node: &Gd<Node>, host: &Gd<Node>) {
    // A node from the level's file, and not from the actor's own code, was moved here.
    let is_the_levels =
        |owner: Gd<Node>| owner.is_ancestor_of(host) && !crate::project::markers::is_actor(&owner);
    if !node.is_instance_valid()
        || is_guest(node.instance_id())
        || node.get_owner().is_some_and(is_the_levels)
    {
        return;
    }
    for guest in guests(node) {
        set_down(&guest, host);
    }
    engine::remove_quietly(node);
}

/// The nodes under `node` that have a life of their own: players, and actors that don't belong there.
pub fn guests(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut guests = Vec::new();
    let mut waiting: Vec<_> = ffi::children(node.instance_id()).rev().collect();
    while let Some(node) = waiting.pop() {
        match is_guest(node) {
            true => guests.extend(engine::node(node)),
            false => waiting.extend(ffi::children(node).rev()),
        }
    }
    guests
}

fn is_guest(node: InstanceId) -> bool {
    if let Some(actor) = registry::of_node(node) {
        let is_away = Some(actor.state().home.parent.id()) != ffi::get_parent(node);
        return actor.player.is_some() || actor.setup().policy.spawned || is_away;
    }
    let is_player = |node: Gd<Node>| !settings::player_groups_of(&node).is_empty();
    (ffi::get_groups(node).is_some() && engine::node(node).is_some_and(is_player))
        || (ffi::get_owner(node).is_none() && identity::has_assigned_id(node))
}

/// Moves a guest, which stays where it is in the world.
pub fn set_down(guest: &Gd<Node>, parent: &Gd<Node>) {
    let keeps_place = guest.is_inside_tree() && parent.is_inside_tree();
    guest
        .clone()
        .reparent_ex(parent)
        .keep_global_transform(keeps_place)
        .done();
}
