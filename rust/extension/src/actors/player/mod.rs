//! What only a player needs, in order to be as good as a fresh one after a respawn or a load.

pub mod equipment;
pub mod facing;
pub mod parent;
pub mod refill;

use std::rc::Rc;

use engine::quirks::overlaps;
use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::world::actors::Identity;

use super::actor::Actor;
use super::config::CaptureTiming;
use super::registry;
use super::state::state;
use crate::snapshot::Snapshot;

/// Finds the living player to which this folder has given an index.
fn find(index: u32) -> Option<Rc<Actor>> {
    registry::find(&Identity::of_player(index).id).filter(|actor| actor.is_alive())
}

/// A player that has no component of its own is only moved, and never written to.
fn is_restored(actor: &Actor) -> bool {
    actor.player.is_some() && !actor.data().placement.has_internal_component
}

/// Call this before a reset or a load writes to any actor. Runs game code.
///
/// An area that counted the player in must count it out before that count is restored.
pub fn before_restore(actor: &Actor) {
    if is_restored(actor) {
        parent::return_to_own_parent(actor);
        let mut left = state(|state| std::mem::take(&mut state.left_areas));
        if let Some(node) = actor.node() {
            overlaps::leave(&node, &mut left);
        }
        state(|state| state.left_areas.extend(left));
    }
}

/// Whether areas have seen a player leave, and [`enter_areas`] is still to come.
pub fn have_left_areas() -> bool {
    state(|state| !state.left_areas.is_empty())
}

/// Has the areas that the restored players are still in see them enter. Runs game code.
pub fn enter_areas() {
    for left in state(|state| std::mem::take(&mut state.left_areas)) {
        left.enter_again();
    }
}

/// Whether only a new node can get the player past its start, which its baseline stops short of.
pub fn must_start_anew(actor: &Actor, baseline: &Snapshot) -> bool {
    // The start of a player that has only just come with its level is still under way.
    let is_stuck = is_restored(actor)
        && actor.extra(|extras| extras.arrived_at) != Some(now())
        && actor.config().settings.capture_timing != CaptureTiming::Manual
        && actor
            .extra(|extras| extras.recaptured.as_ref().map(|_| ()))
            .is_none()
        && baseline.misses_part_of_the_start();
    if is_stuck && !actor.can_be_replaced() {
        engine::note_once(
            format!("late start {}", actor.id),
            format!(
                "the _ready of {} goes on after an await, and a respawn or a load undoes that part, since this player can't be re-created. Set capture_timing to Manual, and call recapture_initial_state() once it has started.",
                actor.path(),
            ),
        );
    }
    is_stuck
}

fn now() -> (u64, u64) {
    let engine = Engine::singleton();
    (engine.get_process_frames(), engine.get_physics_frames())
}

/// Call this when any actor settles.
pub fn arrived(actor: &Actor, node: &Gd<Node>) {
    if actor.player.is_some() {
        actor.extras_mut().arrived_at = Some(now());
    }
    check_settings(actor, node);
}

/// Reports the settings for players that can't work on this actor.
fn check_settings(actor: &Actor, node: &Gd<Node>) {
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
