//! The trace records what happens to each operation, for the debugger to take.

use godot::classes::Time;
use godot::prelude::*;
use wsrf_core::ops::{Admission, Update};

use super::state;

pub enum Event {
    Request(Admission),
    Update(Update),
}

pub fn start() {
    state(|state| state.trace = Some(Vec::new()));
}

/// Returns the events since the last call, each with its time in microseconds.
pub fn take() -> Vec<(Event, u64)> {
    state(|state| state.trace.as_mut().map(std::mem::take)).unwrap_or_default()
}

pub(super) fn note(event: impl FnOnce() -> Event) {
    if state(|state| state.trace.is_some()) {
        let entry = (event(), Time::singleton().get_ticks_usec());
        state(|state| state.trace.get_or_insert_default().push(entry));
    }
}
