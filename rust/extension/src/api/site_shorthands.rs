//! `RestSite` has shorthands for the four requests that concern one site.

use godot::prelude::*;
use wsrf_core::ops::Kind;

use crate::ops::Ticket;
use crate::requests;
use crate::sites::RestSite;

#[godot_api(secondary)]
impl RestSite {
    /// Shorthand for `WSRF.discover_site`.
    #[func(gd_self)]
    fn discover(this: Gd<Self>, #[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("RestSite.discover", Kind::Discover, || {
            requests::discover(&this.to_variant(), player_index)
        })
    }

    /// Shorthand for `WSRF.activate_site`.
    #[func(gd_self)]
    fn activate(this: Gd<Self>, #[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("RestSite.activate", Kind::Activate, || {
            requests::activate(&this.to_variant(), player_index)
        })
    }

    /// Shorthand for `WSRF.rest`.
    #[func(gd_self)]
    fn rest(this: Gd<Self>, #[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("RestSite.rest", Kind::Rest, || {
            requests::rest(&this.to_variant(), player_index)
        })
    }

    /// Shorthand for `WSRF.interact`.
    #[func(gd_self)]
    fn interact(this: Gd<Self>, #[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("RestSite.interact", Kind::Activate, || {
            requests::interact(&this.to_variant(), player_index)
        })
    }
}
