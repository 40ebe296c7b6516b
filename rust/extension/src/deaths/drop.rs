//! `WSRFDrop` gives a player back what it lost at its death.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::drops;
use crate::players::triggers::{self, Offer, Response, Trigger};

/// Makes its parent, an [Area2D] or [Area3D], the place where a player recovers what it dropped.
///
/// It belongs in the scene that [member StateComponent.drop_scene] names. WSRF adds that scene to
/// the level after a death, and frees it once it is collected or replaced.
#[derive(GodotClass)]
#[class(init, tool, base = Node, rename = WSRFDrop)]
pub struct DropNode {
    /// What the player gets back, by entry of [member StateComponent.dropped_properties]. It is
    /// filled in before the scene's `_ready`.
    #[var]
    pub(super) amounts: VarDictionary,
    /// Whether the player must answer a prompt. If not, a touch is enough.
    #[export]
    needs_interaction: bool,
    /// Only the player with this index can collect it.
    pub(super) player: Option<u32>,
    base: Base<Node>,
}

#[godot_api]
impl DropNode {
    /// The player has its amounts back. The drop's scene is freed at the end of this frame.
    #[signal]
    fn collected(player: Gd<Node>);
}

#[godot_api]
impl INode for DropNode {
    fn on_notification(&mut self, what: NodeNotification) {
        if triggers::concerns(what) {
            triggers::follow(&self.base_mut(), what);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        triggers::warnings(&self.base())
    }
}

#[godot_dyn]
impl Trigger for DropNode {
    fn response(&self, player: u32) -> Option<Response> {
        (self.player == Some(player)).then(|| Response {
            offer: self.needs_interaction.then(|| Offer {
                verb: "Recover".into(),
                title: GString::new(),
            }),
            waits_for_lock: true,
            acts_on_arrival: true,
            act: drops::collect,
        })
    }
}
