//! A trigger is a plain node under an area, which acts when a player touches the area or, if it
//! needs interaction, answers its prompt. Hazards, drops and doors are triggers.
//!
//! Such a class implements [`Trigger`] with `#[godot_dyn]`, passes to [`follow`] the notifications
//! that [`concerns`] it, and shows [`mistakes`] as configuration warnings.

use std::collections::BTreeMap;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::areas::{self, Watch};
use super::{arrival, is_dead, state};
use crate::ops;

pub trait Trigger {
    /// Says how the trigger answers this player now, or `None` if it ignores the player.
    fn response(&self, player: u32) -> Option<Response>;
}

pub struct Response {
    /// With an offer, the trigger shows a prompt and waits for the interact input.
    pub offer: Option<Offer>,
    /// Whether a touch waits while an operation holds the lock.
    pub waits_for_lock: bool,
    /// Whether a player who arrives inside the area touches it. If not, it must leave and return.
    pub acts_on_arrival: bool,
    /// This gets the trigger and the player's index. It may run game code.
    pub act: fn(InstanceId, u32),
}

/// The words of a prompt, not yet translated: what the key does, and to what.
#[derive(Clone, PartialEq)]
pub struct Offer {
    pub verb: GString,
    pub title: GString,
}

#[derive(Default)]
pub struct Triggers {
    watches: BTreeMap<InstanceId, Watch>,
    /// Each of these players has entered that trigger's area, and the trigger has yet to act.
    touches: Vec<(InstanceId, u32)>,
}

pub fn concerns(what: NodeNotification) -> bool {
    let is_move = matches!(
        what,
        NodeNotification::POST_ENTER_TREE | NodeNotification::EXIT_TREE
    );
    is_move && engine::is_playing()
}

/// A trigger calls this from `on_notification`, through `base_mut()`, since it may run game code.
pub fn follow(trigger: &Gd<Node>, what: NodeNotification) {
    let id = trigger.instance_id();
    match what {
        NodeNotification::POST_ENTER_TREE => match area_of(trigger) {
            Some(area) => {
                let watch = Watch::begin(trigger, area, touch);
                state(|state| state.triggers.watches.insert(id, watch));
            }
            None => engine::error(format!("{}: {NO_AREA}", engine::describe(trigger))),
        },
        NodeNotification::EXIT_TREE => {
            if let Some(watch) = state(|state| state.triggers.watches.remove(&id)) {
                watch.end();
            }
        }
        _ => {}
    }
}

const NO_AREA: &str = "This node needs an Area2D or Area3D as its parent, which a player touches.";

/// Lists what keeps the trigger from ever noticing a player.
pub fn mistakes(trigger: &Gd<Node>) -> Vec<&'static str> {
    let Some(area) = area_of(trigger) else {
        return vec![NO_AREA];
    };
    let sees_nothing = area.get("collision_mask") == 0.to_variant();
    Vec::from_iter(
        sees_nothing.then_some("The area's `collision_mask` is empty. Add the player's layer."),
    )
}

/// Gives the [`mistakes`] as the Scene dock shows them.
pub fn warnings(trigger: &Gd<Node>) -> PackedStringArray {
    mistakes(trigger).into_iter().map(GString::from).collect()
}

pub fn area_of(trigger: &Gd<Node>) -> Option<Gd<Node>> {
    trigger
        .get_parent()
        .filter(|area| area.is_class("Area2D") || area.is_class("Area3D"))
}

/// Returns what interacting with this node would do for the player, if it is such a trigger.
pub fn offer(trigger: InstanceId, player: u32) -> Option<Offer> {
    response(trigger, player)?.offer
}

/// The player has answered the trigger's prompt. This runs game code.
pub fn interact(trigger: InstanceId, player: u32) {
    if let Some(response) = response(trigger, player) {
        (response.act)(trigger, player);
    }
}

/// Lets the triggers act whose touches had to wait. This runs game code.
pub fn end_frame() {
    for (trigger, player) in state(|state| std::mem::take(&mut state.triggers.touches)) {
        if !try_touch(trigger, player) {
            state(|state| state.triggers.touches.push((trigger, player)));
        }
    }
}

/// The physics server is reporting overlaps now, so the trigger acts later in the frame.
fn touch(trigger: InstanceId, player: u32) {
    state(|state| {
        let touches = &mut state.triggers.touches;
        touches.retain(|touch| *touch != (trigger, player));
        touches.push((trigger, player));
    });
    ops::later(end_frame);
}

/// Returns false if the touch must wait. It is forgotten once the player has left the area.
fn try_touch(trigger: InstanceId, player: u32) -> bool {
    let is_inside = |visit: &areas::Visit| (visit.watcher, visit.player) == (trigger, player);
    let response = response(trigger, player).filter(|response| response.offer.is_none());
    let Some(response) = response.filter(|_| areas::visits().iter().any(is_inside)) else {
        return true;
    };
    // Just after a player is placed, areas may still report it at its old place.
    if arrival::is_recent(player) {
        return !response.acts_on_arrival && arrival::is_still_there(player);
    }
    if is_dead(player) || (response.waits_for_lock && ops::is_busy()) {
        return false;
    }
    (response.act)(trigger, player);
    true
}

fn response(trigger: InstanceId, player: u32) -> Option<Response> {
    let node = engine::node(trigger).filter(engine::is_present)?;
    let trigger = node.try_dynify::<dyn Trigger>().ok()?;
    trigger.dyn_bind().response(player)
}
