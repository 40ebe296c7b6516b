//! Operations: tickets, the pump, and the `WSRF` singleton.
#![allow(unused)]

pub mod bridge;
mod objects;
mod singleton;

use godot::prelude::*;
use wsrf_core::ops::{Code, Journey, Kind, Problem, Redirects, SiteState};
use wsrf_core::world::ScopedId;

pub use objects::{ResultObject, SiteInfo, Ticket};
pub use singleton::Wsrf;

pub fn start() {}
pub fn end_frame() {}
pub fn stop() {}

/// A ticket that is already over. Its `completed` still comes, later in the frame.
pub fn refuse(kind: Kind, site: Option<ScopedId>, player: i64, problem: Problem) -> Gd<Ticket> {
    Ticket::open(0, kind, site.as_ref(), player)
}

/// An operation of kind `action`. The pump runs `work`, which gives warnings or a failure.
pub fn act(
    site: ScopedId,
    player: i64,
    work: impl FnOnce() -> Result<Vec<String>, Problem> + 'static,
) -> Gd<Ticket> {
    Ticket::open(0, Kind::Action, Some(&site), player)
}

pub fn discover(site: &Variant, player: i64) -> Gd<Ticket> {
    Ticket::open(0, Kind::Discover, None, player)
}
pub fn activate(site: &Variant, player: i64) -> Gd<Ticket> {
    Ticket::open(0, Kind::Activate, None, player)
}
pub fn interact(site: &Variant, player: i64) -> Gd<Ticket> {
    Ticket::open(0, Kind::Activate, None, player)
}
pub fn rest(site: &Variant, player: i64) -> Gd<Ticket> {
    Ticket::open(0, Kind::Rest, None, player)
}
/// A save to the active slot, by the routes of `wsrf/save/mode`: the menu's Save.
pub fn save_at(site: &Variant, player: i64) -> Gd<Ticket> {
    Ticket::open(0, Kind::Save, None, player)
}
pub fn quick_load(slot: &str) -> Gd<Ticket> {
    Ticket::open(0, Kind::Load, None, 0)
}
pub fn is_busy() -> bool {
    false
}

/// What the slot name "" means.
pub fn active_slot() -> String {
    Wsrf::singleton().bind().active_slot.to_string()
}

/// All that a save needs besides the ledger, with the players' places as they are now.
pub fn journey() -> Journey {
    Journey::default()
}

pub fn redirects() -> Redirects {
    Redirects::default()
}

/// The book of sites.
pub mod sites {
    use super::*;

    /// A `RestSite` is in the tree with its actor's components. Call it again when its values change.
    pub fn register(site: &Gd<Node>) {}
    pub fn unregister(site: InstanceId) {}
    /// A player came into the site's proximity area.
    pub fn touch(site: &Gd<Node>, player: u32) {}
    /// The ID of a `RestSite`, its actor or a site ID, or why requests for it are refused.
    pub fn identify(site: &Variant) -> Result<ScopedId, Problem> {
        Err(Problem::new(Code::UnknownSite, ""))
    }
    pub fn state(site: &ScopedId) -> SiteState {
        SiteState::Undiscovered
    }
    /// The `RestSite` node, if it is loaded.
    pub fn find(site: &ScopedId) -> Option<Gd<Node>> {
        None
    }
    /// Every discovered site that is a travel destination and not destroyed, by world and name.
    pub fn destinations() -> Vec<Gd<SiteInfo>> {
        Vec::new()
    }
}

pub mod players {
    use super::*;

    pub fn find(index: u32) -> Option<Gd<Node>> {
        None
    }
    /// The index of the player that `node` is, or is a part of.
    pub fn index_of(node: &Gd<Node>) -> Option<u32> {
        None
    }
}
