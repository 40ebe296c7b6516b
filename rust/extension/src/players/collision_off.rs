//! Keeps players from touching anything while they wait to be placed.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::{
    Area2D, Area3D, CollisionObject2D, CollisionObject3D, PhysicsServer2D, PhysicsServer3D,
};
use godot::prelude::*;
use wsrf_core::ops::Pose;

use super::stillness::Stillness;
use super::{placing, pose_of};

/// Only the physics server is told, so that no baseline, record or save sees any of it.
/// Dropping this makes the players solid again.
#[derive(Default)]
pub struct Ghosts {
    /// Where each is held, since it would fall through the floor.
    poses: BTreeMap<InstanceId, Pose>,
    parts: BTreeSet<InstanceId>,
    stillness: Option<Stillness>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Solid,
    /// Nothing feels it, but its bodies stand on floors.
    Unfelt,
    Ghost,
}

impl Ghosts {
    /// Call it before each physics step: a level may bring a player of its own at any time.
    pub fn hold(&mut self) {
        for player in super::all().into_values() {
            self.turn(&player, Form::Ghost);
            if let Some(pose) = pose_of(&player) {
                let first = self.poses.entry(player.instance_id()).or_insert(pose);
                placing::pin(&player, *first);
            }
        }
        self.stillness = Some(Stillness::of(self.parts.iter().copied().collect()));
    }

    /// Lets the bridge move a player in its own time, which fires no trigger on the way.
    pub fn hand_over(&mut self, player: &Gd<Node>) {
        self.stillness = None;
        self.turn(player, Form::Unfelt);
    }

    fn turn(&mut self, player: &Gd<Node>, form: Form) {
        for part in engine::branch(player) {
            set_form(&part, form);
            self.parts.insert(part.instance_id());
        }
    }
}

impl Drop for Ghosts {
    fn drop(&mut self) {
        for part in self.parts.iter().copied().filter_map(engine::node) {
            set_form(&part, Form::Solid);
        }
    }
}

fn set_form(node: &Gd<Node>, form: Form) {
    macro_rules! tell_server {
        ($Object:ty, $Area:ty, $Server:ty) => {
            if let Ok(object) = node.clone().try_cast::<$Object>() {
                let (mut server, rid) = (<$Server>::singleton(), object.get_rid());
                let is_area = object.clone().try_cast::<$Area>().is_ok();
                let (layer, mask) = match form {
                    Form::Solid => (object.get_collision_layer(), object.get_collision_mask()),
                    Form::Unfelt if !is_area => (0, object.get_collision_mask()),
                    Form::Unfelt | Form::Ghost => (0, 0),
                };
                if is_area {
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
