//! Sends signals, errors and warnings to the game.

use godot::classes::Engine;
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
