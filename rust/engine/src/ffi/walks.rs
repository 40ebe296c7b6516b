//! Walks the scene tree by instance ID.

use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::{
    get_child, get_child_count, get_child_count_with_internal, get_child_with_internal, get_parent,
};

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

/// Returns the internal children, each with its side. The engine doesn't tell the side under a node
/// that has no other children, so there it is the back.
#[inline]
pub fn internal_children(node: InstanceId) -> Vec<(InstanceId, InternalMode)> {
    let total = get_child_count_with_internal(node);
    let others = if total == 0 { 0 } else { get_child_count(node) };
    if others == total {
        return Vec::new();
    }
    let child = |index| get_child_with_internal(node, index);
    let first_other = (others > 0).then(|| get_child(node, 0)).flatten();
    let front = (0..total)
        .find(|index| child(*index) == first_other)
        .unwrap_or(0);
    let sides = (0..front).map(|index| (index, InternalMode::FRONT));
    let sides = sides.chain((front + others..total).map(|index| (index, InternalMode::BACK)));
    sides
        .filter_map(|(index, side)| Some((child(index)?, side)))
        .collect()
}

/// Returns the node and all nodes under it, parents first. Internal children are left out.
pub fn branch(node: InstanceId) -> Vec<InstanceId> {
    walk(node, children)
}

/// Like [`branch`], but with the internal children.
pub fn whole_branch(node: InstanceId) -> Vec<InstanceId> {
    walk(node, |node| {
        let indexes = 0..get_child_count_with_internal(node);
        indexes.filter_map(move |index| get_child_with_internal(node, index))
    })
}

fn walk<I>(node: InstanceId, children: impl Fn(InstanceId) -> I) -> Vec<InstanceId>
where
    I: DoubleEndedIterator<Item = InstanceId>,
{
    let (mut nodes, mut waiting) = (Vec::with_capacity(16), vec![node]);
    while let Some(node) = waiting.pop() {
        waiting.extend(children(node).rev());
        nodes.push(node);
    }
    nodes
}
