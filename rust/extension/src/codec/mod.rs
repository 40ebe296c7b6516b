//! Turns a `Variant` into the core's plain [`Value`] and back.
//!
//! A value may come from a file that anyone wrote, so decoding runs no code but the game's own:
//! see [`objects`] for what may be made and [`assets`] for what may be loaded.

mod assets;
mod decode;
mod encode;
mod objects;
mod plain;
mod types;

use godot::prelude::*;
use wsrf_core::world::Value;

pub use decode::Decoder;
pub use encode::Encoder;
pub use objects::can_store_class;
pub use plain::text;
pub use types::{can_store_type, fit};

/// The objects that a record points at instead of holding: nodes, and parts of the baseline.
pub trait References {
    /// `object` may be a freed one. `None` leaves it to the codec: an asset, or an object to copy.
    fn name(&self, object: InstanceId) -> Option<Value>;
    /// Finds a [`Value::Part`] or a [`Value::Node`].
    fn find(&self, reference: &Value) -> Option<Variant>;
}
