//! Small questions to the engine that every part asks.

use godot::classes::{Engine, ProjectSettings, SceneTree};
use godot::prelude::*;

use crate::ffi;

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
    ffi::node(id)
}

/// The node itself, then each node above it.
pub fn lineage(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    ffi::lineage(node.instance_id_unchecked()).filter_map(ffi::node)
}

/// The children that a game sees, which leaves out internal ones.
pub fn children(node: &Gd<Node>) -> Vec<Gd<Node>> {
    (ffi::children(node.instance_id_unchecked()).filter_map(ffi::node)).collect()
}

/// The node and all under it, parents first.
pub fn branch(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let nodes = ffi::branch(node.instance_id_unchecked());
    nodes.into_iter().filter_map(ffi::node).collect()
}

/// Whether the node, or one above it, is queued for deletion.
pub fn is_leaving(node: &Gd<Node>) -> bool {
    ffi::lineage(node.instance_id_unchecked()).any(ffi::is_queued_for_deletion)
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

pub fn child_named(parent: &Gd<Node>, name: &StringName) -> Option<Gd<Node>> {
    parent.get_node_or_null(&NodePath::from(&GString::from(name)))
}

/// The path from `above` down to a node under it, or `.` to itself.
pub fn path_down(above: InstanceId, node: InstanceId) -> String {
    let steps: Vec<_> = ffi::lineage(node)
        .take_while(|step| *step != above)
        .map(ffi::get_name)
        .collect();
    let letters = (steps.iter().rev()).flat_map(|name| ['/'].iter().chain(name.chars()));
    match steps.is_empty() {
        true => ".".to_owned(),
        false => letters.skip(1).collect(),
    }
}

/// Whether the node is in the tree, and not about to be freed.
pub fn is_present(node: &Gd<Node>) -> bool {
    node.is_inside_tree() && !is_leaving(node)
}

pub fn is_autoload(node: &Gd<Node>) -> bool {
    node.get_parent()
        .is_some_and(|parent| Some(parent) == root())
        && ProjectSettings::singleton().has_setting(&format!("autoload/{}", node.get_name()))
}
