//! Small questions to the engine that every part asks.

use godot::classes::{Engine, SceneTree};
use godot::prelude::*;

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
    Gd::try_from_instance_id(id).ok()
}

/// The node itself, then each node above it.
pub fn lineage(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent())
}

/// The children that a game sees, which leaves out internal ones.
pub fn children(node: &Gd<Node>) -> Vec<Gd<Node>> {
    (0..node.get_child_count())
        .filter_map(|at| node.get_child(at))
        .collect()
}

/// The node and all under it, parents first.
pub fn branch(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut nodes = Vec::new();
    let mut waiting = vec![node.clone()];
    while let Some(node) = waiting.pop() {
        waiting.extend(children(&node).into_iter().rev());
        nodes.push(node);
    }
    nodes
}

/// Whether the node, or one above it, is queued for deletion.
pub fn is_leaving(node: &Gd<Node>) -> bool {
    lineage(node).any(|node| node.is_queued_for_deletion())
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

/// The path to the child of this name.
pub fn path_of(name: &StringName) -> NodePath {
    NodePath::from(&GString::from(name))
}
