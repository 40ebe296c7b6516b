//! Turns a [`Value`] into a `Variant`.

use std::collections::VecDeque;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::save::MAX_VALUE_DEPTH;
use wsrf_core::world::{ObjectValue, Value};

use super::encode::{FAR, HOME, ITEMS};
use super::types::{Element, can_be_filled_like, fit};
use super::{References, assets, objects, plain};

/// Decodes the values of one record, in any order.
pub struct Decoder<'a> {
    references: &'a dyn References,
    saved: FxHashMap<u32, &'a ObjectValue>,
    made: FxHashMap<u32, Result<Variant, String>>,
    depth: usize,
    /// This data was nested too deeply to get its contents at once.
    unfilled: VecDeque<(Variant, &'a ObjectValue)>,
    warnings: Vec<String>,
}

impl<'a> Decoder<'a> {
    /// `values` must be all of the record's values, since a [`Value::Again`] may refer into any of them.
    pub fn new(references: &'a dyn References, values: impl Iterator<Item = &'a Value>) -> Self {
        let mut saved = FxHashMap::default();
        for value in values {
            index(value, &mut saved);
        }
        Self {
            references,
            saved,
            made: FxHashMap::default(),
            depth: 0,
            unfilled: VecDeque::new(),
            warnings: Vec::new(),
        }
    }

    /// A node that `references` can't find becomes null. The error says why a value was refused.
    /// This runs the `_init` and the setters of the objects that it makes.
    pub fn decode(&mut self, value: &Value) -> Result<Variant, String> {
        let decoded = self.value(value);
        while let Some((data, saved)) = self.unfilled.pop_front() {
            self.fill(&data, saved);
        }
        decoded
    }

