//! Only its debug text tells which node a tween is bound to, and the text has only the node's name.
//!
//! The test is `quirks/test_quirks::test_tweens`.

use godot::classes::Tween;
use godot::prelude::*;

pub fn bound_name(tween: &Gd<Tween>) -> Option<StringName> {
    let text = tween.to_variant().to_string();
    Some(text.split_once(" (bound to ")?.1.strip_suffix(')')?.into())
}

/// Renames a node without emitting `renamed`. A unique name shows which of several nodes a tween means.
pub fn rename(node: &Gd<Node>, name: &StringName) {
    let mut node = node.clone();
    let was_blocking = node.is_blocking_signals();
    node.set_block_signals(true);
    node.set_name(name);
    node.set_block_signals(was_blocking);
}
