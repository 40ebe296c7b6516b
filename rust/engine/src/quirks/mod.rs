//! What the engine does without documenting it. An engine update could change any of these.

mod auto_names;
pub mod callables;
mod script_getters;
pub mod tweens;

pub use auto_names::is_auto_name;
pub use script_getters::getter_name;
