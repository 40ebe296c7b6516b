//! This file brings the cameras along when a player is placed.

use std::collections::BTreeMap;

use godot::classes::{Camera2D, Camera3D};
use godot::prelude::*;

use super::pose::{position_of, set_position};
use super::state;

#[derive(Default)]
pub struct Cameras {
    /// A pivot is a camera in a player, or a node between the two.
    pivots: BTreeMap<InstanceId, Pivot>,
    /// How far from the player each node of a [`Rig`] stood when its camera last saw the player.
    offsets: BTreeMap<InstanceId, Vector3>,
}

/// A pivot's first pose.
#[derive(Clone)]
struct Pivot {
    rotation: Variant,
    /// A top-level pivot does not move with the player, so this says how far from it to stand.
    offset: Option<Vector3>,
}

pub fn note_pivots(player: &Gd<Node>) {
    let is_camera = |node: &Gd<Node>| {
        node.clone().try_cast::<Camera3D>().is_ok() || node.clone().try_cast::<Camera2D>().is_ok()
    };
    let first_pose = |node: &Gd<Node>| Pivot {
        rotation: node.get("rotation"),
        offset: offset_of(node, player).filter(|_| node.get("top_level").booleanize()),
    };
    let first_poses: Vec<_> = engine::branch(player)
        .into_iter()
        .filter(is_camera)
        .flat_map(|camera| engine::lineage(&camera).take_while(|node| node != player))
        .map(|pivot| (pivot.instance_id(), first_pose(&pivot)))
        .collect();
    state(|state| {
        let pivots = &mut state.cameras.pivots;
        pivots.retain(|pivot, _| pivot.lookup_validity());
        for (pivot, pose) in first_poses {
            pivots.entry(pivot).or_insert(pose);
        }
    });
}

/// Returns the pivots of a player, who stands at its new place, to their first poses.
pub fn return_pivots(player: &Gd<Node>) {
    for mut node in engine::branch(player) {
        if let Some(pivot) = state(|state| state.cameras.pivots.get(&node.instance_id()).cloned()) {
            node.set("rotation", &pivot.rotation);
            if let Some((offset, origin)) = pivot.offset.zip(position_of(player)) {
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
    if let Some(mut camera) = viewport.get_camera_3d() {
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
    let rig = Rig::around(player).0;
    state(|state| {
        let offsets = &mut state.cameras.offsets;
        offsets.retain(|node, _| node.lookup_validity());
        offsets.extend(rig.into_iter().map(|(node, at)| (node, at - origin)));
    });
}

/// The current camera and the nodes above it that don't hold the player, each with its position.
pub struct Rig(Vec<(InstanceId, Vector3)>);

impl Rig {
    pub fn around(player: &Gd<Node>) -> Self {
        let camera = current_camera(player).filter(|camera| !player.is_ancestor_of(camera));
        let nodes = camera.iter().flat_map(engine::lineage);
        let nodes = nodes.take_while(|node| !node.is_ancestor_of(player));
        let positions = nodes.filter_map(|node| Some((node.instance_id(), position_of(&node)?)));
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
            let offset = state(|state| state.cameras.offsets.get(&id).copied());
            let centred = player.is_class("Node2D").then_some(Vector3::ZERO);
            let (node, goal) = (engine::node(id)?, origin + offset.or(centred)?);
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
        viewport.get_camera_3d().map(Gd::upcast)
    }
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
        Err(_) => viewport
            .get_camera_3d()
            .is_some_and(|camera| camera.is_position_in_frustum(position)),
    }
}

fn offset_of(node: &Gd<Node>, player: &Gd<Node>) -> Option<Vector3> {
    Some(position_of(node)? - position_of(player)?)
}
