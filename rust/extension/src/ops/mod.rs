//! Operations: the `WSRF` singleton, and the pump that carries out what the core's machine decides.
//!
//! A call goes from `api` through `requests` to the machine. Later in the frame `pump` takes the
//! machine's commands, emits their signals and runs their `tasks`, which work on `sites`, `players`
//! and `worlds`.

mod api;
pub mod bridge;
mod objects;
pub mod players;
mod pump;
mod quit;
mod requests;
mod singleton;
pub mod sites;
mod tasks;
mod worlds;

use engine::shared;
use godot::prelude::*;
use wsrf_core::ops::{Machine, Progress};

use crate::saving;

pub use objects::{ResultObject, SiteInfo, Ticket};
pub use quit::{flush_saves, save_before_quit};
pub use requests::{act, activate, discover, interact, quick_load, refuse, rest, save_at};
pub use singleton::Wsrf;

shared! {
    /// For questions and for the site table. Whatever may change a ticket goes through [`pump::drive`].
    fn machine() -> Machine
}

pub fn start() {
    quit::watch();
    worlds::start();
    engine::defer(|| _ = bridge::get());
    saving::start();
}

pub fn end_frame() {
    worlds::end_frame();
    players::end_frame();
    pump::end_frame();
    saving::end_frame();
}

pub fn stop() {
    pump::stop();
    saving::stop();
}

pub fn is_busy() -> bool {
    machine(|machine| machine.is_busy())
}

/// What the slot name "" means.
pub fn active_slot() -> String {
    Wsrf::singleton().bind().get_active_slot().to_string()
}

/// All that a save needs besides the ledger, as it is now. May run the bridge's `_get_player`.
pub fn progress() -> Progress {
    sites::refresh_all();
    players::note_places();
    machine(|machine| machine.sites.progress().clone())
}
