//! The save file: its format, its reader and its store.

/// How many collections and objects may lie inside one another, so that the file stays readable.
pub const MAX_VALUE_DEPTH: usize = 56;
