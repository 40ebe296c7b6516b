//! Walks the scene tree by instance ID.

use godot::prelude::*;

use super::{get_child, get_child_count, get_parent};

/// Yields the node itself, then each node above it.
#[inline]
pub fn lineage(node: InstanceId) -> impl Iterator<Item = InstanceId> {
    std::iter::successors(Some(node), |node| get_parent(*node))
}

/// Yields the children that are not internal. They are read by index, so finish before game code runs.
#[inline]
pub fn children(node: InstanceId) -> impl DoubleEndedIterator<Item = InstanceId> {
    (0..get_child_count(node)).filter_map(move |index| get_child(node, index))
}

/// Returns the node and all nodes under it, parents first.
pub fn branch(node: InstanceId) -> Vec<InstanceId> {
    let (mut nodes, mut waiting) = (Vec::with_capacity(16), vec![node]);
    while let Some(node) = waiting.pop() {
        waiting.extend(children(node).rev());
        nodes.push(node);
    }
    nodes
}
