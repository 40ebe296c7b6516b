//! The names that the engine gives to nodes by itself.

use godot::prelude::*;

/// Whether the engine gave this name to a node that had none, or whose own was taken.
#[inline]
pub fn is_auto_name(name: &StringName) -> bool {
    name.chars().first() == Some(&'@')
}
