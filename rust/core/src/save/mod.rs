//! The save file: its format, its reader and its store.
