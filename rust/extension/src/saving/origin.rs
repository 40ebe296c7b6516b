//! This file keeps the active slot, and tells the core's [`Origin`] what becomes of the slots.

use wsrf_core::save::{Content, NoSlot, Origin};

use super::{Slot, require_save, state};
use crate::ops::machine;
use crate::project::SaveMode;

pub fn active_slot() -> String {
    state(|state| state.active_slot.clone()).unwrap_or_else(|| "quick".to_owned())
}

pub fn set_active_slot(name: String, is_in_a_level: bool) {
    let before = active_slot();
    let has_been_played = machine(|machine| !machine.sites.progress().players.is_empty());
    state(|state| {
        state
            .origin
            .note_switch(&before, has_been_played, is_in_a_level);
        state.active_slot = Some(name);
    });
}

/// Notes that the game now belongs to this slot, which becomes the active one.
pub fn belong_to(slot: &Slot) {
    state(|state| {
        state.origin = Origin::of(slot.name());
        state.active_slot = Some(slot.name().to_owned());
    });
}

/// Notes that the game was captured for this slot.
pub fn note_saved(slot: &str) {
    let is_active = slot == active_slot();
    state(|state| state.origin.note_saved(slot, is_active));
}

/// Returns the slot for a save that neither the player nor a site has asked for.
pub fn own_slot() -> Result<String, NoSlot> {
    let has_files = SaveMode::current().routes().file;
    let content = |name: &str| match Slot::new(name).and_then(|slot| require_save(&slot)) {
        _ if !has_files => Content::Unknown,
        Ok(()) => Content::Save,
        Err(_) => Content::Nothing,
    };
    let (origin, active) = (state(|state| state.origin.clone()), active_slot());
    origin.own_slot(&active, content).map(str::to_owned)
}
