//! `WSRFHazard` kills a player, or puts it back on safe ground.

use godot::classes::notify::NodeNotification;
use godot::classes::{Area2D, Area3D, PhysicsServer2D, PhysicsServer3D};
use godot::prelude::*;

use crate::players::triggers::{self, Response, Trigger};
use crate::players::{self, ground};
use crate::requests;

/// Makes its parent, an [Area2D] or [Area3D], a pit, lava or spikes.
///
/// The area's collision mask must cover the player's layer. No ground in or beside the area counts
/// as safe: see [method WSRF.get_safe_position].
#[derive(GodotClass)]
#[class(init, tool, base = Node, rename = WSRFHazard)]
pub struct Hazard {
    /// What happens to a player who touches the area: one of the `EFFECT_*` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Death,Put Back")]
    effect: i32,
    base: Base<Node>,
}

#[godot_api]
impl Hazard {
    /// The player dies, as by [method WSRF.report_death].
    #[constant]
    const EFFECT_DEATH: i32 = 0;
    /// The player is placed on its last safe ground, and nothing is reset.
    #[constant]
    const EFFECT_PUT_BACK: i32 = 1;

    /// The hazard has had its effect on a player. After a put back, this is the moment to deal damage.
    #[signal]
    fn triggered(player: Gd<Node>);

    #[func]
    fn set_effect(&mut self, value: i32) {
        if matches!(value, Self::EFFECT_DEATH | Self::EFFECT_PUT_BACK) {
            self.effect = value;
        } else {
            engine::error(format!(
                "the effect of a WSRFHazard can't be {value}. Use one of its EFFECT_ constants."
            ));
        }
    }
}

#[godot_api]
impl INode for Hazard {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::POST_ENTER_TREE && engine::is_playing() {
            show_to_queries(self.base().get_parent());
        }
        if triggers::concerns(what) {
            triggers::follow(&self.base_mut(), what);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        triggers::warnings(&self.base())
    }
}

#[godot_dyn]
impl Trigger for Hazard {
    fn response(&self, _player: u32) -> Option<Response> {
        let kills = self.effect == Self::EFFECT_DEATH;
        Some(Response {
            offer: None,
            // A death waits its turn by itself, though the player has fallen on through the area.
            waits_for_lock: !kills,
            acts_on_arrival: true,
            act: if kills { kill } else { put_back },
        })
    }
}

fn kill(hazard: InstanceId, player: u32) {
    requests::report_death(player.into());
    announce(hazard, player);
}

fn put_back(hazard: InstanceId, player: u32) {
    ground::check_spots(player);
    let goal = players::find(player).zip(ground::safe_position(player));
    if let Some(pose) = goal.and_then(|(node, position)| players::pose_for(&node, &position)) {
        players::put_back(player, pose);
        announce(hazard, player);
    }
}

fn announce(hazard: InstanceId, player: u32) {
    if let Some((player, mut hazard)) = players::find(player).zip(engine::node(hazard)) {
        hazard.emit_signal("triggered", vslice![player]);
    }
}

/// No query finds an area that is on no layer, so the ground in it would count as safe. Such an
/// area gets the last layer, which only the physics server is told.
fn show_to_queries(area: Option<Gd<Node>>) {
    const LAST_LAYER: u32 = 1 << 31;
    let Some(area) = area.filter(|area| area.get("collision_layer") == 0.to_variant()) else {
        return;
    };
    if let Ok(area) = area.clone().try_cast::<Area2D>() {
        PhysicsServer2D::singleton().area_set_collision_layer(area.get_rid(), LAST_LAYER);
    } else if let Ok(area) = area.try_cast::<Area3D>() {
        PhysicsServer3D::singleton().area_set_collision_layer(area.get_rid(), LAST_LAYER);
    }
}
