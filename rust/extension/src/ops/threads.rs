//! WSRF's state lives on the main thread, so a method that reads it must turn other threads away.

/// Returns from a method that was called on another thread, with one error and its type's default.
macro_rules! main_thread_only {
    ($call:literal) => {
        if engine::is_off_main_thread($call) {
            return Default::default();
        }
    };
}
pub(crate) use main_thread_only;
