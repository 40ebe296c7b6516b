//! The rules of WSRF. Nothing here knows Godot, reads a clock or, outside the save store, a file.

pub mod ops;
pub mod save;
pub mod site;
pub mod tag;
pub mod world;
