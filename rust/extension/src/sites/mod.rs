//! Rest sites and their profiles. They know nothing of the menu or the editor.

mod action;
mod groups;
mod link;
mod mistakes;
mod presence;
mod profile;
pub mod proximity;
mod site;

pub use action::release_class_defaults;
pub use mistakes::missing_helpers;
pub use site::RestSite;
