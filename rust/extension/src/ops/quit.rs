//! The game's last moments: saves that are still owed, and connections that must not outlive it.

use godot::prelude::*;
use wsrf_core::ops::Kind;

use super::{Wsrf, machine, pump, requests};

pub fn watch() {
    if let Some(mut root) = engine::root() {
        let farewell = Callable::from_fn("wsrf_quit", |_| {
            disconnect_all();
            pump::fall_silent();
            flush_saves();
        });
        root.connect("tree_exiting", &farewell);
    }
}

/// Makes, without waiting for a frame, every save that was accepted and is not written yet.
pub fn flush_saves() {
    if machine(|machine| machine.will_save()) {
        pump::finish();
    }
}

/// `wsrf/save/save_on_quit`. A game that is half loaded or half forgotten is not worth saving.
pub fn save_before_quit() {
    let holder = machine(|machine| machine.lock_holder());
    if !matches!(holder, Some((_, Kind::Load | Kind::NewGame))) {
        requests::automatic_save();
    }
    flush_saves();
}

/// The engine frees a lambda twice if it is still connected to a singleton when scripts shut down.
fn disconnect_all() {
    let mut wsrf = Wsrf::singleton().upcast::<Object>();
    for signal in wsrf.get_signal_list().iter_shared() {
        let name = StringName::from(&signal.get_or_nil("name").to_string());
        for connection in wsrf.get_signal_connection_list(&name).iter_shared() {
            if let Ok(callable) = connection.get_or_nil("callable").try_to::<Callable>() {
                wsrf.disconnect(&name, &callable);
            }
        }
    }
}
