//! These methods of `WSRF` use rest sites, and ask about them.

use godot::prelude::*;
use wsrf_core::ops::{Kind, SiteState, SiteTable};
use wsrf_core::world::ScopedId;

use super::Wsrf;
use crate::ops::{self, SiteInfo, Ticket, id_text, machine, main_thread_only};
use crate::requests;
use crate::sites::{self, RestSite};

#[godot_api(secondary)]
impl Wsrf {
    /// Marks a site as found, whatever its `discovery_mode`. That does not light it. Here and in every
    /// such call, `site` is a [RestSite], its actor or a site ID.
    #[func]
    fn discover_site(site: Variant, #[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("WSRF.discover_site", Kind::Discover, || {
            requests::discover(&site, player_index)
        })
    }

    /// Lights a site, whatever its `activation_mode`, and makes it the player's current site and
    /// checkpoint. A rest, a save and the menu follow as the site is set up.
    #[func]
    fn activate_site(site: Variant, #[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("WSRF.activate_site", Kind::Activate, || {
            requests::activate(&site, player_index)
        })
    }

    /// Rests at a site: lights it if need be, resets its region, lets the game heal, and saves.
    #[func]
    fn rest(site: Variant, #[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("WSRF.rest", Kind::Rest, || {
            requests::rest(&site, player_index)
        })
    }

    /// What the interact button does: activates an inactive site in interaction mode, and opens the
    /// menu of an active one.
    #[func]
    fn interact(site: Variant, #[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("WSRF.interact", Kind::Activate, || {
            requests::interact(&site, player_index)
        })
    }

    /// Makes a site, loaded or not, the player's checkpoint and current site. It does not save. False
    /// unless the site is activated and `is_respawn_point`.
    #[func]
    fn set_checkpoint(site: Variant, #[opt(default = 0)] player_index: i64) -> bool {
        main_thread_only!("WSRF.set_checkpoint");
        match (sites::identify(&site), u32::try_from(player_index)) {
            (Ok(site), Ok(player)) => ops::drive(|machine| machine.set_checkpoint(&site, player)),
            _ => false,
        }
    }

    /// One of the `RestSite.STATE_` constants. An unknown site counts as undiscovered.
    #[func]
    fn get_site_state(site: Variant) -> i64 {
        main_thread_only!("WSRF.get_site_state");
        sites::identify(&site).map_or(SiteState::Undiscovered, |site| sites::state_of(&site)) as i64
    }

    /// The ID of the site at which the player respawns, or empty.
    #[func]
    fn get_checkpoint(#[opt(default = 0)] player_index: i64) -> GString {
        main_thread_only!("WSRF.get_checkpoint");
        site_of(player_index, SiteTable::checkpoint)
    }

    /// The ID of the site that the player last activated, rested at or arrived at, or empty.
    #[func]
    fn get_current_site(#[opt(default = 0)] player_index: i64) -> GString {
        main_thread_only!("WSRF.get_current_site");
        site_of(player_index, SiteTable::current)
    }

    /// Every discovered site, loaded or not, by world and name.
    #[func]
    fn get_sites() -> Array<Gd<SiteInfo>> {
        main_thread_only!("WSRF.get_sites");
        sites::discovered().into_iter().collect()
    }

    /// The site with this ID, or null if it is not loaded.
    #[func]
    fn find_site(site_id: GString) -> Option<Gd<RestSite>> {
        main_thread_only!("WSRF.find_site");
        sites::find(&ScopedId::parse(&site_id.to_string())?)
    }
}

fn site_of(player: i64, pick: fn(&SiteTable, u32) -> Option<&ScopedId>) -> GString {
    let player = u32::try_from(player).ok();
    machine(|machine| id_text(player.and_then(|player| pick(&machine.sites, player))))
}
