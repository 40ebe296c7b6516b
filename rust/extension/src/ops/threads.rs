//! WSRF's state lives on the main thread, so a method that reads it must turn other threads away.

/// Returns from a method that was called on another thread, with one error. The method gives its
/// type's default or, if a kind of operation is named, a refused ticket.
macro_rules! main_thread_only {
    ($call:literal) => {
        if engine::is_off_main_thread($call) {
            return Default::default();
        }
    };
    ($call:literal, $kind:ident) => {
        if engine::is_off_main_thread($call) {
            return $crate::ops::Ticket::refused_on_thread(wsrf_core::ops::Kind::$kind);
        }
    };
}
pub(crate) use main_thread_only;
