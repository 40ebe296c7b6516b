//! A pending `await` is a connection to an object of the hidden class `GDScriptFunctionState`.
//!
//! The test is `quirks/test_quirks::test_awaits`.

use godot::prelude::*;

use crate::ffi;

/// Whether the callable resumes a function that awaits a signal.
#[inline]
pub fn is_await(callable: &Callable) -> bool {
    callable
        .object_id()
        .is_some_and(|id| id.is_ref_counted() && ffi::get_class(id) == "GDScriptFunctionState")
}
