//! Keeps players from touching anything while they wait to be placed in a new level.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::{
    Area2D, Area3D, CollisionObject2D, CollisionObject3D, PhysicsServer2D, PhysicsServer3D,
};
use godot::prelude::*;
use wsrf_core::ops::Pose;

use super::{placing, pose_of};
use crate::engine;

/// Only the physics server is told, so that no baseline, record or save sees any of it.
/// Dropping this makes the players solid again.
#[derive(Default)]
pub struct Ghosts {
    /// Where each is held, since it would fall through the floor.
    poses: BTreeMap<InstanceId, Pose>,
    parts: BTreeSet<InstanceId>,
}

impl Ghosts {
    /// Call it before each physics step: a level may bring a player of its own at any time.
    pub fn hold(&mut self) {
        for player in super::all().into_values() {
            for part in engine::branch(&player) {
                set_solid(&part, false);
                self.parts.insert(part.instance_id());
            }
            if let Some(pose) = pose_of(&player) {
                placing::pin(
                    &player,
                    *self.poses.entry(player.instance_id()).or_insert(pose),
                );
            }
        }
    }
}

impl Drop for Ghosts {
    fn drop(&mut self) {
        for part in self.parts.iter().copied().filter_map(engine::node) {
            set_solid(&part, true);
        }
    }
}

fn set_solid(node: &Gd<Node>, solid: bool) {
    macro_rules! tell_server {
        ($Object:ty, $Area:ty, $Server:ty) => {
            if let Ok(object) = node.clone().try_cast::<$Object>() {
                let (mut server, rid) = (<$Server>::singleton(), object.get_rid());
                let (layer, mask) = match solid {
                    true => (object.get_collision_layer(), object.get_collision_mask()),
                    false => (0, 0),
                };
                if object.try_cast::<$Area>().is_ok() {
                    server.area_set_collision_layer(rid, layer);
                    server.area_set_collision_mask(rid, mask);
                } else {
                    server.body_set_collision_layer(rid, layer);
                    server.body_set_collision_mask(rid, mask);
                }
            }
        };
    }
    tell_server!(CollisionObject2D, Area2D, PhysicsServer2D);
    tell_server!(CollisionObject3D, Area3D, PhysicsServer3D);
}
