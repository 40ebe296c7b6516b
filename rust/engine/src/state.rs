//! The one piece of state that this crate keeps, apart from its caches.

use godot::prelude::*;

use crate::Processing;

crate::shared! {
    /// The nodes that are kept out of the present physics step.
    pub fn switched_off() -> Vec<(InstanceId, Processing)>
}
