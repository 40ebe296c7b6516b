//! The core holds the rules of WSRF that need no engine. It never calls Godot or reads a clock, and
//! only the save store touches files.

pub mod ops;
pub mod save;
pub mod script;
pub mod site;
pub mod tag;
pub mod world;
