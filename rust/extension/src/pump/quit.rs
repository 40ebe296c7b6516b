//! This file finishes the saves that are due when the game quits.
//!
//! They must be captured while all of the game is still in the tree, and the engine has no signal
//! for that moment. But the root's newest child leaves first, so WSRF keeps a node as the newest.

use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::suspend::Listener;
use super::{autosave, run, state};
use crate::ops::{self, machine};
use crate::project::settings;
use crate::requests;

#[derive(Clone, Copy, Default)]
pub struct QuitWatch {
    is_wanted: bool,
    is_newest: bool,
    node: Option<InstanceId>,
}

pub fn start() {
    if let Some(mut root) = engine::root() {
        let on_root_exiting = Callable::from_fn("wsrf_quit", |_| {
            disconnect_all();
            state(|state| state.is_silent = true);
            flush_saves();
        });
        root.connect("tree_exiting", &on_root_exiting);
    }
}

/// A game always finishes its frame before it quits, so the watch is set up soon enough here.
pub fn end_frame() {
    let will_save = machine(|machine| machine.will_save() || machine.autosave.is_due());
    if settings::save_on_quit() || settings::autosave() != 0 || will_save {
        state(|state| state.quit_watch.is_wanted = true);
    }
    let watch = state(|state| state.quit_watch);
    if !watch.is_wanted || watch.is_newest {
        return;
    }
    let Some(mut root) = engine::root() else {
        return;
    };
    let known = watch.node.and_then(engine::node);
    let mut node = known.unwrap_or_else(|| make_node(&mut root));
    if node.is_inside_tree() {
        node.set_block_signals(true);
        root.remove_child(&node);
        node.set_block_signals(false);
    }
    root.add_child_ex(&node).internal(InternalMode::BACK).done();
    let node = Some(node.instance_id());
    state(|state| {
        state.quit_watch = QuitWatch {
            node,
            is_newest: true,
            ..watch
        }
    });
}

fn make_node(root: &mut Gd<Node>) -> Gd<Node> {
    let mut node = Listener::new_alloc().upcast::<Node>();
    node.set_name("WSRFQuitWatch");
    let on_newer_child = |_: &[&Variant]| state(|state| state.quit_watch.is_newest = false);
    root.connect(
        "child_entered_tree",
        &Callable::from_fn("wsrf_newer_child", on_newer_child),
    );
    node.connect(
        "tree_exiting",
        &Callable::from_fn("wsrf_quitting", |_| quitting()),
    );
    node
}

/// A game in a browser also ends when its tab is closed, and then no node leaves the tree.
pub fn quitting() {
    autosave::notice_consumed();
    // This is asked first, since finishing the other saves cancels a load that is half done.
    let slot = requests::autosave::slot_on_quit();
    flush_saves();
    if let Some(slot) = slot {
        requests::autosave::save_to(&slot);
        flush_saves();
    }
}

/// Writes every save that was accepted and is not written yet, without waiting for a frame.
fn flush_saves() {
    if machine(|machine| machine.will_save()) {
        run::finish();
    }
}

/// The engine frees a lambda twice if it is still connected to a singleton when scripts shut down.
fn disconnect_all() {
    let Some(wsrf) = ops::singleton() else {
        return;
    };
    for signal in wsrf.get_signal_list().iter_shared() {
        let name = StringName::from(&signal.get_or_nil("name").to_string());
        for connection in engine::Connection::all_from(wsrf.instance_id(), &name) {
            connection.disconnect();
        }
    }
}
