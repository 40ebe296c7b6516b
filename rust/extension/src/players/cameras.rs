//! This file brings the cameras along when a player is placed.

use std::collections::BTreeMap;

use godot::classes::{Camera2D, Camera3D, Viewport};
use godot::prelude::*;

use super::pose::{position_of, set_position};
use super::state;

#[derive(Default)]
pub struct Cameras {
    /// The first `rotation` of each pivot: a camera in a player, or a node between the two.
    pivots: BTreeMap<InstanceId, Variant>,
    /// How far from the player each node of a [`Rig`] stood when its camera last saw the player.
    /// The key is the node's path, which outlasts a re-creation.
    offsets: BTreeMap<String, Vector3>,
}

pub fn note_pivots(player: &Gd<Node>) {
    let is_camera = |node: &Gd<Node>| {
        node.clone().try_cast::<Camera3D>().is_ok() || node.clone().try_cast::<Camera2D>().is_ok()
    };
    let first_poses: Vec<_> = engine::branch(player)
        .into_iter()
        .filter(is_camera)
        .flat_map(|camera| engine::lineage(&camera).take_while(|node| node != player))
        .map(|pivot| (pivot.instance_id(), pivot.get("rotation")))
        .collect();
    state(|state| {
        let pivots = &mut state.cameras.pivots;
        pivots.retain(|pivot, _| pivot.lookup_validity());
        for (pivot, pose) in first_poses {
            pivots.entry(pivot).or_insert(pose);
        }
    });
}

/// Turns the pivots back to their first poses, and brings the top-level ones to the player.
pub fn return_pivots(player: &Gd<Node>) {
    for mut node in engine::branch(player) {
        let id = node.instance_id();
        if let Some(rotation) = state(|state| state.cameras.pivots.get(&id).cloned()) {
            node.set("rotation", &rotation);
            if is_top_level(&node)
                && let Some((offset, origin)) = last_offset(&node).zip(position_of(player))
            {
                set_position(&node, origin + offset);
            }
        }
    }
}

/// Moves the player's own cameras, and the current one, to their places with no smoothing.
pub fn snap(player: &Gd<Node>) {
    let branch = engine::branch(player);
    // A remote transform would otherwise move its camera only at the engine's next update.
    for node in branch.iter().filter(|node| node.is_inside_tree()) {
        if let Ok(mut node) = node.clone().try_cast::<Node3D>() {
            node.force_update_transform();
        } else if let Ok(mut node) = node.clone().try_cast::<Node2D>() {
            node.force_update_transform();
        }
    }
    let Some(viewport) = player.get_viewport() else {
        return;
    };
    if let Some(mut camera) = camera_3d(&viewport) {
        camera.reset_physics_interpolation();
    }
    let own = branch
        .into_iter()
        .filter_map(|node| node.try_cast::<Camera2D>().ok());
    for mut camera in own.chain(viewport.get_camera_2d()) {
        camera.align();
        camera.reset_smoothing();
        camera.force_update_scroll();
        camera.reset_physics_interpolation();
    }
}

/// Notes how the current camera stands to a player that it sees.
pub fn note_view(player: &Gd<Node>) {
    let Some(origin) = position_of(player).filter(|_| is_on_screen(player)) else {
        return;
    };
    for (node, position) in Rig::around(player).0 {
        if let Some(path) = engine::node(node).as_ref().map(engine::describe) {
            state(|state| state.cameras.offsets.insert(path, position - origin));
        }
    }
}

fn last_offset(node: &Gd<Node>) -> Option<Vector3> {
    let path = engine::describe(node);
    state(|state| state.cameras.offsets.get(&path).copied())
}

/// The current camera and the nodes above it, each with its position, as far as they don't move
/// with the player.
pub struct Rig(Vec<(InstanceId, Vector3)>);

impl Rig {
    pub fn around(player: &Gd<Node>) -> Self {
        let camera = current_camera(player);
        let nodes = camera.iter().flat_map(engine::lineage);
        let positions = nodes
            .take_while(|node| node != player && !node.is_ancestor_of(player))
            .filter(|node| !player.is_ancestor_of(node) || is_top_level(node))
            .filter_map(|node| Some((node.instance_id(), position_of(&node)?)));
        Self(positions.collect())
    }

    /// Snaps the cameras again. A script may be easing the current one towards the player. If the
    /// player is not on screen yet, this takes that camera the rest of the way.
    pub fn catch_up(&self, player: &Gd<Node>) {
        snap(player);
        let Some(origin) = position_of(player).filter(|_| !is_on_screen(player)) else {
            return;
        };
        let follower = self.0.iter().rev().find_map(|&(id, before)| {
            let node = engine::node(id)?;
            // A 3D camera would see nothing of the player from the player's own position.
            let centred = (!node.is_class("Camera3D")).then_some(Vector3::ZERO);
            let goal = origin + last_offset(&node).or(centred)?;
            let has_come_closer = position_of(&node)?.distance_to(goal) < before.distance_to(goal);
            has_come_closer.then_some((node, goal))
        });
        if let Some((mut node, goal)) = follower {
            set_position(&node, goal);
            node.reset_physics_interpolation();
            snap(player);
        }
    }
}

fn current_camera(player: &Gd<Node>) -> Option<Gd<Node>> {
    let viewport = player.get_viewport()?;
    if player.is_class("Node2D") {
        viewport.get_camera_2d().map(Gd::upcast)
    } else {
        camera_3d(&viewport).map(Gd::upcast)
    }
}

fn camera_3d(viewport: &Gd<Viewport>) -> Option<Gd<Camera3D>> {
    engine::ffi::has_class::<Camera3D>().then(|| viewport.get_camera_3d())?
}

fn is_on_screen(player: &Gd<Node>) -> bool {
    let Some((viewport, position)) = player.get_viewport().zip(position_of(player)) else {
        return false;
    };
    match player.clone().try_cast::<Node2D>() {
        Ok(player) => {
            let on_screen = player.get_global_transform_with_canvas().origin;
            viewport.get_visible_rect().contains_point(on_screen)
        }
        Err(_) => {
            camera_3d(&viewport).is_some_and(|camera| camera.is_position_in_frustum(position))
        }
    }
}

fn is_top_level(node: &Gd<Node>) -> bool {
    node.get("top_level").booleanize()
}
