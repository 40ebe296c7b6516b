//! The Godot classes of world state. They hold settings and pass calls on.

mod component;
mod markers;
mod policy;
mod reports;

pub use component::StateComponent;
pub use markers::{WorldMarker, inherited_regions};
pub use reports::{ReportObject, RequestObject};
