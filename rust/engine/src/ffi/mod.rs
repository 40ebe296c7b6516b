//! Direct calls to the engine, for the code that runs for every node of every actor.
//!
//! godot-rust takes a global lock for each call, and compares class names for each cast. A call here
//! takes an instance ID, looks the object up and checks its class by a tag. If the object was freed
//! or is of another class, the call returns a default value.

mod calls;
mod class;
mod collections;
pub mod entry;
pub mod getters;
mod images;
mod lookups;
mod method;
mod objects;
mod row;
pub mod string_lists;
mod variants;
mod walks;

pub use calls::*;
pub use class::{Class, has_class};
pub use collections::{add_references, entries};
pub use images::SoleImage;
pub use method::Method;
pub use objects::{is, is_alive, node, object};
pub use variants::{construct, entry, is_same, items};
pub use walks::{branch, children, internal_children, lineage, whole_branch};
