//! A task can await these. It must hold no node across an await, as the game may free the node.

use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::{is_quitting, state, wake};
use crate::actors;

/// `check` runs now, and then at least once in each frame.
pub async fn until<T>(mut check: impl FnMut() -> Option<T>) -> T {
    poll_fn(|_| check().map_or(Poll::Pending, Poll::Ready)).await
}

/// Waits a few frames for the condition. Returns false if it never held.
pub async fn a_few_frames_for(mut condition: impl FnMut() -> bool) -> bool {
    const FRAMES: u64 = 8;
    let last = state(|state| state.frames) + FRAMES;
    until(|| {
        if condition() {
            Some(true)
        } else {
            (state(|state| state.frames) >= last).then_some(false)
        }
    })
    .await
}

/// Waits until new actors have their baselines, which is before the next physics step. They settle
/// outside the pump, so a panic there is passed on to the task that waits.
pub async fn settled() {
    let panics = engine::panics::count();
    until(|| (actors::is_settled() || is_quitting()).then_some(())).await;
    if engine::panics::count() != panics {
        engine::panics::pass_on();
    }
}

/// Waits until the physics server has taken a step with what is in the tree now.
pub async fn physics_step() {
    let begun = || Engine::singleton().get_physics_frames();
    let is_in_step = || Engine::singleton().is_in_physics_frame();
    let taken = || begun() - u64::from(is_in_step());
    let before = taken();
    until(|| (taken() > before).then_some(())).await;
}

/// An answer is what a hook returned, or will return once it has finished awaiting.
pub struct Answer(Rc<Cell<Option<Variant>>>);

impl Answer {
    pub fn of(returned: Variant) -> Self {
        let coroutine = engine::quirks::awaits::completion(&returned);
        let signal = coroutine.or_else(|| returned.try_to::<Signal>().ok());
        let Some(signal) = signal.filter(|signal| signal.object().is_some()) else {
            return Self(Rc::new(Cell::new(Some(returned))));
        };
        let answer = Rc::new(Cell::new(None));
        let slot = Rc::downgrade(&answer);
        let receive = Callable::from_fn("wsrf_answer", move |arguments| {
            if let Some(slot) = slot.upgrade() {
                let value = arguments.first().map(|&value| value.clone());
                slot.set(Some(value.unwrap_or_default()));
                wake();
            }
        });
        // A hook may be resumed on another thread, and a deferred call comes on the main one.
        signal.connect_flags(&receive, ConnectFlags::ONE_SHOT | ConnectFlags::DEFERRED);
        Self(answer)
    }

    pub fn take(&self) -> Option<Variant> {
        self.0.take()
    }
}
