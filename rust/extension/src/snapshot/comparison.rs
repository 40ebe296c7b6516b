//! Compares captured values with the game's, and refills collections. Each collection is passed
//! once, however many values lead to it.

use std::iter::zip;

use engine::ffi::is_same;
use engine::quirks::DataId;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::Parts;
use super::ownership::Held;
use super::values::{self, CapturedValue};

/// It remembers what it has found, so it must not outlast a change to the game's collections.
pub struct Comparison<'a> {
    pub parts: &'a Parts,
    /// Whether a variable must hold the very collection that was captured, and not just an equal one.
    is_exact: bool,
    /// These collections count as unchanged, and are not refilled.
    left: Option<&'a FxHashSet<usize>>,
    leaves_kept: bool,
    progress: Vec<Progress>,
    pairs: Vec<Pair>,
}

/// What has been done with one collection. It is paired with its own handle and with one other.
#[derive(Clone, Default)]
struct Progress {
    pairs: [Option<usize>; 2],
    is_refilled: bool,
}

/// A captured collection, and one of the game's that may be equal to it.
struct Pair {
    index: usize,
    value: Variant,
    is_equal: bool,
}

impl<'a> Comparison<'a> {
    pub fn by_contents(parts: &'a Parts) -> Self {
        Self {
            parts,
            is_exact: false,
            left: None,
            leaves_kept: false,
            progress: vec![Progress::default(); parts.collections.len()],
            pairs: Vec::new(),
        }
    }

    pub fn exact(parts: &'a Parts) -> Self {
        Self {
            is_exact: true,
            ..Self::by_contents(parts)
        }
    }

    /// Leaves these collections alone, and with `kept` also those that a persistent value holds.
    pub fn leaving(self, left: &'a FxHashSet<usize>, kept: bool) -> Self {
        Self {
            left: Some(left),
            leaves_kept: kept,
            ..self
        }
    }

    fn is_left(&self, index: usize) -> bool {
        (self.leaves_kept && self.parts.collections[index].is_kept)
            || self.left.is_some_and(|left| left.contains(&index))
    }

    pub fn matches(&mut self, captured: &CapturedValue, value: &Variant) -> bool {
        let CapturedValue::Collection(index) = captured else {
            return captured.is(value, self.parts);
        };
        let first = self.pairs.len();
        let Some(top) = self.pair(*index, value) else {
            return false;
        };
        // Each link is a pair, and the pair that holds it.
        let (mut links, mut unequal) = (Vec::new(), Vec::new());
        let mut next = first;
        while next < self.pairs.len() {
            if !self.compare_items(next, &mut links) {
                unequal.push(next);
            }
            next += 1;
        }
        if !unequal.is_empty() {
            links.sort_unstable();
        }
        while let Some(pair) = unequal.pop() {
            if std::mem::take(&mut self.pairs[pair].is_equal) {
                let from = links.partition_point(|(inner, _)| *inner < pair);
                let holders = links[from..].iter().take_while(|(inner, _)| *inner == pair);
                unequal.extend(holders.map(|(_, holder)| *holder));
            }
        }
        self.pairs[top].is_equal
    }

    /// The collections among the items are only paired here, and compared in their turn.
    fn compare_items(&mut self, pair: usize, links: &mut Vec<(usize, usize)>) -> bool {
        let (parts, Pair { index, value, .. }) = (self.parts, &self.pairs[pair]);
        let collection = &parts.collections[*index];
        if self.is_left(*index) {
            return is_same(value, &collection.held.value);
        }
        let items = values::items(value);
        items.len() == collection.items.len()
            && zip(&collection.items, &items).all(|(captured, item)| match captured {
                CapturedValue::Collection(inner) => self.pair(*inner, item).is_some_and(|inner| {
                    links.push((inner, pair));
                    self.pairs[inner].is_equal
                }),
                _ => captured.is(item, parts),
            })
    }

    /// Gives `None` if `value` can't stand for the captured collection, whatever its items.
    fn pair(&mut self, index: usize, value: &Variant) -> Option<usize> {
        let collection = &self.parts.collections[index];
        let id =
            DataId::of(value).filter(|_| value.get_type() == collection.held.value.get_type())?;
        let is_other = id != collection.held.id;
        // A collection that has its own place in some snapshot is not a mere copy.
        if is_other && !collection.may_be_copy && (self.is_exact || Held::find(id).is_some()) {
            return None;
        }
        let known = &mut self.progress[index].pairs[usize::from(is_other)];
        let pair = *known.get_or_insert_with(|| {
            let (value, is_equal) = (value.clone(), true);
            self.pairs.push(Pair {
                index,
                value,
                is_equal,
            });
            self.pairs.len() - 1
        });
        is_same(&self.pairs[pair].value, value).then_some(pair)
    }

    /// Gives the value to write. A collection is refilled with its captured items first.
    pub fn restored(&mut self, captured: &CapturedValue) -> Variant {
        if let CapturedValue::Collection(index) = captured {
            self.refill(*index);
        }
        captured.reference(self.parts)
    }

    /// Refills a collection, and all those inside it.
    pub fn refill(&mut self, index: usize) {
        let parts = self.parts;
        let (mut found, mut waiting) = (Vec::new(), vec![index]);
        while let Some(index) = waiting.pop() {
            if !std::mem::replace(&mut self.progress[index].is_refilled, true)
                && !self.is_left(index)
            {
                found.push(&parts.collections[index]);
                waiting.extend(parts.collections[index].inner());
            }
        }
        // The inner ones come first, since a key is hashed as it is added.
        for collection in found.into_iter().rev() {
            let items = values::items(&collection.held.value);
            let is_unchanged = items.len() == collection.items.len()
                && zip(&collection.items, &items).all(|(captured, item)| captured.is(item, parts));
            if !is_unchanged {
                let items = collection.items.iter().map(|item| item.reference(parts));
                values::fill(&collection.held.value, items.collect());
            }
        }
    }
}
