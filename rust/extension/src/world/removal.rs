//! Removing nodes so that the game doesn't take it for a kill, and sparing those that only pass through.

use godot::prelude::*;

use super::callables;
use super::{identity, registry};
use crate::state::name;
use crate::{direct, engine, settings};

/// Frees a branch. The game's handlers for its leaving don't run; `_exit_tree` does.
pub fn remove_quietly(node: &Gd<Node>) {
    let signals = [
        name!("tree_exiting"),
        name!("tree_exited"),
        name!("child_exiting_tree"),
    ];
    for inner in direct::branch(node.instance_id()) {
        signals.iter().for_each(|signal| drop(mute(inner, signal)));
    }
    if let Some(mut parent) = node.get_parent() {
        let muted = mute(parent.instance_id(), &signals[2]);
        parent.remove_child(node);
        for (callable, flags) in muted
            .into_iter()
            .filter(|(callable, _)| callable.is_valid())
        {
            callables::connect(&parent.clone().upcast(), &signals[2], &callable, flags);
        }
    }
    if node.is_instance_valid() {
        node.clone().free();
    }
}

/// Cuts the game's connections from a signal, and gives them with their flags. The engine's own
/// stay: an area must learn that a body has gone.
fn mute(node: InstanceId, signal: &StringName) -> Vec<(Callable, u32)> {
    let Some(connections) = direct::get_signal_connection_list(node, signal) else {
        return Vec::new();
    };
    let cut: Vec<_> = (connections.iter_shared())
        .filter_map(|connection| callables::games_connection(&connection))
        .collect();
    if let Some(mut node) = engine::node(node) {
        (cut.iter()).for_each(|(callable, _)| node.disconnect(signal, callable));
    }
    cut
}

/// Removes a node that was added to an actor since its baseline, unless it only passes through.
pub fn remove_added(node: &Gd<Node>, host: &Gd<Node>) {
    // A node from the level's file, and not from the actor's own code, was moved here.
    let is_the_levels =
        |owner: Gd<Node>| owner.is_ancestor_of(host) && !super::marks::is_actor(&owner);
    if !node.is_instance_valid()
        || is_guest(node.instance_id())
        || node.get_owner().is_some_and(is_the_levels)
    {
        return;
    }
    for guest in guests(node) {
        set_down(&guest, host);
    }
    remove_quietly(node);
}

/// The nodes under `node` that have a life of their own: players, and actors that don't belong there.
pub fn guests(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut guests = Vec::new();
    let mut waiting: Vec<_> = direct::children(node.instance_id()).rev().collect();
    while let Some(node) = waiting.pop() {
        match is_guest(node) {
            true => guests.extend(engine::node(node)),
            false => waiting.extend(direct::children(node).rev()),
        }
    }
    guests
}

fn is_guest(node: InstanceId) -> bool {
    if let Some(actor) = registry::of_node(node) {
        let is_away = Some(actor.state().home.parent.id()) != direct::get_parent(node);
        return actor.player.is_some() || actor.setup().policy.spawned || is_away;
    }
    let is_player = |node: Gd<Node>| !settings::player_groups_of(&node).is_empty();
    (direct::get_groups(node).is_some() && engine::node(node).is_some_and(is_player))
        || (direct::get_owner(node).is_none() && identity::has_assigned_id(node))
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
