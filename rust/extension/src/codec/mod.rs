//! Turns a `Variant` into the core's plain [`Value`] and back.
//!
//! A value may come from a file that anyone wrote, so decoding runs no code but the game's own:
//! see [`objects`] for what may be made and [`assets`] for what may be loaded.

mod assets;
mod cache;
mod decode;
mod encode;
mod objects;
pub mod parameters;
mod plain;
pub mod plain_data;
mod types;

use godot::prelude::*;
use wsrf_core::world::Value;

pub use decode::Decoder;
pub use encode::Encoder;
pub use objects::{blank_like, can_store_class};
pub use plain::{decode as decode_plain, encode as encode_plain, text};
pub use types::{can_be_filled_like, can_store_type, fit};

/// Names and finds the objects that a record refers to and does not copy: nodes, and baseline parts.
pub trait References {
    /// `object` may have been freed. On `None`, the codec names it as an asset or copies it.
    fn name(&self, object: InstanceId) -> Option<Value>;
    /// Finds a [`Value::Part`] or a [`Value::Node`].
    fn find(&self, reference: &Value) -> Option<Variant>;

    /// Whether a collection or an object may be held in a second place. `data` itself doesn't count.
    fn has_other_holders(&self, _data: &Variant) -> bool {
        true
    }

    /// Says where data with other holders can be found again: as a [`Value::Part`], or in a table.
    fn home_of(&self, _data: &Variant) -> Option<Value> {
        None
    }

    /// Gives the data at a home, and whether the record's contents are to be written to it.
    fn find_home(&self, _home: &Value) -> Option<(Variant, bool)> {
        None
    }

    /// This is told of each asset that is encoded or decoded.
    fn note_asset(&self, _asset: &Gd<Resource>) {}
}
