//! Converts plain data, which holds no object and so can be read with no level loaded.

use godot::prelude::*;
use wsrf_core::world::Value;

use super::{Decoder, Encoder, References};

/// It names every object as a part, so that none is copied and the value is not plain.
struct NoReferences;

impl References for NoReferences {
    fn name(&self, _: InstanceId) -> Option<Value> {
        Some(Value::Part(String::new()))
    }

    fn find(&self, _: &Value) -> Option<Variant> {
        None
    }
}

/// [`Value::is_plain`] tells whether the value was plain data.
pub fn encode(value: &Variant) -> Option<Value> {
    Encoder::nested(&NoReferences, value)
}

/// Any value but a dictionary gives an empty one.
pub fn decode_dictionary(value: &Value) -> VarDictionary {
    let decoded = Decoder::new(&NoReferences, std::iter::once(value)).decode(value);
    let dictionary = decoded.ok().and_then(|value| value.try_to().ok());
    dictionary.unwrap_or_default()
}
