//! Which children of a node belong to its snapshot.

use engine::ffi;
use engine::quirks::is_auto_name;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use wsrf_core::world::Foreign;

use super::Layout;
use super::classes::Kind;
use crate::project::markers::has_component;

pub struct Child {
    pub id: InstanceId,
    pub step: StringName,
    /// The index among the children that are not internal.
    pub index: i32,
    pub side: InternalMode,
}

impl Child {
    /// Describes the actor itself.
    pub fn root(id: InstanceId) -> Self {
        Self {
            id,
            step: StringName::default(),
            index: 0,
            side: InternalMode::DISABLED,
        }
    }
}

/// Lists the children that belong to a node's own snapshot. The internal ones come last.
pub fn own_children(node: InstanceId, layout: &Layout, nested_too: bool) -> Vec<Child> {
    let is_own = |child: InstanceId| {
        !ffi::is_queued_for_deletion(child)
            && (nested_too || !has_component(child))
            && !is_scene_tile(layout, child)
    };
    let (mut auto_named, mut auto_named_internal) = (0.., 0..);
    let ordinary = ffi::children(node)
        .zip(0..)
        .map(|(id, index)| (id, index, InternalMode::DISABLED));
    let internal = games_internal_children(node, layout).map(|(id, side)| (id, 0, side));
    let describe = |(id, index, side)| {
        let mut step = ffi::get_name(id);
        if is_auto_name(&step) {
            let (prefix, numbers) = match side {
                InternalMode::DISABLED => ("@", &mut auto_named),
                _ => ("@internal", &mut auto_named_internal),
            };
            step = (&format!("{prefix}{}", numbers.next().unwrap_or(0))).into();
        }
        Child {
            id,
            step,
            index,
            side,
        }
    };
    let children = ordinary.chain(internal);
    children
        .filter(|(id, ..)| is_own(*id))
        .map(describe)
        .collect()
}

/// Yields all children but the internal ones that the engine or WSRF made, in the order of [`own_children`].
pub fn games_children(node: InstanceId, layout: &Layout) -> impl Iterator<Item = InstanceId> {
    ffi::children(node).chain(games_internal_children(node, layout).map(|(id, _)| id))
}

/// Under a class that makes internal children by itself, only a script shows that one is the game's.
fn games_internal_children(
    node: InstanceId,
    layout: &Layout,
) -> impl Iterator<Item = (InstanceId, InternalMode)> {
    ffi::internal_children(node)
        .into_iter()
        .filter(|(child, _)| {
            let may_be_the_classes = layout.hooks.makes_internal_children
                || matches!(
                    layout.foreign,
                    Some(Foreign::Extension(_) | Foreign::UnknownClass(_))
                );
            (!may_be_the_classes || !ffi::get_script(*child).is_nil()) && !is_component(*child)
        })
}

pub fn is_component(node: InstanceId) -> bool {
    ffi::object(node).is_some_and(|node| Layout::of(&node).hooks.kind == Some(Kind::Component))
}

pub fn is_scene_tile(parent: &Layout, child: InstanceId) -> bool {
    parent.hooks.kind == Some(Kind::TileMap)
        && ffi::get_owner(child).is_none()
        && !ffi::get_scene_file_path(child).is_empty()
}
