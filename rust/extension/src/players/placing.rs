//! Puts a player somewhere, at rest, with its camera already there.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use engine::{physics, shared};
use godot::classes::{
    Camera2D, Camera3D, CharacterBody2D, CharacterBody3D, RigidBody2D, RigidBody3D,
};
use godot::prelude::*;
use wsrf_core::ops::Pose;

use super::pose::Transform;

shared! {
    /// The first `rotation` of each node between a player and its cameras.
    fn pivots() -> BTreeMap<InstanceId, Variant>
}

pub fn note_pivots(player: &Gd<Node>) {
    let is_camera = |node: &Gd<Node>| {
        node.clone().try_cast::<Camera3D>().is_ok() || node.clone().try_cast::<Camera2D>().is_ok()
    };
    let first_poses: Vec<_> = (engine::branch(player).into_iter().filter(is_camera))
        .flat_map(|camera| engine::lineage(&camera).take_while(|node| node != player))
        .map(|pivot| (pivot.instance_id(), pivot.get("rotation")))
        .collect();
    pivots(|pivots| {
        pivots.retain(|pivot, _| pivot.lookup_validity());
        for (pivot, rotation) in first_poses {
            pivots.entry(pivot).or_insert(rotation);
        }
    });
}

pub fn put(player: InstanceId, pose: Pose) {
    let Some(player) = engine::node(player).filter(|player| player.is_inside_tree()) else {
        return;
    };
    match Transform::from(pose) {
        Transform::Flat(goal) => player.clone().try_cast().map(|node| face_2d(node, goal)),
        Transform::Spatial(goal) => player.clone().try_cast().map(|node| face_3d(node, goal)),
    }
    .ok();
    pin(&player, pose);
    for mut node in engine::branch(&player) {
        physics::forget_floor(node.instance_id(), physics::Mask::Kept);
        if let Some(rotation) = pivots(|pivots| pivots.get(&node.instance_id()).cloned()) {
            node.set("rotation", &rotation);
        }
    }
    pin(&player, pose);
    snap_cameras(&player);
}

/// Sets the position alone, and stops every body.
pub fn pin(player: &Gd<Node>, pose: Pose) {
    match Transform::from(pose) {
        Transform::Flat(goal) => (player.clone().try_cast::<Node2D>())
            .map(|mut node| node.set_global_position(goal.origin)),
        Transform::Spatial(goal) => {
            (player.clone().try_cast::<Node3D>()).map(|node| move_3d(node, goal.origin))
        }
    }
    .ok();
    engine::branch(player).iter().for_each(stop);
    physics::teleported(player);
}

/// Setting the global position would take the basis apart, and with it the sign of each scale.
fn move_3d(mut node: Gd<Node3D>, position: Vector3) {
    let parent = node.get_parent_node_3d();
    node.set_position(parent.map_or(position, |parent| parent.to_local(position)));
}

/// The engine keeps a mirrored node's scale only until it moves. Then it reads as turned half way
/// round and mirrored in y, which is put back to what the game wrote.
fn face_2d(mut node: Gd<Node2D>, goal: Transform2D) {
    let mut scale = node.get_scale();
    if scale.x > 0.0 && scale.y < 0.0 && node.get_rotation().abs() > FRAC_PI_2 {
        scale = -scale;
    }
    // By the y axis, which a point that is mirrored from left to right leaves alone.
    let down = if scale.y < 0.0 && goal.determinant() < 0.0 {
        -goal.b
    } else {
        goal.b
    };
    node.set_scale(Vector2::ONE);
    node.set_global_rotation((-down.x).atan2(down.y));
    node.set_scale(scale);
}

/// Likewise, a mirrored 3D node that has moved reads as mirrored in all three axes.
fn face_3d(mut node: Gd<Node3D>, goal: Transform3D) {
    let mut scale = node.get_scale();
    if scale.x < 0.0 && scale.y < 0.0 && scale.z < 0.0 {
        scale = Vector3::new(scale.x, -scale.y, -scale.z);
    }
    let parent = node
        .get_parent_node_3d()
        .map(|parent| parent.get_global_basis());
    let facing = turn_of(parent.unwrap_or_default()).transposed() * turn_of(goal.basis);
    let order = node.get_rotation_order();
    node.set_rotation(facing.get_euler_with(order));
    node.set_scale(scale);
}

/// The rotation with the same forward and up, whatever the scale and the mirroring.
fn turn_of(basis: Basis) -> Basis {
    let back = basis.col_c().try_normalized();
    let right = basis.col_b().cross(basis.col_c()).try_normalized();
    (right.zip(back)).map_or(Basis::IDENTITY, |(right, back)| {
        Basis::from_cols(right, back.cross(right), back)
    })
}

fn stop(node: &Gd<Node>) {
    macro_rules! stop {
        ($Character:ty, $Rigid:ty) => {
            if let Ok(mut body) = node.clone().try_cast::<$Character>() {
                body.set_velocity(Default::default());
            } else if let Ok(mut body) = node.clone().try_cast::<$Rigid>() {
                body.set_linear_velocity(Default::default());
                body.set_angular_velocity(Default::default());
                body.set_sleeping(false);
            }
        };
    }
    stop!(CharacterBody2D, RigidBody2D);
    stop!(CharacterBody3D, RigidBody3D);
}

/// The player's own cameras, and the one that shows it.
fn snap_cameras(player: &Gd<Node>) {
    let branch = engine::branch(player);
    // A remote transform moves its camera only when the engine gets round to telling it.
    for node in branch.iter().filter(|node| node.is_inside_tree()) {
        match node.clone().try_cast::<Node3D>() {
            Ok(mut node) => node.force_update_transform(),
            Err(node) => node
                .try_cast::<Node2D>()
                .into_iter()
                .for_each(|mut node| node.force_update_transform()),
        }
    }
    let Some(viewport) = player.get_viewport() else {
        return;
    };
    viewport
        .get_camera_3d()
        .inspect(|camera| camera.clone().reset_physics_interpolation());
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
