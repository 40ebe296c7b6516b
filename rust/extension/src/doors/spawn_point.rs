//! `WSRFSpawnPoint` names a place at which players arrive.

use godot::prelude::*;
use wsrf_core::world::WorldId;

use super::{Mistake, state};
use crate::actors;

/// A place at which a [WSRFDoor] or [method WSRF.go_to] puts the player.
///
/// Its parent, any 2D or 3D node such as a marker, gives the place and the facing.
#[derive(GodotClass)]
#[class(init, tool, base = Node, rename = WSRFSpawnPoint)]
pub struct SpawnPoint {
    /// The name by which doors ask for this place, such as `from_village`. No other spawn point of
    /// the level may have it.
    #[export]
    #[var(set)]
    spawn_id: GString,
    base: Base<Node>,
}

#[godot_api]
impl INode for SpawnPoint {
    fn enter_tree(&mut self) {
        if engine::is_playing() {
            state(|state| state.spawn_points.insert(self.base().instance_id()));
        }
    }

    fn exit_tree(&mut self) {
        if engine::is_playing() {
            state(|state| state.spawn_points.remove(&self.base().instance_id()));
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::warnings(self.mistakes())
    }
}

#[godot_api]
impl SpawnPoint {
    /// Sets [member spawn_id].
    #[func]
    fn set_spawn_id(&mut self, spawn_id: GString) {
        self.spawn_id = spawn_id;
        if !engine::is_playing() && self.base().is_inside_tree() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

impl SpawnPoint {
    pub(super) fn mistakes(&self) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        let is_place = |parent: Gd<Node>| parent.is_class("Node2D") || parent.is_class("Node3D");
        if !self.base().get_parent().is_some_and(is_place) {
            let message =
                "A WSRFSpawnPoint needs a Node2D or Node3D as its parent, which says where it is.";
            mistakes.push(("misplaced_spawn_point", message.to_owned()));
        }
        if self.spawn_id.is_empty() {
            let message = "Give it a `spawn_id`, such as from_village, so that a door can name it.";
            mistakes.push(("empty_spawn_id", message.to_owned()));
        }
        mistakes
    }
}

/// Lists the spawn points that a world has in the tree now, each with its ID.
pub fn spawn_points_in(world: &WorldId) -> Vec<(String, Gd<Node>)> {
    let points = state(|state| state.spawn_points.clone()).into_iter();
    points
        .filter_map(engine::node)
        .filter(engine::is_present)
        .filter(|point| actors::world_of(point).is_some_and(|own| own.id == *world))
        .map(|point| (point.get("spawn_id").to_string(), point))
        .collect()
}
