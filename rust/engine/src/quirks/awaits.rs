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

/// Whether the function that this callable resumes may still wait, and its object still exist.
///
/// After 4.7 the engine can't be asked, and the answer is yes. The engine ignores an attempt to
/// resume a function that is gone, whereas one that is dropped by mistake waits for ever.
pub fn is_still_waiting(resume: &Callable) -> bool {
    const METHOD: &str = "is_valid";
    resume.object().is_some_and(|mut state| {
        let answer = state.try_call(METHOD, vslice![true]).ok();
        let answer = answer.filter(|_| !crate::faults::is_due(METHOD));
        answer.is_none_or(|answer| answer.booleanize())
    })
}

/// If a call `returned` because its function awaits, this signal will give the real result.
pub fn completion(returned: &Variant) -> Option<Signal> {
    let state = returned.try_to::<Gd<Object>>().ok()?;
    state
        .is_class(CLASS)
        .then(|| Signal::from_object_signal(&state, "completed"))
}
