//! Small questions to the engine that every part asks.

use godot::classes::{Engine, SceneTree};
use godot::prelude::*;

use crate::direct;

/// False in the editor, where WSRF's nodes only hold their settings.
pub fn is_playing() -> bool {
    !Engine::singleton().is_editor_hint()
}

pub fn tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

pub fn root() -> Option<Gd<Node>> {
    Some(tree()?.get_root()?.upcast())
}

/// The node with this ID, unless it was freed. Game code can free any node, so WSRF keeps IDs.
pub fn node(id: InstanceId) -> Option<Gd<Node>> {
    direct::node(id)
}

/// The node itself, then each node above it.
pub fn lineage(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    direct::lineage(node.instance_id_unchecked()).filter_map(direct::node)
}

/// The children that a game sees, which leaves out internal ones.
pub fn children(node: &Gd<Node>) -> Vec<Gd<Node>> {
    (direct::children(node.instance_id_unchecked()).filter_map(direct::node)).collect()
}

/// The node and all under it, parents first.
pub fn branch(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let nodes = direct::branch(node.instance_id_unchecked());
    nodes.into_iter().filter_map(direct::node).collect()
}

/// Whether the node, or one above it, is queued for deletion.
pub fn is_leaving(node: &Gd<Node>) -> bool {
    direct::lineage(node.instance_id_unchecked()).any(direct::is_queued_for_deletion)
}

/// How a message names a node, inside the tree or not.
pub fn describe(node: &Gd<Node>) -> String {
    match node.is_inside_tree() {
        true => node.get_path().to_string(),
        false => node.get_name().to_string(),
    }
}

/// Runs `work` later in this frame, also while the tree is paused.
pub fn defer(work: fn()) {
    Callable::from_fn("wsrf_deferred", move |_| work()).call_deferred(&[]);
}

/// Emits one of the `WSRF` singleton's signals.
pub fn announce(signal: &str, arguments: &[Variant]) {
    if let Some(mut wsrf) = Engine::singleton().get_singleton("WSRF") {
        wsrf.emit_signal(signal, arguments);
    }
}

/// Reports a mistake in the game's set-up. Name the node or file, the cause and the remedy.
pub fn error(message: impl std::fmt::Display) {
    godot::global::push_error(&[format!("WSRF: {message}").to_variant()]);
}

pub fn warn(message: impl std::fmt::Display) {
    godot::global::push_warning(&[format!("WSRF: {message}").to_variant()]);
}

pub fn child_named(parent: &Gd<Node>, name: &StringName) -> Option<Gd<Node>> {
    parent.get_node_or_null(&NodePath::from(&GString::from(name)))
}

/// The path from `above` down to a node under it, or `.` to itself.
pub fn path_down(above: InstanceId, node: InstanceId) -> String {
    let steps: Vec<_> = direct::lineage(node)
        .take_while(|step| *step != above)
        .map(direct::get_name)
        .collect();
    let letters = (steps.iter().rev()).flat_map(|name| ['/'].iter().chain(name.chars()));
    match steps.is_empty() {
        true => ".".to_owned(),
        false => letters.skip(1).collect(),
    }
}
