//! A player has settled when the level's areas and cameras have caught up with its placement.

use godot::classes::Engine;
use godot::prelude::*;

use super::{cameras, state};
use crate::{actors, ops};

/// The physics server takes one step, and areas hear of it as the next begins.
const STEPS: u64 = 2;

#[derive(Default)]
pub struct Settling {
    placed: Vec<Placed>,
    /// Since this step the physics has run, with every player where it is going to stay.
    steady_since: Option<u64>,
}

struct Placed {
    player: InstanceId,
    step: u64,
    camera: cameras::Rig,
}

fn now() -> u64 {
    Engine::singleton().get_physics_frames()
}

/// Call this when a player has been placed.
pub fn begin(player: &Gd<Node>) {
    let placed = Placed {
        player: player.instance_id(),
        step: now(),
        camera: cameras::Rig::around(player),
    };
    state(|state| {
        let settling = &mut state.settling;
        settling.steady_since = Some(placed.step);
        settling.placed.retain(|it| it.player != placed.player);
        settling.placed.push(placed);
    });
}

pub fn have_settled() -> bool {
    state(|state| state.settling.placed.is_empty())
}

pub fn end_frame() {
    if have_settled() && !actors::have_left_areas() {
        return state(|state| state.settling.steady_since = None);
    }
    let is_paused = engine::tree().is_some_and(|tree| tree.is_paused());
    let may_still_be_placed = have_settled() && ops::is_busy();
    let now = now();
    state(|state| {
        let since = state.settling.steady_since.get_or_insert(now);
        if is_paused || may_still_be_placed {
            *since = now;
        }
    });
    ops::later(move || finish(now));
}

fn finish(now: u64) {
    let is_due = |step: u64| now >= step + STEPS;
    if state(|state| state.settling.steady_since).is_some_and(is_due) {
        actors::enter_areas();
    }
    let due: Vec<_> = state(|state| {
        let placed = &mut state.settling.placed;
        placed.extract_if(.., |it| is_due(it.step)).collect()
    });
    for placed in due {
        if let Some(player) = engine::node(placed.player).filter(engine::is_present) {
            placed.camera.catch_up(&player);
            engine::announce("player_settled", vslice![player]);
        }
    }
}
