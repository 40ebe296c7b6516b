//! Turns a `Variant` into a [`Value`].

use std::collections::VecDeque;

use engine::ffi::is_same;
use godot::classes::ClassDb;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::save::MAX_VALUE_DEPTH;
use wsrf_core::world::{ObjectValue, ScriptRef, Value};

use super::types::Element;
use super::{References, assets, objects, plain, state};

/// This property of an outermost object lists the objects that are too far below it to nest.
pub const FAR_OBJECTS: &str = "@far";

/// Encodes the values of one record, so that an object met twice is written once.
pub struct Encoder<'a> {
    references: &'a dyn References,
    numbers: FxHashMap<InstanceId, u32>,
    depth: usize,
    /// These objects are written when the outermost one ends. It is `None` outside any object.
    far: Option<VecDeque<Numbered>>,
    /// These are the collections around the present value, up to the nearest object.
    open: Vec<Variant>,
    /// These collections had a part cut off. Each is written only once, or a web of them would never end.
    incomplete: Vec<Variant>,
    cuts: usize,
}

/// This object has its number, and is yet to be written.
struct Numbered {
    object: Gd<Object>,
    number: u32,
    script: Option<ScriptRef>,
}

impl<'a> Encoder<'a> {
    pub fn new(references: &'a dyn References) -> Self {
        Self {
            references,
            numbers: FxHashMap::default(),
            depth: 0,
            far: None,
            open: Vec::new(),
            incomplete: Vec::new(),
            cuts: 0,
        }
    }

    /// Returns `None` for what can't be stored. Inside a collection that becomes null, so that the
    /// other items keep their places. This runs the getters of the objects that it copies.
    pub fn encode(&mut self, value: &Variant) -> Option<Value> {
        let encoded = self.value(value);
        self.incomplete.clear();
        if std::mem::take(&mut self.cuts) > 0 {
            warn_of_cut();
        }
        encoded
    }

    fn value(&mut self, value: &Variant) -> Option<Value> {
        match value.get_type() {
            VariantType::NIL | VariantType::OBJECT => match value.object_id_unchecked() {
                Some(id) => self.object(id),
                None => Some(Value::Nil),
            },
            VariantType::ARRAY => self.collection(value, Self::array),
            VariantType::DICTIONARY => self.collection(value, Self::dictionary),
            _ => plain::encode(value),
        }
    }

    fn cut(&mut self) -> Option<Value> {
        self.cuts += 1;
        None
    }

    fn collection(
        &mut self,
        value: &Variant,
        encode: fn(&mut Self, &Variant) -> Option<Value>,
    ) -> Option<Value> {
        let mut barred = self.open.iter().chain(&self.incomplete);
        if self.depth >= MAX_VALUE_DEPTH || barred.any(|other| is_same(value, other)) {
            return self.cut();
        }
        let cuts = self.cuts;
        self.open.push(value.clone());
        self.depth += 1;
        let encoded = encode(self, value);
        self.depth -= 1;
        self.open.pop();
        if self.cuts > cuts {
            self.incomplete.push(value.clone());
        }
        encoded
    }

    fn array(&mut self, value: &Variant) -> Option<Value> {
        let element = Some(Element::of_array(value)).filter(Element::can_be_stored)?;
        let items = value.try_to::<AnyArray>().ok()?.duplicate_shallow();
        let items = items
            .iter_shared()
            .filter_map(|item| self.item(&item, &element));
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

    fn object(&mut self, id: InstanceId) -> Option<Value> {
        if let Some(reference) = self.references.name(id) {
            return Some(reference);
        }
        if let Some(number) = self.numbers.get(&id) {
            return Some(Value::Again(*number));
        }
        let Ok(object) = Gd::<Object>::try_from_instance_id(id) else {
            return Some(Value::Nil);
        };
        let class = object.get_class().to_string();
        if let Ok(resource) = object.clone().try_cast::<Resource>()
            && !(resource.is_local_to_scene() && objects::is_copied(&class))
            && let Some(file) = assets::name_asset(&resource)
        {
            return Some(Value::Asset(Box::new(file)));
        }
        if !objects::is_copied(&class) {
            return None;
        }
        let script = match assets::script_of(&object) {
            Some(script) => Some(assets::name_script(&script)?),
            None => None,
        };
        // An outermost object needs room for its list of far objects, which lie two levels down.
        if self.far.is_none() && self.depth + 3 > MAX_VALUE_DEPTH {
            return self.cut();
        }
        let number = u32::try_from(self.numbers.len()).ok()?;
        self.numbers.insert(id, number);
        let copy = Numbered {
            object,
            number,
            script,
        };
        Some(match &mut self.far {
            None => self.outermost(copy),
            Some(far) if self.depth >= MAX_VALUE_DEPTH / 2 => {
                far.push_back(copy);
                Value::Again(number)
            }
            Some(_) => Value::Object(self.copy(copy)),
        })
    }

    /// A chain of objects may be any length, so its far links are listed instead of nested.
    fn outermost(&mut self, copy: Numbered) -> Value {
        self.far = Some(VecDeque::new());
        let mut object = self.copy(copy);
        let mut items = Vec::new();
        self.depth += 2;
        while let Some(copy) = self.far.as_mut().and_then(VecDeque::pop_front) {
            items.push(Value::Object(self.copy(copy)));
        }
        self.depth -= 2;
        self.far = None;
        if !items.is_empty() {
            let element = None;
            let far = (FAR_OBJECTS.to_owned(), Value::Array { element, items });
            object.properties.push(far);
        }
        Value::Object(object)
    }

    fn copy(&mut self, copy: Numbered) -> Box<ObjectValue> {
        let class = copy.object.get_class().to_string();
        // Default values are left out, since a game changes few of a material's hundred properties.
        let has_defaults = copy.script.is_none() && copy.object.is_class("Resource");
        let is_default = |name: &str, value: &Variant| {
            let classes = ClassDb::singleton();
            has_defaults
                && is_same(
                    value,
                    &classes.class_get_property_default_value(&class, name),
                )
        };
        let open = std::mem::take(&mut self.open);
        self.depth += 1;
        let mut properties = Vec::new();
        for engine::Property { name, .. } in objects::properties(&copy.object) {
            // A getter may free an object that is not reference-counted.
            if !copy.object.is_instance_valid() {
                break;
            }
            let value = copy.object.get(&name);
            if !is_default(&name, &value) {
                properties.extend(self.value(&value).map(|value| (name, value)));
            }
        }
        self.depth -= 1;
        self.open = open;
        Box::new(ObjectValue {
            number: copy.number,
            class,
            script: copy.script,
            properties,
        })
    }
}

/// Health Check can't see what a game builds in play, so the running game warns, once.
fn warn_of_cut() {
    if !state::has_warned(|has_warned| std::mem::replace(has_warned, true)) {
        engine::warn(format!(
            "an actor has an array or dictionary that holds itself, or is nested more than \
             {MAX_VALUE_DEPTH} deep. That part is remembered as null. Link script objects instead, \
             or list the variable in `ignored_properties`."
        ));
    }
}
