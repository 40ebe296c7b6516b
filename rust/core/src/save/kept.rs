//! This module decides which of the saves that were kept aside may be deleted.

use std::cmp::Reverse;

use super::{Listing, Slot};

const NEWEST: usize = 3;

/// Returns the saves to delete among those kept from the same slot as `just_kept`. The newest three
/// stay, and so do the longest played and any from a newer version of the game. `just_kept` counts
/// as the newest, whatever the clock said.
pub fn surplus(listings: Vec<Listing>, just_kept: &Slot) -> Vec<Slot> {
    let mut kept: Vec<_> = listings
        .into_iter()
        .filter(|one| one.kept && !one.is_future && one.slot.origin() == just_kept.origin())
        .collect();
    kept.sort_by_key(|one| (one.slot != *just_kept, Reverse(one.summary.saved_at)));
    let played = |one: &Listing| one.summary.play_seconds;
    let longest = kept
        .iter()
        .rev()
        .max_by(|a, b| played(a).total_cmp(&played(b)));
    let longest = longest.map(|one| one.slot.clone());
    let older = kept.into_iter().skip(NEWEST).map(|one| one.slot);
    older
        .filter(|slot| Some(slot) != longest.as_ref())
        .collect()
}
