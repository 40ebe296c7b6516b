//! Turns a `Variant` into a [`Value`].

use std::collections::VecDeque;

use engine::ffi::{self, is_same};
use engine::quirks::{DataId, counted_items};
use godot::classes::ClassDb;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::save::MAX_VALUE_DEPTH;
use wsrf_core::world::{ObjectValue, ScriptRef, Value};

use super::types::Element;
use super::{References, assets, objects, plain};

/// This property of an outermost object lists the data that is too far below it to nest.
pub const FAR: &str = "@far";
/// A collection that needs a number is written as an object, with its contents in this property.
pub const ITEMS: &str = "@items";
/// This property says where else the data is held, and can be found again.
pub const HOME: &str = "@home";

/// Encodes the values of one record, so that a collection or an object met twice is written once.
pub struct Encoder<'a> {
    references: &'a dyn References,
    numbers: FxHashMap<DataId, u32>,
    numbered: Vec<Numbered>,
    depth: usize,
    /// This data is written when the outermost value ends.
    far: VecDeque<u32>,
    /// Whether the present value is inside an entry of a table, and is found with that.
    in_entry: bool,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Numbered,
    /// Each collection is written where it is met.
    Nested,
    TooDeep,
}

struct Numbered {
    data: Variant,
    script: Option<ScriptRef>,
    home: Option<Value>,
    /// Whether it has only been met inside an entry of a table.
    in_entry: bool,
    is_repeated: bool,
    /// Whether it is a collection that stands where the baseline has it, which needs no saying.
    is_at_home: bool,
}

impl<'a> Encoder<'a> {
    pub fn new(references: &'a dyn References) -> Self {
        Self {
            references,
            numbers: FxHashMap::default(),
            numbered: Vec::new(),
            depth: 0,
            far: VecDeque::new(),
            in_entry: false,
            form: Form::Numbered,
        }
    }

    /// Encodes plain data, in which no collection gets a number. Returns `None` also for a value that
    /// holds itself, or is nested too deeply for a file.
    pub fn nested(references: &'a dyn References, value: &Variant) -> Option<Value> {
        let mut encoder = Self {
            form: Form::Nested,
            ..Self::new(references)
        };
        encoder
            .value(value)
            .filter(|_| encoder.form == Form::Nested)
    }

    /// Returns `None` for what can't be stored. Inside a collection that becomes null, so that the
    /// other items keep their places. This runs the getters of the objects that it copies.
    ///
    /// Once all values are encoded, give each to [`Self::finish`].
    pub fn encode(&mut self, value: &Variant) -> Option<Value> {
        let encoded = self.value(value)?;
        if self.far.is_empty() {
            return Some(encoded);
        }
        let mut outermost = match encoded {
            Value::Object(object) => object,
            contents => {
                let number = self.add(value, None)?;
                self.numbered[number as usize].is_repeated = true;
                Box::new(as_object(value, number, Some(contents)))
            }
        };
        let mut items = Vec::new();
        self.depth = 2;
        while let Some(number) = self.far.pop_front() {
            items.push(Value::Object(self.copy(number)));
        }
        self.depth = 0;
        let far = Value::Array {
            element: None,
            items,
        };
        outermost.properties.push((FAR.to_owned(), far));
        Some(Value::Object(outermost))
    }

    /// Notes that a collection which was just encoded stands where the baseline has it.
    pub fn note_at_home(&mut self, collection: &Variant) {
        if let Some(number) = DataId::of(collection).and_then(|id| self.numbers.get(&id)) {
            self.numbered[*number as usize].is_at_home = true;
        }
    }

    /// Lists the script objects that were copied, but for those inside an entry of a table.
    pub fn script_objects(&self) -> Vec<InstanceId> {
        let scripted = self
            .numbered
            .iter()
            .filter(|it| it.script.is_some() && !it.in_entry);
        scripted
            .filter_map(|it| it.data.object_id_unchecked())
            .collect()
    }

