//! Copying one value in depth, and finding the objects that it owns.

use std::rc::Rc;

use engine::Link;
use engine::quirks::DataId;
use godot::prelude::*;

use super::{Capture, Reach};
use crate::snapshot::connections::Lambda;
use crate::snapshot::ownership::{self, Held};
use crate::snapshot::parts::hash_of;
use crate::snapshot::values::{self, CapturedValue, Collection, SharedData, Spot};
use crate::snapshot::{Layout, Role};

/// Deeper inside collections than this, the way to a value is shortened to its hash.
const SPELLED_OUT: usize = 64;

/// Where a value was found.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub part: usize,
    pub label: &'a dyn Fn() -> String,
    /// Whether the game has asked for the value. It is then the actor's, whoever else holds it.
    pub named: bool,
    pub may_be_copy: bool,
    pub is_engines: bool,
}

/// A collection whose items are being copied.
struct Open {
    index: usize,
    label: String,
    is_dictionary: bool,
    rest: std::vec::IntoIter<Variant>,
    copied: Vec<CapturedValue>,
}

impl Capture<'_> {
    pub(super) fn copy_value(&mut self, value: Variant, place: Place) -> CapturedValue {
        let (captured, mut inner) = self.copy_shallow(value, place);
        let mut around: Vec<Open> = Vec::new();
        while let Some(mut open) = inner.take().or_else(|| around.pop()) {
            while inner.is_none()
                && let Some(value) = open.rest.next()
            {
                let label = || {
                    let label = format!("{}#{}", open.label, self.step_of(&open));
                    match around.len() {
                        ..SPELLED_OUT => label,
                        _ => format!("{}#@{:x}", (place.label)(), hash_of(&label)),
                    }
                };
                let label = values::is_data(&value).then(label).unwrap_or_default();
                let place = Place {
                    label: &|| label.clone(),
                    is_engines: false,
                    ..place
                };
                let (item, opened) = self.copy_shallow(value, place);
                open.copied.push(item);
                inner = opened;
            }
            match inner {
                Some(_) => around.push(open),
                None => self.snapshot.parts.collections[open.index].items = open.copied.into(),
            }
        }
        captured
    }

    /// Names the next item. An address must be the same in the next run, so the value under an
    /// object as key is named by its index.
    fn step_of(&self, open: &Open) -> String {
        let at = open.copied.len();
        let key = open
            .copied
            .last()
            .filter(|_| open.is_dictionary && at % 2 == 1);
        let key = key.map(|key| key.reference(&self.snapshot.parts));
        key.filter(|key| key.get_type() != VariantType::OBJECT)
            .map_or_else(|| at.to_string(), |key| key.to_string())
    }

    /// A collection that is met for the first time is given back, to have its items copied.
    fn copy_shallow(&mut self, value: Variant, place: Place) -> (CapturedValue, Option<Open>) {
        let captured = match value.get_type() {
            VariantType::NIL => CapturedValue::Nil,
            VariantType::OBJECT => self.copy_object(value, place),
            VariantType::ARRAY | VariantType::DICTIONARY => {
                return self.copy_collection(value, place);
            }
            VariantType::CALLABLE => match value.try_to::<Callable>() {
                Ok(callable) if callable.is_custom() => {
                    CapturedValue::Lambda(Box::new(Lambda::of(&callable)))
                }
                _ => CapturedValue::Value(value),
            },
            _ if values::is_packed(&value) => CapturedValue::Packed(values::own_copy(value)),
            _ => CapturedValue::Value(value),
        };
        (captured, None)
    }

    /// Gives a reference to the data if it is known not to be the actor's.
    fn as_shared(&self, held: &Held, place: Place) -> Option<CapturedValue> {
        let actor = self.snapshot.parts[0].id;
        let is_known = held.is_known_as_shared(actor);
        // Blueprints are taken with no search, so that each would copy a table that all are given.
        let is_anothers = || {
            matches!(self.reach, Reach::Blueprint)
                && held.is_known()
                && held.holders() > 1
                && !held.is_owned_by(actor)
        };
        if place.named
            || place.is_engines
            || !(is_known || self.others.contains(&held.id) || is_anothers())
        {
            return None;
        }
        if is_known {
            held.note_pointed_at_by(actor);
        }
        Some(CapturedValue::Shared(Rc::new(SharedData {
            held: held.clone(),
            spot: spot(place.part, &(place.label)()),
            was_given: ownership::was_given(actor, held),
        })))
    }

    fn copy_object(&mut self, value: Variant, place: Place) -> CapturedValue {
        let id = value.object_id_unchecked();
        let Some(id) = id.filter(|id| id.lookup_validity()) else {
            return CapturedValue::Nil;
        };
        if let Some(index) = self.met.get(&DataId::Object(id)) {
            self.placings[*index].is_named |= place.named && !self.snapshot.parts[*index].is_node();
            return CapturedValue::Part(*index);
        }
        if !id.is_ref_counted() && engine::node(id).is_some() {
            return CapturedValue::Node(Link::to(id));
        }
        let Some(layout) = self.shared.ownable(id).map(|object| Layout::of(&object)) else {
            return CapturedValue::Value(value);
        };
        let Some(held) = Held::of(value) else {
            return CapturedValue::Nil;
        };
        let place = Place {
            is_engines: false,
            ..place
        };
        self.as_shared(&held, place).unwrap_or_else(|| {
            let step = StringName::from(&(place.label)());
            let index = self.add_part(id, layout, place.part, step, Role::Object(held));
            self.placings[index].is_named = place.named;
            CapturedValue::Part(index)
        })
    }

    fn copy_collection(&mut self, value: Variant, place: Place) -> (CapturedValue, Option<Open>) {
        let Some(held) = Held::of(value) else {
            return (CapturedValue::Nil, None);
        };
        if let Some(index) = self.met.get(&held.id) {
            let collection = &mut self.snapshot.parts.collections[*index];
            collection.may_be_copy &= place.may_be_copy;
            collection.is_repeated = true;
            collection.is_named |= place.named;
            return (CapturedValue::Collection(*index), None);
        }
        if let Some(shared) = self.as_shared(&held, place) {
            return (shared, None);
        }
        let (index, label) = (self.snapshot.parts.collections.len(), (place.label)());
        let items = values::items(&held.value);
        let is_dictionary = held.value.get_type() == VariantType::DICTIONARY;
        self.met.insert(held.id, index);
        self.snapshot.parts.collections.push(Collection {
            held,
            items: Box::default(),
            spot: spot(place.part, &label),
            may_be_copy: place.may_be_copy,
            is_engines: place.is_engines,
            is_repeated: false,
            is_kept: false,
            is_named: place.named,
        });
        let open = Open {
            index,
            label,
            is_dictionary,
            copied: Vec::with_capacity(items.len()),
            rest: items.into_iter(),
        };
        (CapturedValue::Collection(index), Some(open))
    }
}

fn spot(part: usize, label: &str) -> Spot {
    Spot {
        part,
        label: hash_of(label),
    }
}
