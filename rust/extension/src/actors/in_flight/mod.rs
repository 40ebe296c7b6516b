//! Work in flight is what an actor has begun and not finished: a tween, or a death.
//!
//! An operation that can wait asks [`is_going_on`]. A record that can't wait is taken inside
//! [`look_ahead`], and passes through [`conclude`], so that it is not left half done.

mod deaths;
mod movements;

use std::collections::VecDeque;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::ops::Work;
use wsrf_core::world::actors::{Key, State};

use super::actor::Actor;
use super::{conditions, registry};
use crate::project::settings;
use crate::snapshot::tweens::Preview;

pub use deaths::conclude;
pub use movements::look_ahead;

#[derive(Default)]
pub struct InFlight {
    /// For how long saves have waited for the tweens of each of these actors, since it last stood
    /// still. One that starts a tween whenever the last has ended must not delay every save.
    waited: FxHashMap<Key, f64>,
    /// A save has waited for the tweens of these actors in this frame.
    awaited: Vec<Key>,
    /// The actors that each tween moves, for tweens that are not bound to them.
    moved: FxHashMap<InstanceId, Vec<Key>>,
    previews: VecDeque<Preview>,
    /// While records are taken, these actors have a tween with more to do than the record shows.
    unfinished: FxHashSet<Key>,
}

fn state<R>(borrow: impl FnOnce(&mut InFlight) -> R) -> R {
    super::state::state(|state| borrow(&mut state.in_flight))
}

/// Tells whether there is such work that is worth waiting for. This may run game code.
pub fn is_going_on(work: Work) -> bool {
    if settings::settle_seconds() <= 0.0 || is_paused() {
        return false;
    }
    let mut tested = conditions::with_expressions();
    tested.retain(|actor| actor.player.is_none() && actor.is(|it| *it == State::Live));
    deaths::notice(&tested);
    let actors = live_actors();
    deaths::is_going_on(&actors) || (work == Work::All && movements::is_going_on(&actors))
}

/// Returns the seconds for which work could go on in the frame that has ended. The game's own time
/// counts where it runs faster than the real one.
pub fn end_frame(real_seconds: f64) -> f64 {
    let delta = engine::root().map_or(0.0, |root| root.get_process_delta_time());
    let seconds = real_seconds.max(delta);
    if !is_paused() {
        super::state::state(|state| state.core.add_game_time(seconds));
    }
    let count = state(|state| {
        for key in state.awaited.drain(..) {
            *state.waited.entry(key).or_default() += seconds;
        }
        // A tween that has moved no actor may do so in its next step.
        let moved = &mut state.moved;
        moved.retain(|tween, actors| !actors.is_empty() && tween.lookup_validity());
        state.previews.len()
    });
    // Playing one runs game code, which may need the others.
    for _ in 0..count {
        if let Some(mut preview) = state(|state| state.previews.pop_front())
            && preview.play()
        {
            state(|state| state.previews.push_back(preview));
        }
    }
    seconds
}

fn is_paused() -> bool {
    engine::tree().is_some_and(|tree| tree.is_paused())
        || Engine::singleton().get_time_scale() <= 0.0
}

/// Lists the actors in the tree whose work could matter. Nobody waits for a player's own death.
fn live_actors() -> Vec<Rc<Actor>> {
    registry::select(|core| {
        core.holders_where(|_, it| {
            it.state == State::Live && it.identity.player.is_none() && !it.has_nothing_to_record()
        })
    })
}
