//! Each file here relies on one thing that the engine does without documenting it, and names the
//! test that fails if an engine update changes it.
//!
//! `tests/editor/test_export.gd` repeats the cases of `tests/quirks/` in a release export.

mod auto_names;
pub mod awaits;
mod branch_scenes;
pub mod browser;
pub mod callables;
pub(crate) mod declared_classes;
mod holders;
pub mod overlaps;
pub mod paused_players;
pub mod scene_tiles;
mod script_getters;
pub mod shutdown;
pub mod tweens;
pub mod unique_ids;
mod without_init;

pub use auto_names::is_auto_name;
pub use branch_scenes::is_saving_branch_as_scene;
pub use holders::{DataId, count_holders, counted_items};
pub use script_getters::getter_name;
pub use without_init::{instance_without_init, variables_without_getters};
