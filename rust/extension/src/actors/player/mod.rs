//! What only a player needs, in order to be as good as a fresh one after a respawn or a load.

pub mod facing;
pub mod refill;

use std::rc::Rc;

use godot::prelude::*;
use wsrf_core::world::actors::Identity;

use super::actor::Actor;
use super::registry;

/// Finds the living player to which this folder has given an index.
fn find(index: u32) -> Option<Rc<Actor>> {
    registry::find(&Identity::of_player(index).id).filter(|actor| actor.is_alive())
}

/// Reports the settings for players that can't work on this actor.
pub fn check_settings(actor: &Actor, node: &Gd<Node>) {
    let config = actor.config();
    let settings = &config.settings;
    let component = engine::node(actor.component);
    if component.is_some_and(|it| facing::is_broken(&it, &settings.facing_node)) {
        engine::error(format!(
            "the facing_node of {} is \"{}\", which is no 2D or 3D node under it. Pick the node that its script turns, or clear it.",
            engine::describe(node),
            settings.facing_node,
        ));
    }
    if !settings.is_player && !settings.paths.refilled.is_empty() {
        engine::error(format!(
            "{} has refilled_properties, but only a player is refilled. Set is_player, or clear the list.",
            engine::describe(node),
        ));
    }
}
