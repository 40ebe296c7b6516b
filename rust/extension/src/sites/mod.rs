//! Rest sites and their profiles. They know nothing of the menu or the editor.

mod action;
mod groups;
mod link;
mod mistakes;
mod presence;
mod profile;
pub mod proximity;
mod site;

use godot::prelude::*;
use wsrf_core::ops::Problem;
use wsrf_core::site::Setup;

pub use action::release_class_defaults;
pub use site::RestSite;

/// What operations need to know of a loaded site.
pub struct Description {
    /// Not yet translated.
    pub display_name: String,
    pub region: String,
    pub thumbnail: String,
    /// The values that count, or why the profile is broken.
    pub values: Result<Setup, Problem>,
    pub respawn_point: Option<Gd<Node>>,
    pub arrival_point: Option<Gd<Node>>,
}

/// `None` if the node is no `RestSite`.
pub fn describe(node: &Gd<Node>) -> Option<Description> {
    Some(node.clone().try_cast::<RestSite>().ok()?.bind().describe())
}
