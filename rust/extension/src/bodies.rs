//! Moving physics bodies so that the physics server agrees at once.

use godot::classes::{
    AnimatableBody2D, AnimatableBody3D, CharacterBody2D, CharacterBody3D, PhysicsBody2D,
    PhysicsBody3D, PhysicsServer2D, PhysicsServer3D, physics_server_2d, physics_server_3d,
};
use godot::prelude::*;

use crate::direct;

macro_rules! teleport_body {
    ($node:expr, $Body:ty, $Character:ty, $Platform:ty, $Server:ty, $server:ident) => {
        if let Some(mut body) = direct::node::<$Body>($node) {
            let place = body.get_global_transform();
            let mut server = <$Server>::singleton();
            let rid = body.get_rid();
            let mode = server.body_get_mode(rid);
            // A kinematic body would sweep to its new place, and lend riders the speed of that.
            let sweeps = direct::node::<$Character>($node).is_some()
                || direct::node::<$Platform>($node).is_some();
            if sweeps {
                server.body_set_mode(rid, $server::BodyMode::STATIC);
            }
            body.force_update_transform();
            server.body_set_state(rid, $server::BodyState::TRANSFORM, &place.to_variant());
            if sweeps {
                server.body_set_mode(rid, mode);
                // This wakes it, without which no area at the new place would notice it.
                server.body_set_state(rid, $server::BodyState::TRANSFORM, &place.to_variant());
            }
        }
    };
}

/// Call after setting the transform of `node`: its bodies then neither snap back, sweep nor smear.
pub fn teleported(node: &Gd<Node>) {
    if !node.is_inside_tree() {
        return;
    }
    for node in direct::branch(node.instance_id()) {
        teleport_body!(
            node,
            PhysicsBody3D,
            CharacterBody3D,
            AnimatableBody3D,
            PhysicsServer3D,
            physics_server_3d
        );
        teleport_body!(
            node,
            PhysicsBody2D,
            CharacterBody2D,
            AnimatableBody2D,
            PhysicsServer2D,
            physics_server_2d
        );
    }
    node.clone().reset_physics_interpolation();
}
