//! One captured value.

use std::iter::zip;
use std::rc::Rc;

use engine::ffi::is_same;
use engine::quirks::{DataId, counted_items};
use engine::{Link, ffi, name};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Parts;
use super::comparison::Comparison;
use super::connections::Lambda;
use super::ownership::Held;

#[derive(Clone)]
pub enum CapturedValue {
    Nil,
    /// A value that can't change after the capture, or an object that no actor can own.
    Value(Variant),
    /// A private copy of a packed array.
    Packed(Variant),
    /// A node or object of the same snapshot, by index.
    Part(usize),
    /// A node outside the actor.
    Node(Link),
    Lambda(Box<Lambda>),
    /// An array or dictionary of the same snapshot, by index.
    Collection(usize),
    Shared(Rc<SharedData>),
}

/// An array or dictionary. It is refilled and not replaced, so that its other holders follow.
#[derive(Clone)]
pub struct Collection {
    pub held: Held,
    pub items: Box<[CapturedValue]>,
    pub spot: Spot,
    /// Whether it came from a getter, which may give a new one each time.
    pub may_be_copy: bool,
    /// Whether it is the value of an engine's property, or of live state.
    pub is_engines: bool,
    /// Whether the snapshot has it in a second place.
    pub is_repeated: bool,
    /// Whether a persistent value holds it.
    pub is_kept: bool,
    /// Whether the game has asked for it, by a path or as part of a saved autoload.
    pub is_named: bool,
}

/// A collection or an object that is not the actor's. It is only pointed at.
pub struct SharedData {
    pub held: Held,
    pub spot: Spot,
    /// Whether the actor got it only after its `_ready`.
    pub was_given: bool,
}

/// Where some data was first met: the part, and the hash of the way from there.
#[derive(Clone, Copy, PartialEq)]
pub struct Spot {
    pub part: usize,
    pub label: u64,
}

impl CapturedValue {
    /// Whether `value` is this very value. A collection's items are not looked at.
    pub fn is(&self, value: &Variant, parts: &Parts) -> bool {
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
            Self::Collection(index) => is_same(&parts.collections[*index].held.value, value),
            Self::Shared(shared) => is_same(&shared.held.value, value),
        }
    }

    /// Gives the value. A collection has the items that it has now.
    pub fn reference(&self, parts: &Parts) -> Variant {
        match self {
            Self::Nil => Variant::nil(),
            Self::Value(value) => value.clone(),
            Self::Packed(packed) => own_copy(packed.clone()),
            Self::Part(part) => parts[*part].object().to_variant(),
            Self::Node(link) => link.value(),
            Self::Lambda(it) => it
                .callable()
                .map_or_else(|| Callable::invalid().to_variant(), Callable::to_variant),
            Self::Collection(index) => parts.collections[*index].held.value.clone(),
            Self::Shared(shared) => shared.held.value.clone(),
        }
    }

    /// Gives a value that the snapshot has no copy of.
    pub fn pointed_at(&self) -> Option<&Variant> {
        match self {
            Self::Value(value) => Some(value),
            Self::Shared(shared) => Some(&shared.held.value),
            _ => None,
        }
    }

    /// Compares one value. For many, use one [`Comparison`].
    pub fn matches(&self, value: &Variant, parts: &Parts) -> bool {
        Comparison::by_contents(parts).matches(self, value)
    }

    /// Gives one value to write. For many, use one [`Comparison`].
    pub fn to_variant(&self, parts: &Parts) -> Variant {
        match self {
            Self::Collection(_) => Comparison::exact(parts).restored(self),
            _ => self.reference(parts),
        }
    }

    /// Gives the value to look at. The game's own collections are left as they are now.
    ///
    /// Where a collection comes a second time, it is the game's, since copies in a cycle would leak.
    pub fn to_copy(&self, parts: &Parts) -> Variant {
        let Self::Collection(top) = self else {
            return self.reference(parts);
        };
        let order = parts.collections_from(*top).collect::<Vec<_>>();
        let mut copies = FxHashMap::default();
        for index in order.into_iter().rev() {
            let collection = &parts.collections[index];
            let items = collection.items.iter().map(|item| match item {
                Self::Collection(inner) if copies.contains_key(inner) => {
                    Variant::clone(&copies[inner])
                }
                _ => item.reference(parts),
            });
            let copy = refilled(&collection.held.value, items.collect());
            copies.insert(index, copy);
        }
        copies.remove(top).unwrap_or_default()
    }

    pub fn are_same(these: &[Self], those: &[Self]) -> bool {
        these.len() == those.len() && zip(these, those).all(|(one, other)| one.is_same(other))
    }

    /// Whether another snapshot could use this very value.
    pub fn is_same(&self, other: &Self) -> bool {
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
            (Self::Collection(one), Self::Collection(other)) => one == other,
            (Self::Shared(one), Self::Shared(other)) => {
                (&one.held, one.spot, one.was_given) == (&other.held, other.spot, other.was_given)
            }
            _ => false,
        }
    }

    /// Whether holding the value may keep an object or a collection alive.
    pub fn may_keep_data(&self) -> bool {
        match self {
            Self::Value(value) => value.get_type().ord() >= VariantType::OBJECT.ord(),
            Self::Packed(_) | Self::Lambda(_) | Self::Shared(_) => true,
            Self::Nil | Self::Part(_) | Self::Node(_) | Self::Collection(_) => false,
        }
    }

    /// Whether the value may have been made for one node, and be of no use to a re-created one.
    /// A collection's items are not looked at.
    pub fn is_bound(&self) -> bool {
        use VariantType as T;
        match self {
            Self::Value(value) => match value.get_type() {
                T::CALLABLE | T::SIGNAL | T::RID => true,
                T::OBJECT => !value
                    .try_to::<Gd<Resource>>()
                    .is_ok_and(|asset| !asset.get_path().is_empty()),
                _ => false,
            },
            Self::Lambda(_) => true,
            _ => false,
        }
    }
}

