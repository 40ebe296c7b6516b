//! Any folder can have the pump run later in the frame, without knowing the pump.

use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};

use wsrf_core::ops::Machine;

use super::state::{DeferredJob, state};

/// This flag is outside the state, which is cleared before the engine's last deferred calls.
static STOPPED: AtomicBool = AtomicBool::new(false);

/// `run_pump` is the function that [`wake`] defers.
pub fn start(run_pump: fn()) {
    state(|state| state.run_pump = Some(run_pump));
    engine::defer(|| _ = super::bridge::get());
}

pub fn stop() {
    STOPPED.store(true, Ordering::Relaxed);
}

/// Has the pump run later in this frame.
pub fn wake() {
    let can_run = !STOPPED.load(Ordering::Relaxed) && engine::is_playing();
    if can_run && !state(|state| mem::replace(&mut state.is_pump_scheduled, true)) {
        engine::defer(|| {
            if !STOPPED.load(Ordering::Relaxed) {
                state(|state| state.is_pump_scheduled = false);
                if let Some(run_pump) = state(|state| state.run_pump) {
                    run_pump();
                }
            }
        });
    }
}

/// Has the pump run `job` later in this frame, when every actor has settled.
pub fn later(job: impl FnOnce() + 'static) {
    state(|state| state.deferred_jobs.push_back(Box::new(job)));
    wake();
}

pub fn has_deferred_jobs() -> bool {
    state(|state| !state.deferred_jobs.is_empty())
}

pub fn take_deferred_job() -> Option<DeferredJob> {
    state(|state| state.deferred_jobs.pop_front())
}

pub fn count_frame() {
    state(|state| state.frames += 1);
}

/// From now on no task waits for a frame, since none will come.
pub fn begin_quitting() {
    state(|state| state.is_quitting = true);
    super::machine(Machine::handle_quit);
}

pub fn is_quitting() -> bool {
    state(|state| state.is_quitting)
}
