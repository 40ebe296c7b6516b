//! These methods of `WSRF` concern a player's death.

use godot::prelude::*;
use wsrf_core::ops::Kind;

use super::Wsrf;
use crate::ops::{Ticket, main_thread_only};
use crate::{players, requests};

#[godot_api(secondary)]
impl Wsrf {
    /// Call this when a player has died. It emits [signal player_died], adds to [member deaths], waits
    /// the player's [member StateComponent.death_seconds], leaves its drop and respawns it: at its
    /// checkpoint or, with none, at the level's start.
    ///
    /// It is never refused as busy, and outlasts a change of scene. A second call for the same death
    /// gives the same ticket. A load or a new game ends it with `already_in_state`.
    #[func]
    fn report_death(#[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("WSRF.report_death", Kind::Respawn, || {
            requests::report_death(player_index)
        })
    }

    /// Where the player last stood for a moment on something that does not move, clear of edges and of
    /// each [WSRFHazard]: a global `Vector2` or `Vector3`. Until it has, that is where it was placed.
    /// Null if there is no such player.
    #[func]
    fn get_safe_position(#[opt(default = 0)] player_index: i64) -> Variant {
        main_thread_only!("WSRF.get_safe_position");
        let index = u32::try_from(player_index).ok();
        let index = index.filter(|&index| players::ask_for(index).is_some());
        players::note_places();
        index
            .and_then(players::ground::safe_position)
            .unwrap_or_default()
    }
}
