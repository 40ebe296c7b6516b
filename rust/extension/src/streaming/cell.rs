//! `WSRFStreamCell` loads a room while a player is near.

use godot::prelude::*;
use wsrf_core::ops::Pose;

use super::rooms::room_of;
use super::state::state;
use crate::ops::main_thread_only;
use crate::players::{distance, pose_of};

/// Loads a scene under its 2D or 3D parent while a player is near that parent.
///
/// The actors in the scene are remembered while it is unloaded. A respawn, travel or load into its
/// range waits until it is there.
#[derive(GodotClass)]
#[class(init, tool, base = Node, rename = WSRFStreamCell)]
pub struct StreamCell {
    /// The scene to load.
    #[export(file = "*.tscn,*.scn")]
    pub(super) scene_path: GString,
    /// It loads when a player is this near to the parent, in metres or pixels.
    #[export(range = (0.0, 1000.0, or_greater))]
    #[init(val = 50.0)]
    pub(super) load_distance: f32,
    /// It unloads when every player is farther than this. Never counts as less than [member load_distance].
    #[export(range = (0.0, 1000.0, or_greater))]
    #[init(val = 70.0)]
    pub(super) unload_distance: f32,
    /// Names the room in saves, so that the cell can be renamed or moved. While it is empty, the
    /// cell's path in its scene serves.
    #[export]
    room_id: GString,
    base: Base<Node>,
}

#[godot_api]
impl INode for StreamCell {
    fn enter_tree(&mut self) {
        if engine::is_playing() {
            let id = self.base().instance_id();
            state(|state| _ = state.rooms.entry(id).or_default());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.mistake().map(GString::from).into_iter().collect()
    }
}

#[godot_api]
impl StreamCell {
    /// The scene's root while it is loaded, or else null.
    #[func]
    fn get_room(&self) -> Option<Gd<Node>> {
        main_thread_only!("WSRFStreamCell.get_room");
        room_of(self.base().instance_id())
    }
}

impl StreamCell {
    pub(super) fn centre(&self) -> Option<Pose> {
        pose_of(&self.base().get_parent()?)
    }

    pub(super) fn is_within(&self, reach: f32, point: Pose) -> bool {
        self.centre()
            .and_then(|centre| distance(centre, point))
            .is_some_and(|gap| gap <= reach)
    }

    pub(super) fn mistake(&self) -> Option<&'static str> {
        if self.base().is_inside_tree() && self.centre().is_none() {
            return Some(
                "A WSRFStreamCell needs a Node2D or Node3D as its parent, which says where it is.",
            );
        }
        self.scene_path
            .is_empty()
            .then_some("A WSRFStreamCell needs a scene_path to load.")
    }
}
