//! Sends signals, errors and warnings to the game.

use godot::classes::{Engine, Os};
use godot::prelude::*;

/// Emits one of the `WSRF` singleton's signals.
pub fn announce(signal: &str, arguments: &[Variant]) {
    if let Some(mut wsrf) = Engine::singleton().get_singleton("WSRF") {
        wsrf.emit_signal(signal, arguments);
    }
}

/// Reports a mistake in the game's set-up. Name the node or file, the cause and the remedy.
pub fn error(message: impl std::fmt::Display) {
    godot::global::push_error(&[format!("WSRF: {message}").to_variant()]);
}

pub fn warn(message: impl std::fmt::Display) {
    godot::global::push_warning(&[format!("WSRF: {message}").to_variant()]);
}

/// Tells a developer that WSRF had to guess, once for each `key` and only in a debug build. Name
/// the node and the remedy.
pub fn note_once(key: String, message: impl std::fmt::Display) {
    if Os::singleton().is_debug_build() && crate::cache::noted(|noted| noted.insert(key)) {
        warn(message);
    }
}

/// Runs an engine call that prints an error where it has no other way to answer. No game code may
/// run in it, since its errors would be hidden too.
pub(crate) fn muted<R>(call: impl FnOnce() -> R) -> R {
    let mut engine = godot::classes::Engine::singleton();
    let prints_errors = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let answer = call();
    engine.set_print_error_messages(prints_errors);
    answer
}