impl Collection {
    /// Lists the collections among the items.
    pub fn inner(&self) -> impl Iterator<Item = usize> {
        self.items.iter().filter_map(|item| match item {
            CapturedValue::Collection(inner) => Some(*inner),
            _ => None,
        })
    }
}

impl Parts {
    /// Yields a collection and each one inside it, the nearest first.
    pub fn collections_from(&self, top: usize) -> impl Iterator<Item = usize> {
        let mut seen = FxHashSet::from_iter([top]);
        let mut waiting = std::collections::VecDeque::from([top]);
        std::iter::from_fn(move || {
            let index = waiting.pop_front()?;
            waiting.extend(
                self.collections[index]
                    .inner()
                    .filter(|inner| seen.insert(*inner)),
            );
            Some(index)
        })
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
///
/// The engine's own comparison doesn't end on collections that link to each other.
pub fn equal(one: &Variant, other: &Variant) -> bool {
    let mut waiting = Vec::new();
    let mut paired = FxHashMap::default();
    let mut compare = |one: &Variant, other: &Variant, waiting: &mut Vec<_>| match one.get_type() {
        kind if kind != other.get_type() => false,
        _ if one.is_nil() || is_same(one, other) => true,
        _ if is_collection(one) => {
            let partner = paired.entry(DataId::of(one)).or_insert_with(|| {
                waiting.push((items(one), items(other)));
                DataId::of(other)
            });
            *partner == DataId::of(other) || items(one).is_empty() && items(other).is_empty()
        }
        _ => one == other,
    };
    let mut is_equal = compare(one, other, &mut waiting);
    while is_equal && let Some((these, those)) = waiting.pop() {
        is_equal = these.len() == those.len()
            && zip(&these, &those).all(|(one, other)| compare(one, other, &mut waiting));
    }
    is_equal
}

/// Copies a collection with all those inside it. One that comes twice is copied once.
pub fn deep_copy(value: Variant) -> Variant {
    let mut copies = FxHashMap::default();
    let mut unfilled = Vec::new();
    let mut copy_of = |value: Variant, unfilled: &mut Vec<_>| {
        if !is_collection(&value) {
            return own_copy(value);
        }
        let copy = copies.entry(DataId::of(&value)).or_insert_with(|| {
            let copy = value.call(&name!("duplicate"), &[]);
            unfilled.push(copy.clone());
            // The original is held, so that no other collection gets its ID.
            (value, copy)
        });
        copy.1.clone()
    };
    let top = copy_of(value, &mut unfilled);
    while let Some(copy) = unfilled.pop() {
        let items = items(&copy).into_iter().enumerate();
        let has_keys = copy.get_type() == VariantType::DICTIONARY;
        let items = items.map(|(at, item)| match at % 2 {
            0 if has_keys => item,
            _ => copy_of(item, &mut unfilled),
        });
        fill(&copy, items.collect());
    }
    top
}

/// Whether a value is a collection, or a living object that is no node.
pub fn is_data(value: &Variant) -> bool {
    match value.object_id_unchecked() {
        Some(id) => ffi::is_alive(id) && (id.is_ref_counted() || engine::node(id).is_none()),
        None => is_collection(value),
    }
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
        VariantType::ARRAY => counted_items(collection),
        VariantType::DICTIONARY => ffi::entries(collection),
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

/// Like [`fill`], unless the collection has these very items. Says whether it had others.
pub fn fill_if_changed(collection: &Variant, wanted: Vec<Variant>) -> bool {
    let present = items(collection);
    let is_same = |(one, other)| is_same(one, other) || (is_packed(one) && equal(one, other));
    let differs = present.len() != wanted.len() || !zip(&present, &wanted).all(is_same);
    if differs {
        fill(collection, wanted);
    }
    differs
}

/// Makes a new collection of the same type as `like`.
pub fn refilled(like: &Variant, items: Vec<Variant>) -> Variant {
    let copy = like.call("duplicate", &[]);
    fill(&copy, items);
    copy
}
