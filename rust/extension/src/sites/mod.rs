//! This folder holds rest sites, their profiles, and the register of those that are loaded.

mod action;
mod groups;
mod link;
mod mistakes;
mod presence;
mod profile;
mod queries;
mod register;
mod site;
mod state;

pub use action::release_class_defaults;
pub use mistakes::missing_helpers;
pub use queries::*;
pub use register::{find, has_touches, loaded, refresh, take_touch, unregister_abandoned};
pub use site::RestSite;
