//! This crate holds what WSRF asks of Godot. It knows nothing of actors, sites or saves.
//!
//! It is the only place for unsafe code ([`ffi`]) and for undocumented behaviour ([`quirks`]).

mod cache;
pub mod cell;
mod classes;
mod connection;
pub mod faults;
pub mod ffi;
mod link;
mod messages;
pub mod panics;
pub mod physics;
mod properties;
pub mod quirks;
mod removal;
mod skipped_step;
mod state;
mod threads;
mod tree;
mod version;

pub use classes::is_known_class;
pub use connection::{Connection, connect_once, scene_binds, with_arguments};
pub use link::Link;
pub use messages::{announce, error, note_once, warn};
pub use properties::{Property, properties, properties_of};
pub use removal::{erase_from_lists, remove_quietly, remove_telling};
pub use skipped_step::{Processing, end_skipped_step, skip_physics_step};
pub use threads::is_off_main_thread;
pub use tree::*;
