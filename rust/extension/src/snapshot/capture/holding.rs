//! Copying one value in depth, and finding the objects that it owns.

use engine::Link;
use godot::global::is_same;
use godot::prelude::*;

use super::Capture;
use crate::snapshot::values::{self, CapturedValue, Collection};
use crate::snapshot::{Layout, Role, wires};

/// Collections nested deeper than this are only pointed at.
const DEPTH: usize = 64;

/// Where a value was found.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub part: usize,
    pub label: &'a dyn Fn() -> String,
    /// A path names it, which makes it the actor's own even if an autoload holds it too.
    pub named: bool,
}

impl Capture<'_> {
    pub(super) fn hold(&mut self, value: Variant, place: Place) -> CapturedValue {
        match value.get_type() {
            VariantType::NIL => CapturedValue::Nil,
            VariantType::OBJECT => self.hold_object(value, place),
            VariantType::ARRAY | VariantType::DICTIONARY => self.hold_collection(value, place),
            VariantType::CALLABLE => match value.try_to::<Callable>() {
                Ok(callable) if callable.is_custom() => {
                    CapturedValue::Lambda(Box::new(wires::Lambda::of(&callable)))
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

    fn hold_object(&mut self, value: Variant, place: Place) -> CapturedValue {
        let Some(id) = value
            .object_id_unchecked()
            .filter(|id| id.lookup_validity())
        else {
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
            CapturedValue::Part(self.add_part(
                id,
                Layout::of(&object),
                place.part,
                step,
                Role::Object(value),
            ))
        } else {
            CapturedValue::Value(value)
        }
    }

    fn hold_collection(&mut self, handle: Variant, place: Place) -> CapturedValue {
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
            // An object's address must be the same in the next run, which its text is not.
            let label = || match at
                .checked_sub(1)
                .filter(|_| is_dictionary && at % 2 == 1)
                .map(|key| &values[key])
            {
                Some(key) if key.get_type() != VariantType::OBJECT => {
                    format!("{}#{key}", (place.label)())
                }
                _ => format!("{}#{at}", (place.label)()),
            };
            items.push(self.hold(
                value.clone(),
                Place {
                    label: &label,
                    ..place
                },
            ));
        }
        self.open.pop();
        CapturedValue::Collection(Box::new(Collection { handle, items }))
    }
}
