//! Operations hand these read-only objects to the game.

mod result;
mod site_info;
mod ticket;

use godot::prelude::*;
use wsrf_core::world::ScopedId;

pub use result::ResultObject;
pub use site_info::SiteInfo;
pub use ticket::Ticket;

/// Returns a site's ID as a game sees it, which is empty for no site.
pub fn id_text(site: Option<&ScopedId>) -> GString {
    site.map_or_else(GString::new, |site| GString::from(&site.to_string()))
}
