//! Removes nodes so that the game does not mistake the removal for a kill.

use godot::prelude::*;

use crate::quirks::callables;
use crate::{Connection, ffi, name};

/// Frees a branch. The game's handlers of `tree_exiting` and the like don't run, but `_exit_tree` does.
pub fn remove_quietly(node: &Gd<Node>) {
    remove_telling(node, &[]);
}

/// Like [`remove_quietly`], but the handlers of these `listeners` do run.
pub fn remove_telling(node: &Gd<Node>, listeners: &[InstanceId]) {
    let child_exiting = name!("child_exiting_tree");
    let signals = [
        name!("tree_exiting"),
        name!("tree_exited"),
        child_exiting.clone(),
    ];
    for inner in ffi::whole_branch(node.instance_id()) {
        for signal in &signals {
            cut_games_connections(inner, signal, listeners);
        }
    }
    if let Some(mut parent) = node.get_parent() {
        let cut = cut_games_connections(parent.instance_id(), &child_exiting, &[]);
        parent.remove_child(node);
        for connection in cut {
            connection.connect_from(&parent.clone().upcast());
        }
    }
    if node.is_instance_valid() {
        node.clone().free();
    }
}

/// Runs the handlers `list.erase.bind(node)` of a node that is about to be removed for good, so that
/// the game's lists keep no freed node.
pub fn erase_from_lists(node: InstanceId) {
    for signal in [name!("tree_exiting"), name!("tree_exited")] {
        for connection in Connection::games_from(node, &signal) {
            if callables::is_erasing(&connection.callable, node) {
                connection.callable.call(&[]);
            }
        }
    }
}

/// The engine's own connections stay, because an area must learn that a body has gone.
fn cut_games_connections(
    node: InstanceId,
    signal: &StringName,
    but: &[InstanceId],
) -> Vec<Connection> {
    let mut connections = Connection::games_from(node, signal);
    connections.retain(|connection| {
        connection
            .callable
            .object_id()
            .is_none_or(|listener| !but.contains(&listener))
    });
    for connection in &connections {
        connection.disconnect();
    }
    connections
}
