//! Turns a `Variant` into the core's plain [`Value`] and back.
#![allow(unused)]

use godot::prelude::*;
use wsrf_core::world::Value;

/// The objects that a record points at instead of holding: nodes, and parts of the baseline.
pub trait References {
    /// `object` may be a freed one. `None` leaves it to the codec: an asset, or an object to copy.
    fn name(&self, object: InstanceId) -> Option<Value>;
    /// Finds a [`Value::Part`] or a [`Value::Node`].
    fn find(&self, reference: &Value) -> Option<Variant>;
}

/// Encodes the values of one record, so that an object met twice is written once.
pub struct Encoder<'a> {
    references: &'a dyn References,
}

impl<'a> Encoder<'a> {
    pub fn new(references: &'a dyn References) -> Self {
        Self { references }
    }

    /// `None` for what can't be stored.
    pub fn encode(&mut self, value: &Variant) -> Option<Value> {
        None
    }
}

/// Decodes the values of one record, in any order.
pub struct Decoder<'a> {
    references: &'a dyn References,
}

impl<'a> Decoder<'a> {
    /// `values` are all of the record's, among which a [`Value::Again`] finds its object.
    pub fn new(references: &'a dyn References, values: impl Iterator<Item = &'a Value>) -> Self {
        Self { references }
    }

    /// A node that `references` can't find becomes null. The error says why a value was refused.
    pub fn decode(&mut self, value: &Value) -> Result<Variant, String> {
        Err(String::new())
    }
}

/// Gives `value` the type that a property declares, or says why it no longer fits.
/// `declared` is `NIL` for an untyped one, and `current` is what the property holds now.
pub fn fit(value: Variant, declared: VariantType, current: &Variant) -> Result<Variant, String> {
    Ok(value)
}
