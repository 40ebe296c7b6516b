//! A pending `await` is a connection to an object of the hidden class `GDScriptFunctionState`.
//!
//! The test is `quirks/test_quirks::test_awaits`.

use godot::prelude::*;

use crate::ffi;

const CLASS: &str = "GDScriptFunctionState";

/// Whether the callable resumes a function that awaits a signal.
#[inline]
pub fn is_await(callable: &Callable) -> bool {
    callable
        .object_id()
        .is_some_and(|id| id.is_ref_counted() && ffi::get_class(id) == CLASS)
}

/// Whether the function that this callable resumes still waits, and its object still exists.
pub fn is_still_waiting(resume: &Callable) -> bool {
    let answer = resume
        .object()
        .and_then(|mut state| state.try_call("is_valid", vslice![true]).ok());
    answer.is_some_and(|answer| answer.booleanize())
}

/// If a call `returned` because its function awaits, this signal will give the real result.
pub fn completion(returned: &Variant) -> Option<Signal> {
    let state = returned.try_to::<Gd<Object>>().ok()?;
    state
        .is_class(CLASS)
        .then(|| Signal::from_object_signal(&state, "completed"))
}
