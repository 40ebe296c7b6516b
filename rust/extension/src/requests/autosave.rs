//! These are the saves that WSRF asks for by itself, apart from those of a rest site.

use wsrf_core::ops::Request;
use wsrf_core::save::NoSlot;

use super::{Payload, Work, plain, progress, save};
use crate::ops::machine;
use crate::project::{SaveMode, settings};
use crate::{actors, saving};

/// Asks now for the save that is due, unless it is held. Call this before a load or a new game,
/// which would forget it. If those would be refused as busy, the save stays due.
pub fn flush() {
    if machine(|machine| machine.can_replace_game() && machine.autosave.take_due())
        && let Some(slot) = slot_in_play()
    {
        save_to(&slot);
    }
}

/// Returns the slot for a game that is surely being played, unless that slot was deleted. One that
/// has no slot of its own takes the active one, as a rest would, and the other game is kept aside.
pub(super) fn slot_in_play() -> Option<String> {
    match saving::own_slot() {
        Err(NoSlot::Taken) => Some(saving::active_slot()),
        own => own.ok(),
    }
}

/// Asks for a save that goes where `wsrf/save/mode` says, if that is anywhere.
pub fn save_to(slot: &str) {
    let routes = SaveMode::current().routes();
    if routes.any() {
        save(Request::Autosave(routes), payload_for(slot));
    }
}

/// Has an operation tell the game how a save ends that has begun already.
pub fn report(work: Work) {
    plain(Request::ReportSave, Payload::Work(work));
}

/// Returns the slot to which a game that is closed or suspended now must be saved, if it must be.
pub fn slot_on_quit() -> Option<String> {
    let is_wanted = settings::save_on_quit() || machine(|machine| machine.autosave.is_due());
    let may_save = machine(|machine| machine.autosave.is_allowed() && !machine.is_between_games());
    if !is_wanted || !may_save || !SaveMode::current().routes().any() || !has_been_played() {
        return None;
    }
    let slot = saving::own_slot();
    if slot == Err(NoSlot::Taken) {
        let slot = saving::active_slot();
        let message = format!(
            "The game was not saved on quitting, because the slot \"{slot}\" holds another game. \
             Begin a game with WSRF.start_game, continue_game, new_game or quick_load."
        );
        engine::note_once(format!("slot taken {slot}"), message);
    }
    slot.ok()
}

pub(super) fn payload_for(slot: &str) -> Payload {
    saving::slot(slot).map_or(Payload::None, Payload::Slot)
}

/// Closing the game on its title screen must not put an empty save in place of the real one.
pub(super) fn has_been_played() -> bool {
    let progress = progress();
    let has_changed_level = || {
        let ledger = actors::capture();
        let mut levels = ledger.worlds.iter().filter(|(id, _)| !id.is_empty());
        levels.any(|(_, level)| level.records.values().any(|record| !record.is_blank()))
    };
    !progress.players.is_empty() || !progress.sites.is_empty() || has_changed_level()
}
