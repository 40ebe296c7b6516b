//! This file puts a player somewhere, at rest, with its camera already there.

use std::f32::consts::FRAC_PI_2;

use engine::physics;
use godot::classes::{CharacterBody2D, CharacterBody3D, RigidBody2D, RigidBody3D};
use godot::prelude::*;
use wsrf_core::ops::Pose;

use super::cameras;
use super::pose::Transform;
use crate::actors;

pub fn put(player: InstanceId, pose: Pose) {
    let Some(player) = engine::node(player).filter(|player| player.is_inside_tree()) else {
        return;
    };
    pin(&player, pose);
    // The pivots come first, since the facing node may be one of them, or lie under one.
    cameras::return_pivots(&player);
    let facing = actors::facing_node(&player);
    match (pose.into(), facing.clone().try_cast(), facing.try_cast()) {
        (Transform::Flat(goal), Ok(node), _) => face_2d(node, goal),
        (Transform::Spatial(goal), _, Ok(node)) => face_3d(node, goal),
        _ => {}
    }
    pin(&player, pose);
    for node in engine::branch(&player) {
        physics::forget_floor(node.instance_id(), physics::Mask::Kept);
    }
    pin(&player, pose);
    cameras::snap(&player);
}

/// Sets the position alone, and stops every body.
pub fn pin(player: &Gd<Node>, pose: Pose) {
    let flat = player.clone().try_cast::<Node2D>();
    match (pose.into(), flat, player.clone().try_cast()) {
        (Transform::Flat(goal), Ok(mut node), _) => node.set_global_position(goal.origin),
        (Transform::Spatial(goal), _, Ok(node)) => move_3d(node, goal.origin),
        _ => {}
    }
    for node in engine::branch(player) {
        stop(&node);
    }
    physics::teleported(player);
}

/// Setting the global position would take the basis apart, and with it the sign of each scale.
fn move_3d(mut node: Gd<Node3D>, position: Vector3) {
    let parent = node.get_parent_node_3d();
    node.set_position(parent.map_or(position, |parent| parent.to_local(position)));
}

/// The engine keeps a mirrored node's scale only until the node moves. Then the node reads as
/// turned half way round and mirrored in y. This puts back the scale that the game wrote.
fn face_2d(mut node: Gd<Node2D>, goal: Transform2D) {
    let mut scale = node.get_scale();
    if scale.x > 0.0 && scale.y < 0.0 && node.get_rotation().abs() > FRAC_PI_2 {
        scale = -scale;
    }
    // The facing is read from the y axis, which mirroring from left to right does not change.
    let down = if scale.y < 0.0 && goal.determinant() < 0.0 {
        -goal.b
    } else {
        goal.b
    };
    node.set_scale(Vector2::ONE);
    node.set_global_rotation((-down.x).atan2(down.y));
    node.set_scale(scale);
}

/// A mirrored 3D node that has moved reads as mirrored in all three axes. This undoes that too.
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

/// Returns the rotation with the same forward and up, whatever the scale and the mirroring.
fn turn_of(basis: Basis) -> Basis {
    let back = basis.col_c().try_normalized();
    let right = basis.col_b().cross(basis.col_c()).try_normalized();
    right.zip(back).map_or(Basis::IDENTITY, |(right, back)| {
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
