//! Converts the parameters of a generated world, which are a dictionary of plain data.

use godot::prelude::*;
use wsrf_core::save::MAX_VALUE_DEPTH;
use wsrf_core::world::{Parameters, Value};

use super::plain_data;

/// An empty dictionary gives `None`. The error names the first value that is not plain.
pub fn encode(dictionary: &AnyDictionary) -> Result<Option<Parameters>, String> {
    let value = dictionary.to_variant();
    check(&value, MAX_VALUE_DEPTH).map_err(|why| format!("parameters{why}"))?;
    let Some(Value::Dictionary { entries, .. }) = plain_data::encode(&value) else {
        return Err("parameters is typed for something that can't be saved".to_owned());
    };
    // The game gets an untyped dictionary back, whatever it gave.
    Ok(Parameters::new(Value::Dictionary {
        key: None,
        value: None,
        entries,
    }))
}

pub fn decode(parameters: &Parameters) -> VarDictionary {
    plain_data::decode_dictionary(parameters.value())
}

/// The error is the way to the wrong value, and what is wrong with it.
fn check(value: &Variant, levels: usize) -> Result<(), String> {
    let entries: Vec<_> = if let Ok(array) = value.try_to::<AnyArray>() {
        let indexes = (0_i64..).map(|index| index.to_variant());
        indexes.zip(array.iter_shared()).collect()
    } else if let Ok(dictionary) = value.try_to::<AnyDictionary>() {
        dictionary.iter_shared().collect()
    } else {
        return match value.get_type() {
            VariantType::OBJECT if value.object_id_unchecked().is_none() => Ok(()),
            VariantType::OBJECT
            | VariantType::CALLABLE
            | VariantType::SIGNAL
            | VariantType::RID => Err(format!(" is {value}")),
            _ => Ok(()),
        };
    };
    let levels = levels
        .checked_sub(1)
        .ok_or_else(|| format!(" holds itself, or is nested more than {MAX_VALUE_DEPTH} deep"))?;
    for (key, item) in entries {
        check(&key, levels).map_err(|why| format!(" has a key that{why}"))?;
        check(&item, levels).map_err(|why| format!("[{key}]{why}"))?;
    }
    Ok(())
}
