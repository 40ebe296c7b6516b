//! This folder holds what kills a player, and what the player leaves behind: hazards and drops.

mod amounts;
mod drop;
mod drops;
mod hazard;
mod state;

use crate::ops::machine;
use crate::{actors, players, requests};

pub use drops::{clear_dropped, keep_carried, leave_drop, show_drops};
use state::state;

/// Reports the death of each player whose `dies_when` has come true.
pub fn report_conditions() {
    for id in actors::take_dead_players() {
        // A game that answers the death with `respawn` has seen to it.
        if let Some(index) = players::index_of_actor(&id)
            && !machine(|machine| machine.is_respawning(index))
        {
            requests::report_death(index.into());
        }
    }
}

pub fn end_frame() {
    report_conditions();
    show_drops();
}
