//! Removing nodes so that the game doesn't take it for a kill, and sparing those that only pass through.

use godot::prelude::*;

use super::snapshot::wires::is_the_games;
use super::{identity, registry};
use crate::{engine, settings};

/// Frees a branch. The game's handlers for its leaving don't run; `_exit_tree` does.
pub fn remove_quietly(node: &Gd<Node>) {
    for inner in engine::branch(node) {
        ["tree_exiting", "tree_exited", "child_exiting_tree"]
            .into_iter()
            .for_each(|signal| drop(mute(&inner, signal)));
    }
    if let Some(mut parent) = node.get_parent() {
        let muted = mute(&parent, "child_exiting_tree");
        parent.remove_child(node);
        for (callable, flags) in muted
            .into_iter()
            .filter(|(callable, _)| callable.is_valid())
        {
            super::snapshot::wires::connect(
                &parent.clone().upcast(),
                &"child_exiting_tree".into(),
                &callable,
                flags,
            );
        }
    }
    if node.is_instance_valid() {
        node.clone().free();
    }
}

/// Cuts the game's connections from a signal, and gives them with their flags. The engine's own
/// stay: an area must learn that a body has gone.
fn mute(node: &Gd<Node>, signal: &str) -> Vec<(Callable, u32)> {
    let connections = node.get_signal_connection_list(signal);
    let read = |connection: VarDictionary| {
        Some((
            connection.get("callable")?.try_to().ok()?,
            connection.get("flags")?.try_to().ok()?,
        ))
    };
    let mut cut: Vec<(Callable, u32)> = connections.iter_shared().filter_map(read).collect();
    cut.retain(|(callable, _)| is_the_games(callable));
    cut.iter()
        .for_each(|(callable, _)| node.clone().disconnect(signal, callable));
    cut
}

/// Removes a node that was added to an actor since its baseline, unless it only passes through.
pub fn remove_added(node: &Gd<Node>, host: &Gd<Node>) {
    // A node from the level's file, and not from the actor's own code, was moved here.
    let is_the_levels =
        |owner: Gd<Node>| owner.is_ancestor_of(host) && !super::marks::is_actor(&owner);
    if !node.is_instance_valid() || is_guest(node) || node.get_owner().is_some_and(is_the_levels) {
        return;
    }
    for guest in guests(node) {
        set_down(&guest, host);
    }
    remove_quietly(node);
}

/// The nodes under `node` that have a life of their own: players, and actors that don't belong there.
pub fn guests(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let below = |child: Gd<Node>| {
        if is_guest(&child) {
            vec![child]
        } else {
            guests(&child)
        }
    };
    engine::children(node).into_iter().flat_map(below).collect()
}

fn is_guest(node: &Gd<Node>) -> bool {
    match registry::of_node(node.instance_id()) {
        Some(actor) => {
            let home = actor.state().home.parent.node();
            actor.player.is_some() || actor.setup().policy.spawned || home != node.get_parent()
        }
        None => {
            !settings::player_groups_of(node).is_empty()
                || (identity::has_assigned_id(node) && node.get_owner().is_none())
        }
    }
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
