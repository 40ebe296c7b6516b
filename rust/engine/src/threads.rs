//! WSRF's state lives on the main thread, so calls from other threads are refused.

/// Whether the caller must refuse the game's `call`. If so, this prints an error that says why.
#[inline]
pub fn is_off_main_thread(call: &str) -> bool {
    if godot::init::is_main_thread() {
        return false;
    }
    crate::error(format_args!(
        "{call} was called from another thread, and works only on the main thread. Use call_deferred."
    ));
    true
}
