//! Copying one value in depth, and finding the objects that it owns.

use engine::Link;
use engine::ffi::is_same;
use godot::prelude::*;

use super::Capture;
use crate::snapshot::connections::Lambda;
use crate::snapshot::values::{self, CapturedValue, Collection};
use crate::snapshot::{Layout, Role};

/// Collections nested deeper than this are only pointed at.
const DEPTH: usize = 64;

/// Where a value was found.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub part: usize,
    pub label: &'a dyn Fn() -> String,
    /// Whether a path names the value. It is then the actor's own, even if an autoload holds it
    /// too.
    pub named: bool,
}

impl Capture<'_> {
    pub(super) fn copy_value(&mut self, value: Variant, place: Place) -> CapturedValue {
        match value.get_type() {
            VariantType::NIL => CapturedValue::Nil,
            VariantType::OBJECT => self.copy_object(value, place),
            VariantType::ARRAY | VariantType::DICTIONARY => self.copy_collection(value, place),
            VariantType::CALLABLE => match value.try_to::<Callable>() {
                Ok(callable) if callable.is_custom() => {
                    CapturedValue::Lambda(Box::new(Lambda::of(&callable)))
                }
                _ => CapturedValue::Value(value),
            },
            _ if values::is_packed(&value) => CapturedValue::Packed(values::own_copy(value)),
            _ => CapturedValue::Value(value),
        }
    }

    fn is_shared(&self, value: &Variant, place: Place) -> bool {
        !place.named && self.shared.contains(value, self.snapshot.parts[0].id)
    }

    fn copy_object(&mut self, value: Variant, place: Place) -> CapturedValue {
        let id = value.object_id_unchecked();
        let Some(id) = id.filter(|id| id.lookup_validity()) else {
            return CapturedValue::Nil;
        };
        if let Some(index) = self.snapshot.index_of(id) {
            CapturedValue::Part(index)
        } else if !id.is_ref_counted() && engine::node(id).is_some() {
            CapturedValue::Node(Link::to(id))
        } else if let Some(object) = self.shared.ownable(id)
            && !self.is_shared(&value, place)
        {
            let step = StringName::from(&(place.label)());
            let (layout, role) = (Layout::of(&object), Role::Object(value));
            CapturedValue::Part(self.add_part(id, layout, place.part, step, role))
        } else {
            CapturedValue::Value(value)
        }
    }

    fn copy_collection(&mut self, handle: Variant, place: Place) -> CapturedValue {
        let is_open =
            self.open.len() == DEPTH || self.open.iter().any(|open| is_same(open, &handle));
        if is_open || self.is_shared(&handle, place) {
            return CapturedValue::Value(handle);
        }
        let is_dictionary = handle.get_type() == VariantType::DICTIONARY;
        let values = values::items(&handle);
        self.open.push(handle.clone());
        let mut items = Vec::with_capacity(values.len());
        for (at, value) in values.iter().enumerate() {
            // An address must be the same in the next run, so an object as key is named by its
            // index.
            let key = (is_dictionary && at % 2 == 1).then(|| &values[at - 1]);
            let label = &|| match key.filter(|key| key.get_type() != VariantType::OBJECT) {
                Some(key) => format!("{}#{key}", (place.label)()),
                None => format!("{}#{at}", (place.label)()),
            };
            items.push(self.copy_value(value.clone(), Place { label, ..place }));
        }
        self.open.pop();
        CapturedValue::Collection(Box::new(Collection { handle, items }))
    }
}
