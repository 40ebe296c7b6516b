//! Enemies that a script adds once, after an `await` at its level's start.
//!
//! They count as spawned, so a reset removes them. If the reset doesn't restore that script too,
//! nothing adds them again. WSRF can't tell such a script from a spawner that goes on, so it waits to
//! see whether any return.

use engine::ffi;
use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::actor::Actor;
use super::config::Origin;
use super::laid_out::{above, is_starting, may_await, steps_in_a_second};
use super::state::state;
use crate::project::markers;

/// For each scene of which a reset has just removed such an actor, the physics step by which one
/// should be back, and the node whose script may have added it.
pub type Missed = FxHashMap<GString, (u64, Option<InstanceId>)>;

/// Call this for each spawned actor that is not loot.
pub fn note_arrival(actor: &Actor) {
    if actor.config().settings.origin == Origin::Auto && is_starting() {
        actor.extras_mut().came_at_start = true;
    }
    if let Some(node) = actor.node() {
        let scene = node.get_scene_file_path();
        state(|state| state.missed.remove(&scene));
    }
}

pub fn note_removal(actor: &Actor, node: &Gd<Node>, is_restored: &dyn Fn(InstanceId) -> bool) {
    if actor.extra(|extras| Some(extras.came_at_start)) != Some(true) {
        return;
    }
    let scene = node.get_scene_file_path();
    if scene.is_empty() || state(|state| state.missed.contains_key(&scene)) {
        return;
    }
    let siblings = ffi::get_parent(actor.node)
        .into_iter()
        .flat_map(ffi::children);
    let spawner = above(node)
        .chain(siblings)
        .find(|other| !markers::has_component(*other) && may_await(*other))
        .filter(|spawner| !is_restored(*spawner));
    let due = Engine::singleton().get_physics_frames() + steps_in_a_second();
    state(|state| state.missed.insert(scene, (due, spawner)));
}

pub fn end_frame() {
    if state(|state| state.missed.is_empty()) {
        return;
    }
    let now = Engine::singleton().get_physics_frames();
    let overdue: Vec<_> =
        state(|state| state.missed.extract_if(|_, (due, _)| *due < now).collect());
    for (scene, (_, spawner)) in overdue {
        if let Some(spawner) = spawner.and_then(engine::node).filter(engine::is_present) {
            let message = format!(
                "A reset removed {scene}, which was added just after its level started, and none has come \
                 back. If {} adds it once after an `await`, call WSRF.assign_id(node, id) before add_child.",
                engine::describe(&spawner)
            );
            engine::note_once(format!("one time {scene}"), message);
        }
    }
}
