//! Reads what the game's project provides: its settings, its files and its marker nodes.

mod autosave_flag;
mod cache;
pub mod files;
pub mod loading;
pub mod markers;
mod redirects;
pub mod resources;
mod save_mode;
pub mod scripts;
pub mod settings;
mod state;

pub use autosave_flag::AutosaveFlag;
pub use redirects::redirects;
pub use save_mode::SaveMode;