    /// Adds the homes, and gives each collection that turned out to need no number its plain form.
    pub fn finish(&self, value: &mut Value) {
        match value {
            Value::Array { items, .. } => {
                for item in items {
                    self.finish(item);
                }
            }
            Value::Dictionary { entries, .. } => {
                for (key, value) in entries {
                    self.finish(key);
                    self.finish(value);
                }
            }
            Value::Object(object) => {
                for (_, value) in &mut object.properties {
                    self.finish(value);
                }
                let known = &self.numbered[object.number as usize];
                let is_plain = !known.is_repeated && (known.home.is_none() || known.is_at_home);
                match &mut object.properties[..] {
                    [(name, contents)] if is_plain && name == ITEMS => {
                        *value = std::mem::replace(contents, Value::Nil);
                    }
                    _ => {
                        let home = known.home.clone().map(|home| (HOME.to_owned(), home));
                        object.properties.extend(home);
                    }
                }
            }
            _ => {}
        }
    }

    fn value(&mut self, value: &Variant) -> Option<Value> {
        match value.get_type() {
            VariantType::NIL | VariantType::OBJECT => match value.object_id_unchecked() {
                Some(id) => self.object(id, value),
                None => Some(Value::Nil),
            },
            VariantType::ARRAY | VariantType::DICTIONARY => self.collection(value),
            _ => plain::encode(value),
        }
    }

    fn is_far(&self) -> bool {
        self.depth >= MAX_VALUE_DEPTH / 2
    }

    fn collection(&mut self, value: &Variant) -> Option<Value> {
        match self.form {
            Form::Numbered => {}
            Form::Nested if self.depth < MAX_VALUE_DEPTH => return self.contents(value),
            _ => {
                self.form = Form::TooDeep;
                return None;
            }
        }
        if let Some(again) = self.again(value) {
            return Some(again);
        }
        let has_other_holders = self.references.has_other_holders(value);
        if !has_other_holders && !self.is_far() {
            return self.contents(value);
        }
        let can_be_stored = Element::of(value).iter().all(Element::can_be_stored);
        can_be_stored.then(|| self.with_number(value, None, has_other_holders))?
    }

    fn contents(&mut self, collection: &Variant) -> Option<Value> {
        self.depth += 1;
        let encoded = match collection.get_type() {
            VariantType::ARRAY => self.array(collection),
            _ => self.dictionary(collection),
        };
        self.depth -= 1;
        encoded
    }

    fn array(&mut self, value: &Variant) -> Option<Value> {
        let element = Some(Element::of_array(value)).filter(Element::can_be_stored)?;
        let items = counted_items(value);
        let items = items.iter().filter_map(|item| self.item(item, &element));
        Some(Value::Array {
            items: items.collect(),
            element: element.to_saved(),
        })
    }

