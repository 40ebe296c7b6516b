//! The game's own script, which answers WSRF's questions.

use godot::prelude::*;

/// Calls a hook that answers at once. `None` if the bridge does not have it.
pub fn ask(hook: &str, arguments: &[Variant]) -> Option<Variant> {
    None
}
