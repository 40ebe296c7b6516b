//! A name that the engine makes up for a node starts with `@`, which a game's own names can't hold.
//!
//! The test is `quirks/test_quirks::test_auto_names`.

use godot::prelude::*;

/// Whether the engine gave this name to a node that had none, or whose own was taken.
#[inline]
pub fn is_auto_name(name: &StringName) -> bool {
    name.chars().first() == Some(&'@')
}
