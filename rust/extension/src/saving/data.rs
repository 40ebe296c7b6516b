//! A game may keep a save in a file of its own. It gets the save file's JSON as a `Dictionary`.

use godot::prelude::*;
use wsrf_core::ops::{Code, Problem};
use wsrf_core::save::{self, Json, MAX_NESTING};

use super::cache::writer;
use super::{Loaded, SaveData, loaded, max_bytes};

pub fn to_data(save_data: &SaveData) -> Result<VarDictionary, Problem> {
    let max_bytes = max_bytes();
    let tree = writer(|writer| writer.write_tree(save_data, max_bytes));
    let tree = tree.map_err(|problem| about_data("built", problem))?;
    Ok(to_variant(&tree).try_to().unwrap_or_default())
}

pub fn from_data(data: &Variant) -> Result<Loaded, Problem> {
    let tree = match data.get_type() {
        VariantType::DICTIONARY => to_json(data, MAX_NESTING).ok_or_else(save::too_deep),
        _ => Err(Problem::new(Code::CorruptSave, "it is not a Dictionary")),
    };
    let reading = tree.and_then(|tree| save::read(tree.to_string().as_bytes(), max_bytes()));
    loaded(
        reading.map_err(|problem| about_data("loaded", problem))?,
        None,
    )
}

fn about_data(verb: &str, Problem { code, message }: Problem) -> Problem {
    Problem::new(code, format!("The save data can't be {verb}: {message}."))
}

fn to_variant(json: &Json) -> Variant {
    match json {
        Json::Null => Variant::nil(),
        Json::Bool(value) => value.to_variant(),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => whole.to_variant(),
            None => number.as_f64().unwrap_or_default().to_variant(),
        },
        Json::String(text) => text.to_variant(),
        Json::Array(items) => VarArray::from_iter(items.iter().map(to_variant)).to_variant(),
        Json::Object(entries) => {
            let mut dictionary = VarDictionary::new();
            for (key, value) in entries {
                dictionary.set(key.as_str(), &to_variant(value));
            }
            dictionary.to_variant()
        }
    }
}

/// Returns `None` if the value nests deeper than `levels`. Types that JSON lacks become null.
fn to_json(value: &Variant, levels: usize) -> Option<Json> {
    Some(match value.get_type() {
        VariantType::BOOL => value.booleanize().into(),
        VariantType::INT => value.try_to::<i64>().ok().into(),
        VariantType::FLOAT => value.try_to::<f64>().ok().into(),
        VariantType::STRING | VariantType::STRING_NAME => value.to_string().into(),
        VariantType::ARRAY => {
            let (levels, items) = (levels.checked_sub(1)?, value.try_to::<AnyArray>().ok()?);
            let items = items.iter_shared().map(|item| to_json(&item, levels));
            items.collect::<Option<_>>()?
        }
        VariantType::DICTIONARY => {
            let (levels, entries) = (
                levels.checked_sub(1)?,
                value.try_to::<AnyDictionary>().ok()?,
            );
            let entries = entries
                .iter_shared()
                .map(|(key, value)| Some((key.to_string(), to_json(&value, levels)?)));
            entries.collect::<Option<_>>()?
        }
        _ => Json::Null,
    })
}
