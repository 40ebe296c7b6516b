//! One captured value.

use engine::{Link, ffi, name};
use godot::global::is_same;
use godot::prelude::*;

use super::Part;
use super::wires::Lambda;

#[derive(Clone)]
pub enum CapturedValue {
    Nil,
    /// What can't change behind the baseline's back, or is shared and not the actor's to change.
    Value(Variant),
    /// A private copy of a packed array.
    Packed(Variant),
    /// A node or object of the same snapshot, by index.
    Part(usize),
    /// A node outside the actor.
    Node(Link),
    Lambda(Box<Lambda>),
    Collection(Box<Collection>),
}

/// An array or dictionary. It is refilled and not replaced, so that its other holders follow.
#[derive(Clone)]
pub struct Collection {
    pub handle: Variant,
    pub items: Vec<CapturedValue>,
}

impl CapturedValue {
    pub fn matches(&self, value: &Variant, parts: &[Part]) -> bool {
        let is_gone = || {
            value.is_nil()
                || value
                    .object_id_unchecked()
                    .is_some_and(|id| !id.lookup_validity())
        };
        let is = |id: InstanceId| {
            value.object_id_unchecked() == Some(id) || (is_gone() && !id.lookup_validity())
        };
        match self {
            CapturedValue::Nil => value.is_nil(),
            CapturedValue::Value(held) => is_same(held, value),
            CapturedValue::Packed(held) => equal(held, value),
            CapturedValue::Part(part) => is(parts[*part].id),
            CapturedValue::Node(link) => is(link.id()),
            // Where its object is gone, there is nothing better to write.
            CapturedValue::Lambda(lambda) => lambda
                .callable()
                .is_none_or(|held| is_same_call(held, value)),
            CapturedValue::Collection(collection) => {
                collection.handle.get_type() == value.get_type() && collection.is_in(value, parts)
            }
        }
    }

    /// The value to write.
    pub fn to_variant(&self, parts: &[Part]) -> Variant {
        match self {
            CapturedValue::Nil => Variant::nil(),
            CapturedValue::Value(value) => value.clone(),
            CapturedValue::Packed(packed) => own_copy(packed.clone()),
            CapturedValue::Part(part) => parts[*part].object().to_variant(),
            CapturedValue::Node(link) => link.value(),
            CapturedValue::Lambda(lambda) => (lambda.callable().cloned())
                .unwrap_or_else(Callable::invalid)
                .to_variant(),
            CapturedValue::Collection(collection) => {
                if !collection.is_in(&collection.handle, parts) {
                    fill(
                        &collection.handle,
                        collection
                            .items
                            .iter()
                            .map(|item| item.to_variant(parts))
                            .collect(),
                    );
                }
                collection.handle.clone()
            }
        }
    }

    pub fn are_same(these: &[CapturedValue], those: &[CapturedValue]) -> bool {
        these.len() == those.len()
            && these
                .iter()
                .zip(those)
                .all(|(one, other)| one.is_same(other))
    }

    /// Whether another snapshot could use this very value.
    fn is_same(&self, other: &CapturedValue) -> bool {
        match (self, other) {
            (CapturedValue::Nil, CapturedValue::Nil) => true,
            (CapturedValue::Value(one), CapturedValue::Value(other)) => is_same(one, other),
            (CapturedValue::Packed(one), CapturedValue::Packed(other)) => equal(one, other),
            (CapturedValue::Part(one), CapturedValue::Part(other)) => one == other,
            (CapturedValue::Node(one), CapturedValue::Node(other)) => one == other,
            (CapturedValue::Lambda(one), CapturedValue::Lambda(other)) => {
                (one.callable().zip(other.callable()))
                    .is_some_and(|(one, other)| is_same_call(one, &other.to_variant()))
            }
            (CapturedValue::Collection(one), CapturedValue::Collection(other)) => {
                is_same(&one.handle, &other.handle)
                    && CapturedValue::are_same(&one.items, &other.items)
            }
            _ => false,
        }
    }

    /// Whether the value was made for one node, and is no good to its successor.
    pub fn is_bound(&self) -> bool {
        use VariantType as T;
        match self {
            CapturedValue::Value(value) => match value.get_type() {
                T::CALLABLE | T::SIGNAL | T::RID | T::ARRAY | T::DICTIONARY => true,
                T::OBJECT => !value
                    .try_to::<Gd<Resource>>()
                    .is_ok_and(|asset| !asset.get_path().is_empty()),
                _ => false,
            },
            CapturedValue::Lambda(_) => true,
            CapturedValue::Collection(collection) => {
                collection.items.iter().any(CapturedValue::is_bound)
            }
            _ => false,
        }
    }
}

impl Collection {
    fn is_in(&self, value: &Variant, parts: &[Part]) -> bool {
        let items = items(value);
        items.len() == self.items.len()
            && self
                .items
                .iter()
                .zip(&items)
                .all(|(held, item)| held.matches(item, parts))
    }
}

/// The engine compares only how many arguments are bound.
fn is_same_call(held: &Callable, other: &Variant) -> bool {
    let bound = |callable: &Variant| items(&callable.call("get_bound_arguments", &[]));
    let held = held.to_variant();
    is_same(&held, other)
        && (bound(&held).iter().zip(&bound(other))).all(|(one, other)| is_same(one, other))
}

/// Equal, and of one type. Two nulls are, whatever type they once had.
pub fn equal(one: &Variant, other: &Variant) -> bool {
    one.get_type() == other.get_type() && (one.is_nil() || is_same(one, other) || one == other)
}

pub fn is_packed(value: &Variant) -> bool {
    value.get_type().ord() >= VariantType::PACKED_BYTE_ARRAY.ord()
}

/// Inside a `Variant`, a packed array is shared by all who hold it.
pub fn own_copy(value: Variant) -> Variant {
    if is_packed(&value) {
        value.call(&name!("duplicate"), &[])
    } else {
        value
    }
}

pub fn is_collection(value: &Variant) -> bool {
    matches!(
        value.get_type(),
        VariantType::ARRAY | VariantType::DICTIONARY
    )
}

/// An array's items, or a dictionary's keys and values in turn.
pub fn items(collection: &Variant) -> Vec<Variant> {
    match collection.get_type() {
        VariantType::ARRAY => ffi::items(collection).collect(),
        VariantType::DICTIONARY => (collection.try_to::<AnyDictionary>().iter())
            .flat_map(AnyDictionary::iter_shared)
            .flat_map(<[Variant; 2]>::from)
            .collect(),
        _ => Vec::new(),
    }
}

pub fn is_read_only(collection: &Variant) -> bool {
    collection.call("is_read_only", &[]).booleanize()
}

/// The reverse of [`items`].
pub fn fill(collection: &Variant, items: Vec<Variant>) {
    if is_read_only(collection) {
        return;
    }
    collection.call("clear", &[]);
    let (method, width) = match collection.get_type() {
        VariantType::ARRAY => ("append", 1),
        _ => ("set", 2),
    };
    let method = StringName::from(method);
    for item in items.chunks_exact(width) {
        collection.call(&method, item);
    }
}

/// A new collection of the same type as `like`.
pub fn refilled(like: &Variant, items: Vec<Variant>) -> Variant {
    let copy = like.call("duplicate", &[]);
    fill(&copy, items);
    copy
}
