//! Players must touch nothing while they wait to be placed, so their collision is switched off.

use std::collections::{BTreeMap, BTreeSet};

use engine::Processing;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{
    Area2D, Area3D, CollisionObject2D, CollisionObject3D, PhysicalBone3D, PhysicsServer2D,
    PhysicsServer3D,
};
use godot::prelude::*;
use wsrf_core::ops::Pose;

use super::{arrival, places, placing, pose_of};

const PHYSICS_FRAME: &str = "physics_frame";

/// Only the physics server is told, so that no baseline, record or save sees the change. Dropping
/// this switches the collision on again.
#[derive(Default)]
pub struct CollisionOff {
    /// Each player is held at its pose, since it would fall through the floor.
    poses: BTreeMap<InstanceId, Pose>,
    parts: BTreeSet<InstanceId>,
    /// This connection skips the scripts of `parts` in each physics step.
    skip_scripts: Option<Callable>,
}

#[derive(Clone, Copy, PartialEq)]
enum Collision {
    On,
    /// Nothing detects the player, but its bodies still stand on floors.
    LayerOff,
    /// Its layer and its mask are both empty.
    Off,
}

impl CollisionOff {
    /// Call this before each physics step, since a level may bring a new player at any time.
    pub fn hold(&mut self) {
        for player in super::all().into_values() {
            self.switch(&player, Collision::Off);
            if let Some(pose) = pose_of(&player) {
                let first = self.poses.entry(player.instance_id()).or_insert(pose);
                placing::pin(&player, *first);
            }
        }
        self.stop_scripts();
    }

    /// Lets the bridge move a player in its own time, without setting off any area on the way.
    pub fn hand_over(&mut self, player: &Gd<Node>) {
        self.resume_scripts();
        self.switch(player, Collision::LayerOff);
    }

    /// A player's `_physics_process` would gather fall speed while no floor holds it.
    fn stop_scripts(&mut self) {
        self.resume_scripts();
        let parts = self.parts.clone();
        let skip = Callable::from_fn("wsrf_skip_step", move |_| {
            for part in parts.iter().copied().filter_map(engine::node) {
                engine::skip_physics_step(
                    &part,
                    Processing {
                        script: true,
                        engine: false,
                    },
                );
            }
        });
        if let Some(mut tree) = engine::tree() {
            tree.connect(PHYSICS_FRAME, &skip);
            self.skip_scripts = Some(skip);
        }
    }

    fn resume_scripts(&mut self) {
        if let Some((skip, mut tree)) = self.skip_scripts.take().zip(engine::tree())
            && tree.is_connected(PHYSICS_FRAME, &skip)
        {
            tree.disconnect(PHYSICS_FRAME, &skip);
        }
    }

    fn switch(&mut self, player: &Gd<Node>, collision: Collision) {
        for part in engine::branch(player) {
            set_collision(&part, collision);
            self.parts.insert(part.instance_id());
        }
    }
}

impl Drop for CollisionOff {
    fn drop(&mut self) {
        self.resume_scripts();
        for part in self.parts.iter().copied().filter_map(engine::node) {
            set_collision(&part, Collision::On);
        }
        for (index, player) in places::watched() {
            if self.parts.contains(&player.instance_id()) {
                arrival::note_appearing(index, &player);
            }
        }
    }
}

/// The engine keeps the bones of a simulator that is not active from colliding.
fn is_idle_bone(node: &Gd<Node>) -> bool {
    engine::ffi::node::<PhysicalBone3D>(node.instance_id()).is_some_and(|bone| {
        PhysicsServer3D::singleton().body_get_mode(bone.get_rid()) == BodyMode::STATIC
    })
}

fn set_collision(node: &Gd<Node>, collision: Collision) {
    let collision = if is_idle_bone(node) {
        Collision::Off
    } else {
        collision
    };
    macro_rules! tell_server {
        ($Object:ty, $Area:ty, $Server:ty) => {
            if let Ok(object) = node.clone().try_cast::<$Object>() {
                let (mut server, rid) = (<$Server>::singleton(), object.get_rid());
                let is_area = object.clone().try_cast::<$Area>().is_ok();
                let (layer, mask) = match collision {
                    Collision::On => (object.get_collision_layer(), object.get_collision_mask()),
                    Collision::LayerOff if !is_area => (0, object.get_collision_mask()),
                    Collision::LayerOff | Collision::Off => (0, 0),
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
