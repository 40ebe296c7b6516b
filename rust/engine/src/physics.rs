//! Moves physics bodies so that the physics server agrees at once.

use godot::classes::{
    CharacterBody2D, CharacterBody3D, PhysicsBody2D, PhysicsBody3D, PhysicsServer2D,
    PhysicsServer3D, RigidBody2D, RigidBody3D, physics_server_2d, physics_server_3d,
};
use godot::prelude::*;

use crate::ffi::{self, classes};

macro_rules! teleport_body {
    ($node:expr, $Body:ty, $Server:ty, $server:ident) => {
        if let Some(mut body) = ffi::node::<$Body>($node) {
            let place = body.get_global_transform();
            let mut server = <$Server>::singleton();
            let rid = body.get_rid();
            let mode = server.body_get_mode(rid);
            // A kinematic body would sweep to its new place, and pass that speed on to its riders.
            let sweeps = mode == $server::BodyMode::KINEMATIC;
            if sweeps {
                server.body_set_mode(rid, $server::BodyMode::STATIC);
            }
            body.force_update_transform();
            server.body_set_state(rid, $server::BodyState::TRANSFORM, &place.to_variant());
            if sweeps {
                server.body_set_mode(rid, mode);
                // Setting the transform again wakes the body, so that areas at the new place notice it.
                server.body_set_state(rid, $server::BodyState::TRANSFORM, &place.to_variant());
            }
        }
    };
}

/// Call this after setting the transform of `node`. Its bodies then don't snap back, don't collide on
/// the way, and aren't drawn between the two places.
pub fn teleported(node: &Gd<Node>) {
    if !node.is_inside_tree() {
        return;
    }
    for node in ffi::whole_branch(node.instance_id()) {
        teleport_body!(node, PhysicsBody3D, PhysicsServer3D, physics_server_3d);
        teleport_body!(node, PhysicsBody2D, PhysicsServer2D, physics_server_2d);
    }
    node.clone().reset_physics_interpolation();
}

/// A rigid body learns of an impulse only in the next physics step, so it can look untouched while
/// the server moves it. This makes the server agree with the node. Any other node is left alone.
pub fn drop_unseen_motion(node: InstanceId) {
    macro_rules! tell_server {
        ($Body:ty, $Server:ty, $server:ident) => {
            if let Some(body) = ffi::node::<$Body>(node).filter(|body| body.is_inside_tree()) {
                use $server::BodyState as State;
                let (mut server, rid) = (<$Server>::singleton(), body.get_rid());
                let motion = [
                    (
                        State::LINEAR_VELOCITY,
                        body.get_linear_velocity().to_variant(),
                    ),
                    (
                        State::ANGULAR_VELOCITY,
                        body.get_angular_velocity().to_variant(),
                    ),
                ];
                if motion
                    .iter()
                    .any(|(state, value)| server.body_get_state(rid, *state) != *value)
                {
                    let place = (State::TRANSFORM, body.get_global_transform().to_variant());
                    let sleep = (State::SLEEPING, body.is_sleeping().to_variant());
                    for (state, value) in motion.into_iter().chain([place, sleep]) {
                        server.body_set_state(rid, state, &value);
                    }
                }
            }
        };
    }
    tell_server!(RigidBody3D, PhysicsServer3D, physics_server_3d);
    tell_server!(RigidBody2D, PhysicsServer2D, physics_server_2d);
}

/// This says what a character still collides with while it forgets its floor.
#[derive(Clone, Copy, PartialEq)]
pub enum Mask {
    /// The character finds the floor at the place where it now stands.
    Kept,
    /// The character ends as a new one does, having touched nothing.
    Cleared,
}

/// A character body rides along with the platform of its last move, and reports that move's
/// contacts. Only another move makes it forget them. Any other node is left alone.
pub fn forget_floor(node: InstanceId, mask: Mask) {
    macro_rules! move_on_the_spot {
        ($Character:ident, $Server:ty) => {
            let rides = || classes::$Character::is_on_floor(node) || classes::$Character::is_on_wall(node);
            let has_moved = || {
                classes::$Character::is_on_ceiling(node)
                    || classes::$Character::get_real_velocity(node) != Default::default()
            };
            if let Some(mut body) = ffi::node::<$Character>(node) {
                // A move fails for a disabled body, which is in no physics space. It also divides by
                // the frame's length, which is zero before the first frame.
                let can_move = || {
                    body.is_inside_tree()
                        && body.get_process_delta_time() > 0.0
                        && <$Server>::singleton()
                            .body_get_space(body.get_rid())
                            .is_valid()
                };
                if (rides() || (mask == Mask::Cleared && has_moved())) && can_move() {
                    let (velocity, collisions) = (body.get_velocity(), body.get_collision_mask());
                    let (floors, walls) = (
                        body.get_platform_floor_layers(),
                        body.get_platform_wall_layers(),
                    );
                    let (position, rotation, scale) =
                        (body.get_position(), body.get_rotation(), body.get_scale());
                    body.set_velocity(Default::default());
                    body.set_collision_mask(if mask == Mask::Kept { collisions } else { 0 });
                    body.set_platform_floor_layers(0);
                    body.set_platform_wall_layers(0);
                    body.move_and_slide();
                    body.set_velocity(velocity);
                    body.set_collision_mask(collisions);
                    body.set_platform_floor_layers(floors);
                    body.set_platform_wall_layers(walls);
                    body.set_position(position);
                    body.set_rotation(rotation);
                    body.set_scale(scale);
                }
            }
        };
    }
    move_on_the_spot!(CharacterBody3D, PhysicsServer3D);
    move_on_the_spot!(CharacterBody2D, PhysicsServer2D);
}

/// Tells whether a body has a collision exception for another one.
pub fn has_collision_exception(body: InstanceId, other: InstanceId) -> bool {
    // The engine prints an error for each body in the list that was freed, such as a shot.
    let ask =
        |mut body: Gd<Node>| crate::messages::muted(|| body.call("get_collision_exceptions", &[]));
    let list = crate::node(body).and_then(|body| ask(body).try_to::<AnyArray>().ok());
    let mut bodies = list.iter().flat_map(AnyArray::iter_shared);
    bodies.any(|listed| listed.object_id_unchecked() == Some(other))
}
