//! Answers common questions about the scene tree and its nodes.

use godot::classes::{Engine, ProjectSettings, SceneTree};
use godot::prelude::*;

use crate::ffi;

/// Returns false in the editor, where WSRF's nodes only hold their settings.
#[inline]
pub fn is_playing() -> bool {
    !Engine::singleton().is_editor_hint()
}

#[inline]
pub fn tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

#[inline]
pub fn root() -> Option<Gd<Node>> {
    Some(tree()?.get_root()?.upcast())
}

/// Returns the node with this ID, unless it was freed. Game code can free any node, so WSRF keeps IDs.
#[inline]
pub fn node(id: InstanceId) -> Option<Gd<Node>> {
    ffi::node(id)
}

/// Yields the node itself, then each node above it.
#[inline]
pub fn lineage(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    ffi::lineage(node.instance_id_unchecked()).filter_map(ffi::node)
}

/// Returns the children that are not internal.
#[inline]
pub fn children(node: &Gd<Node>) -> Vec<Gd<Node>> {
    ffi::children(node.instance_id_unchecked())
        .filter_map(ffi::node)
        .collect()
}

/// Returns the node and all nodes under it, parents first.
#[inline]
pub fn branch(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let nodes = ffi::branch(node.instance_id_unchecked());
    nodes.into_iter().filter_map(ffi::node).collect()
}

/// Whether the node, or one above it, is queued for deletion.
#[inline]
pub fn is_leaving(node: &Gd<Node>) -> bool {
    ffi::lineage(node.instance_id_unchecked()).any(ffi::is_queued_for_deletion)
}

/// Names a node for a message, whether or not it is inside the tree.
pub fn describe(node: &Gd<Node>) -> String {
    if node.is_inside_tree() {
        node.get_path().to_string()
    } else {
        node.get_name().to_string()
    }
}

/// Runs `work` later in this frame, also while the tree is paused.
pub fn defer(work: fn()) {
    Callable::from_fn("wsrf_deferred", move |_| work()).call_deferred(&[]);
}

#[inline]
pub fn child_named(parent: &Gd<Node>, name: &StringName) -> Option<Gd<Node>> {
    parent.get_node_or_null(&NodePath::from(&GString::from(name)))
}

/// Returns the path from `above` down to a node under it, or `.` if they are the same node.
pub fn path_down(above: InstanceId, node: InstanceId) -> String {
    let steps: Vec<_> = ffi::lineage(node)
        .take_while(|step| *step != above)
        .map(ffi::get_name)
        .collect();
    if steps.is_empty() {
        return ".".to_owned();
    }
    steps
        .iter()
        .rev()
        .flat_map(|name| ['/'].iter().chain(name.chars()))
        .skip(1)
        .collect()
}

/// Whether the node is in the tree, and not about to be freed.
#[inline]
pub fn is_present(node: &Gd<Node>) -> bool {
    node.is_inside_tree() && !is_leaving(node)
}

pub fn autoloads() -> Vec<Gd<Node>> {
    let mut top = root().map(|root| children(&root)).unwrap_or_default();
    top.retain(is_autoload);
    top
}

pub fn is_autoload(node: &Gd<Node>) -> bool {
    // Few nodes are this near the top, and that is quicker to tell than which node is the root.
    ffi::lineage(node.instance_id_unchecked()).nth(2).is_none()
        && node
            .get_parent()
            .is_some_and(|parent| Some(parent) == root())
        && ProjectSettings::singleton().has_setting(&format!("autoload/{}", node.get_name()))
}