    fn dictionary(&mut self, value: &Variant) -> Option<Value> {
        let [keys, values] = Element::of_dictionary(value);
        if !keys.can_be_stored() || !values.can_be_stored() {
            return None;
        }
        let dictionary = value.try_to::<AnyDictionary>().ok()?;
        let entries: Vec<_> = dictionary.iter_shared().collect();
        let mut encoded = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            // An entry whose key was freed is left out.
            let key = self
                .value(&key)
                .filter(|encoded| *encoded != Value::Nil || key.is_nil());
            encoded.extend(key.and_then(|key| Some((key, self.item(&value, &values)?))));
        }
        Some(Value::Dictionary {
            key: keys.to_saved(),
            value: values.to_saved(),
            entries: encoded,
        })
    }

    fn item(&mut self, item: &Variant, element: &Element) -> Option<Value> {
        self.value(item)
            .or_else(|| element.allows_null().then_some(Value::Nil))
    }

    fn object(&mut self, id: InstanceId, value: &Variant) -> Option<Value> {
        if let Some(reference) = self.references.name(id).or_else(|| self.again(value)) {
            return Some(reference);
        }
        if !id.lookup_validity() {
            return Some(Value::Nil);
        }
        let has_other_holders = self.references.has_other_holders(value);
        let object = ffi::object(id)?;
        let class = object.get_class().to_string();
        if let Ok(resource) = object.clone().try_cast::<Resource>()
            && !(resource.is_local_to_scene() && objects::is_copied(&class))
            && let Some(file) = assets::name_asset(&resource)
        {
            self.references.note_asset(&resource);
            return Some(Value::Asset(Box::new(file)));
        }
        if !objects::is_copied(&class) {
            return None;
        }
        let script = match assets::script_of(&object) {
            Some(script) => Some(assets::name_script(&script)?),
            None => None,
        };
        self.with_number(value, script, has_other_holders)
    }

    fn again(&mut self, data: &Variant) -> Option<Value> {
        let number = *self.numbers.get(&DataId::of(data)?)?;
        let known = &mut self.numbered[number as usize];
        known.is_repeated = true;
        if known.in_entry && !self.in_entry {
            (known.in_entry, known.home) = (false, self.references.home_of(data));
        }
        Some(Value::Again(number))
    }

    fn add(&mut self, data: &Variant, script: Option<ScriptRef>) -> Option<u32> {
        let number = u32::try_from(self.numbered.len()).ok()?;
        self.numbers.entry(DataId::of(data)?).or_insert(number);
        self.numbered.push(Numbered {
            data: data.clone(),
            script,
            home: None,
            in_entry: self.in_entry,
            is_repeated: false,
            is_at_home: false,
        });
        Some(number)
    }

    /// A chain may be any length, so its far links are listed instead of nested.
    fn with_number(
        &mut self,
        data: &Variant,
        script: Option<ScriptRef>,
        has_other_holders: bool,
    ) -> Option<Value> {
        let (number, is_far) = (self.add(data, script)?, self.is_far());
        let known = &mut self.numbered[number as usize];
        if has_other_holders && !self.in_entry {
            known.home = self.references.home_of(data);
        }
        if is_far {
            known.is_repeated = true;
            self.far.push_back(number);
            return Some(Value::Again(number));
        }
        Some(Value::Object(self.copy(number)))
    }

    fn copy(&mut self, number: u32) -> Box<ObjectValue> {
        let known = &self.numbered[number as usize];
        let (data, script) = (known.data.clone(), known.script.clone());
        let is_entry = known
            .home
            .as_ref()
            .is_some_and(|it| !matches!(it, Value::Part(_)));
        let was_in_entry = std::mem::replace(&mut self.in_entry, known.in_entry || is_entry);
        self.depth += 1;
        let copy = match data.object_id_unchecked().and_then(ffi::object) {
            Some(object) => ObjectValue {
                number,
                class: object.get_class().to_string(),
                properties: self.properties(&object, script.is_some()),
                script,
            },
            None => as_object(&data, number, self.contents(&data)),
        };
        self.depth -= 1;
        self.in_entry = was_in_entry;
        Box::new(copy)
    }

    fn properties(&mut self, object: &Gd<Object>, has_script: bool) -> Vec<(String, Value)> {
        let class = object.get_class().to_string();
        // Default values are left out, since a game changes few of a material's hundred properties.
        let has_defaults = !has_script && object.is_class("Resource");
        let is_default = |name: &str, value: &Variant| {
            let default = || ClassDb::singleton().class_get_property_default_value(&class, name);
            has_defaults && is_same(value, &default())
        };
        let mut properties = Vec::new();
        for engine::Property { name, .. } in objects::properties(object) {
            // A getter may free an object that is not reference-counted.
            if !object.is_instance_valid() {
                break;
            }
            let value = object.get(&name);
            if !is_default(&name, &value) {
                properties.extend(self.value(&value).map(|value| (name, value)));
            }
        }
        properties
    }
}

fn as_object(collection: &Variant, number: u32, contents: Option<Value>) -> ObjectValue {
    let is_array = collection.get_type() == VariantType::ARRAY;
    ObjectValue {
        number,
        class: if is_array { "Array" } else { "Dictionary" }.to_owned(),
        script: None,
        properties: Vec::from_iter(contents.map(|it| (ITEMS.to_owned(), it))),
    }
}
