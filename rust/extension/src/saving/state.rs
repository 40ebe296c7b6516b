//! What WSRF knows of the slots and of the save that was loaded.

use std::collections::BTreeMap;
use std::sync::Weak;

use engine::quirks::browser::{Receipt, Storage};
use wsrf_core::save::{Origin, Quarantined, Slot};

use super::screenshot::{Picture, Prepared};
use super::worker::Worker;

#[derive(Default)]
pub struct State {
    /// The active slot is `None` until the game sets it.
    pub active_slot: Option<String>,
    pub origin: Origin,
    /// The unreadable parts of the loaded save go back into every later save of that game.
    pub quarantined: Vec<Quarantined>,
    pub last_saved_at: u64,
    pub is_asking_for_summary: bool,
    /// This is the last picture that was taken of this game.
    pub picture: Option<Picture>,
    pub prepared: Option<Prepared>,
    /// So many panics had happened by the last load or save.
    pub panics: u64,
    /// The last write to each slot holds the other end of this pointer until it is done.
    pub writes: BTreeMap<Slot, Weak<()>>,
    pub worker: Option<Worker>,
    /// Only a game in a browser has this.
    pub storage: Option<Storage>,
    /// The browser has yet to confirm these.
    pub deletions: Vec<(Slot, Receipt)>,
}

engine::shared!(pub fn state() -> State);
