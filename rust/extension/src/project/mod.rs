//! What the game's project provides: its settings, its files and its marker nodes.

pub mod files;
pub mod loading;
pub mod markers;
mod redirects;
pub mod resources;
mod save_mode;
pub mod settings;

pub use redirects::redirects;
pub use save_mode::SaveMode;
