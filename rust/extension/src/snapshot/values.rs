//! One captured value.

use std::iter::zip;

use engine::ffi::is_same;
use engine::{Link, ffi, name};
use godot::prelude::*;

use super::Part;
use super::connections::Lambda;

#[derive(Clone)]
pub enum CapturedValue {
    Nil,
    /// A value that can't change after the capture, or that is shared and not the actor's.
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
        let is_freed = |id: InstanceId| !id.lookup_validity();
        let is_gone = || value.is_nil() || value.object_id_unchecked().is_some_and(is_freed);
        let is = |id| value.object_id_unchecked() == Some(id) || (is_gone() && is_freed(id));
        match self {
            Self::Nil => value.is_nil(),
            Self::Value(captured) => is_same(captured, value),
            Self::Packed(captured) => equal(captured, value),
            Self::Part(part) => is(parts[*part].id),
            Self::Node(link) => is(link.id()),
            // If the lambda's object is gone, there is nothing better to write.
            Self::Lambda(it) => it.callable().is_none_or(|call| is_same_call(call, value)),
            Self::Collection(collection) => {
                collection.handle.get_type() == value.get_type() && collection.is_in(value, parts)
            }
        }
    }

    /// Gives the value to write. A collection is refilled with its captured items first.
    pub fn to_variant(&self, parts: &[Part]) -> Variant {
        match self {
            Self::Nil => Variant::nil(),
            Self::Value(value) => value.clone(),
            Self::Packed(packed) => own_copy(packed.clone()),
            Self::Part(part) => parts[*part].object().to_variant(),
            Self::Node(link) => link.value(),
            Self::Lambda(it) => it
                .callable()
                .map_or_else(|| Callable::invalid().to_variant(), Callable::to_variant),
            Self::Collection(collection) => {
                if !collection.is_in(&collection.handle, parts) {
                    let items = collection.items.iter().map(|item| item.to_variant(parts));
                    fill(&collection.handle, items.collect());
                }
                collection.handle.clone()
            }
        }
    }

    /// Gives the value to look at. The game's own collections are left as they are now.
    pub fn to_copy(&self, parts: &[Part]) -> Variant {
        let Self::Collection(collection) = self else {
            return self.to_variant(parts);
        };
        let items = collection.items.iter().map(|item| item.to_copy(parts));
        refilled(&collection.handle, items.collect())
    }

    pub fn are_same(these: &[Self], those: &[Self]) -> bool {
        these.len() == those.len() && zip(these, those).all(|(one, other)| one.is_same(other))
    }

    /// Whether another snapshot could use this very value.
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nil, Self::Nil) => true,
            (Self::Value(one), Self::Value(other)) => is_same(one, other),
            (Self::Packed(one), Self::Packed(other)) => equal(one, other),
            (Self::Part(one), Self::Part(other)) => one == other,
            (Self::Node(one), Self::Node(other)) => one == other,
            (Self::Lambda(one), Self::Lambda(other)) => one
                .callable()
                .zip(other.callable())
                .is_some_and(|(one, other)| is_same_call(one, &other.to_variant())),
            (Self::Collection(one), Self::Collection(other)) => {
                is_same(&one.handle, &other.handle) && Self::are_same(&one.items, &other.items)
            }
            _ => false,
        }
    }

    /// Whether the value was made for one node, and is of no use to a re-created one.
    pub fn is_bound(&self) -> bool {
        use VariantType as T;
        match self {
            Self::Value(value) => match value.get_type() {
                T::CALLABLE | T::SIGNAL | T::RID | T::ARRAY | T::DICTIONARY => true,
                T::OBJECT => !value
                    .try_to::<Gd<Resource>>()
                    .is_ok_and(|asset| !asset.get_path().is_empty()),
                _ => false,
            },
            Self::Lambda(_) => true,
            Self::Collection(collection) => collection.items.iter().any(Self::is_bound),
            _ => false,
        }
    }
}

impl Collection {
    fn is_in(&self, value: &Variant, parts: &[Part]) -> bool {
        let items = items(value);
        let is_match = |(captured, item): (&CapturedValue, _)| captured.matches(item, parts);
        items.len() == self.items.len() && zip(&self.items, &items).all(is_match)
    }
}

/// Compares the bound arguments too, of which the engine compares only the number.
fn is_same_call(captured: &Callable, other: &Variant) -> bool {
    let bound = |callable: &Variant| items(&callable.call("get_bound_arguments", &[]));
    let captured = captured.to_variant();
    is_same(&captured, other)
        && zip(&bound(&captured), &bound(other)).all(|(one, other)| is_same(one, other))
}

/// Whether two values are equal and of one type. Two nulls are, whatever type they once had.
pub fn equal(one: &Variant, other: &Variant) -> bool {
    one.get_type() == other.get_type() && (one.is_nil() || is_same(one, other) || one == other)
}

pub fn is_packed(value: &Variant) -> bool {
    value.get_type().ord() >= VariantType::PACKED_BYTE_ARRAY.ord()
}

/// Copies a packed array, which inside a `Variant` is shared by all who hold it.
pub fn own_copy(value: Variant) -> Variant {
    if is_packed(&value) {
        value.call(&name!("duplicate"), &[])
    } else {
        value
    }
}

pub fn is_collection(value: &Variant) -> bool {
    [VariantType::ARRAY, VariantType::DICTIONARY].contains(&value.get_type())
}

/// Lists an array's items, or a dictionary's keys and values in turn.
pub fn items(collection: &Variant) -> Vec<Variant> {
    match collection.get_type() {
        VariantType::ARRAY => ffi::items(collection).collect(),
        VariantType::DICTIONARY => collection
            .try_to::<AnyDictionary>()
            .iter()
            .flat_map(AnyDictionary::iter_shared)
            .flat_map(<[Variant; 2]>::from)
            .collect(),
        _ => Vec::new(),
    }
}

/// Lists the names in one of the engine's lists of properties, methods, signals or uniforms.
pub fn names_in(list: &Array<VarDictionary>) -> impl Iterator<Item = String> {
    list.iter_shared()
        .map(|entry| entry.get_or_nil("name").to_string())
}

/// Replaces a collection's contents with a list in the form that [`items`] gives.
pub fn fill(collection: &Variant, items: Vec<Variant>) {
    if collection.call("is_read_only", &[]).booleanize() {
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

/// Makes a new collection of the same type as `like`.
pub fn refilled(like: &Variant, items: Vec<Variant>) -> Variant {
    let copy = like.call("duplicate", &[]);
    fill(&copy, items);
    copy
}
