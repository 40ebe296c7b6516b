//! This is the only state that the crate keeps, apart from its caches.

use godot::prelude::*;

use crate::Processing;

crate::shared! {
    /// These nodes are kept out of the present physics step.
    pub fn switched_off() -> Vec<(InstanceId, Processing)>
}