    /// Returns what was skipped inside the values decoded so far. The rest of those values is usable.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn value(&mut self, value: &Value) -> Result<Variant, String> {
        self.depth += 1;
        let decoded = self.nested(value);
        self.depth -= 1;
        decoded
    }

    fn nested(&mut self, value: &Value) -> Result<Variant, String> {
        match value {
            Value::Array { element, items } => {
                let element = Element::from_saved(element.as_deref())?;
                element.array(items.iter().map(|item| self.item(item)))
            }
            Value::Dictionary {
                key,
                value,
                entries,
            } => {
                let keys = Element::from_saved(key.as_deref())?;
                let values = Element::from_saved(value.as_deref())?;
                let entries = entries.iter().filter_map(|(saved_key, value)| {
                    let key = self.item(saved_key);
                    (!key.is_nil() || *saved_key == Value::Nil).then(|| (key, self.item(value)))
                });
                Element::dictionary(&[keys, values], entries)
            }
            Value::Asset(file) => {
                let asset = assets::load_asset(file)?;
                self.references.note_asset(&asset);
                Ok(asset.to_variant())
            }
            Value::Part(_) | Value::Node(_) => Ok(self.references.find(value).unwrap_or_default()),
            Value::Object(object) => self.object(object.number),
            Value::Again(number) => self.object(*number),
            _ => plain::decode(value).ok_or_else(|| "the saved vector is incomplete".to_owned()),
        }
    }

    /// One item that an update removed must not cost the player the whole inventory.
    fn item(&mut self, item: &Value) -> Variant {
        self.value(item).unwrap_or_else(|why| {
            self.warnings.push(format!("an item became null: {why}"));
            Variant::nil()
        })
    }

    fn object(&mut self, number: u32) -> Result<Variant, String> {
        if let Some(made) = self.made.get(&number) {
            return made.clone();
        }
        let saved = *self
            .saved
            .get(&number)
            .ok_or("the saved object is missing")?;
        let made = self.find_or_make(saved);
        let data = made.clone().map(|(data, _)| data);
        self.made.insert(number, data.clone());
        match made? {
            (_, false) => {}
            (data, _) if self.depth < MAX_VALUE_DEPTH => self.fill(&data, saved),
            (data, _) => self.unfilled.push_back((data, saved)),
        }
        data
    }

    /// Also says whether the saved contents are to be written to the data.
    fn find_or_make(&self, saved: &ObjectValue) -> Result<(Variant, bool), String> {
        let at_home = property(saved, HOME).and_then(|home| self.references.find_home(home));
        let empty = match property(saved, ITEMS) {
            Some(Value::Array { element, .. }) => {
                Element::from_saved(element.as_deref())?.array(std::iter::empty())?
            }
            Some(Value::Dictionary { key, value, .. }) => {
                let [keys, values] = [key, value].map(|it| Element::from_saved(it.as_deref()));
                Element::dictionary(&[keys?, values?], std::iter::empty())?
            }
            _ => {
                let found = at_home.filter(|(found, _)| objects::is_of_kind(found, saved));
                return found.map_or_else(|| Ok((objects::make(saved)?.to_variant(), true)), Ok);
            }
        };
        Ok(match at_home {
            Some((found, true)) if can_be_filled_like(&found, &empty) => (found, true),
            Some((found, false)) if found.get_type() == empty.get_type() => (found, false),
            _ => (empty, true),
        })
    }

    fn fill(&mut self, data: &Variant, saved: &'a ObjectValue) {
        if let Ok(object) = data.try_to::<Gd<Object>>() {
            return self.fill_object(object, saved);
        }
        match property(saved, ITEMS).map(|items| self.value(items)) {
            Some(Ok(contents)) if can_be_filled_like(data, &contents) => {
                data.call("assign", &[contents]);
            }
            Some(Err(why)) => self.skip(saved, ITEMS, &why),
            _ => {}
        }
    }

    fn fill_object(&mut self, mut object: Gd<Object>, saved: &'a ObjectValue) {
        let mut known = Vec::new();
        let mut written = Vec::new();
        let properties = saved.properties.iter();
        for (name, value) in properties.filter(|(name, _)| name != FAR && name != HOME) {
            match self.write(&mut object, &mut known, name, value) {
                Ok(value) => written.push((name, value)),
                Err(why) => self.skip(saved, name, &why),
            }
        }
        // Write again what did not take. A setter may clamp to a property that came later, as
        // health does to its maximum.
        for (name, value) in written {
            if object.is_instance_valid() && object.get(name) != value {
                object.set(name, &value);
                if value.get_type() == VariantType::OBJECT && object.get(name).is_nil() {
                    self.skip(saved, name, "the saved object does not fit its class");
                }
            }
        }
    }

    fn write(
        &mut self,
        object: &mut Gd<Object>,
        known: &mut Vec<engine::Property>,
        name: &str,
        value: &Value,
    ) -> Result<Variant, String> {
        if !object.is_instance_valid() {
            return Err("the object freed itself".to_owned());
        }
        // Some properties only appear once others are set.
        if !known.iter().any(|property| property.name == name) {
            *known = objects::properties(object);
        }
        let is_metadata = || {
            let key = name.strip_prefix("metadata/");
            key.is_some_and(|key| {
                key.starts_with(|c: char| !c.is_ascii_digit())
                    && key.chars().all(|c| c == '_' || c.is_ascii_alphanumeric())
            })
        };
        let declared = match known.iter().find(|property| property.name == name) {
            Some(property) => property.declared,
            None if is_metadata() => VariantType::NIL,
            None => return Err("there is no such property".to_owned()),
        };
        let value = fit(self.value(value)?, declared, &object.get(name))?;
        object.set(name, &value);
        Ok(value)
    }

    fn skip(&mut self, saved: &ObjectValue, name: &str, why: &str) {
        let owner = saved
            .script
            .as_ref()
            .map_or(&saved.class, |script| &script.file.path);
        self.warnings
            .push(format!("`{name}` of a {owner} was skipped: {why}"));
    }
}

fn property<'a>(saved: &'a ObjectValue, name: &str) -> Option<&'a Value> {
    let (_, value) = saved.properties.iter().find(|(own, _)| own == name)?;
    Some(value)
}

fn index<'a>(value: &'a Value, saved: &mut FxHashMap<u32, &'a ObjectValue>) {
    match value {
        Value::Array { items, .. } => {
            for item in items {
                index(item, saved);
            }
        }
        Value::Dictionary { entries, .. } => {
            for (key, value) in entries {
                index(key, saved);
                index(value, saved);
            }
        }
        Value::Object(object) => {
            saved.insert(object.number, object);
            for (_, value) in &object.properties {
                index(value, saved);
            }
        }
        _ => {}
    }
}
