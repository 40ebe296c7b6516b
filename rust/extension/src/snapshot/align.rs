//! Carrying a snapshot over to another instance of the same actor.

use std::cell::LazyCell;
use std::rc::Rc;

use engine::quirks::DataId;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::connections::{CapturedConnection, ConnectionSet};
use super::layout::Store;
use super::part_values::Reading;
use super::values::{CapturedValue, Collection, SharedData, Spot};
use super::{Extra, FieldMode, Overlay, Part, Parts, Snapshot};

impl Snapshot {
    /// Pairs each node's ID with that of its counterpart under `root`.
    pub fn counterparts_under(&self, root: &Gd<Node>) -> Vec<(InstanceId, InstanceId)> {
        let pairs = self.node_ids().zip(self.match_nodes(root));
        pairs
            .filter_map(|(old, new)| Some((old, new?.instance_id())))
            .collect()
    }

    /// Gives this snapshot's values on the nodes and objects of `fresh`, and each old ID with the
    /// new.
    ///
    /// A scene file can't give a successor what the level's code once set, but the baseline can.
    pub fn aligned_with(&self, fresh: &Snapshot) -> (Snapshot, Vec<(InstanceId, InstanceId)>) {
        let matched = self.match_parts(fresh);
        let mut aligned = self.clone();
        let mut renewed = Vec::new();
        let mut merging = Merging::of(&self.parts, &fresh.parts);
        for (part, new) in aligned.parts.iter_mut().zip(&matched) {
            let Some(new) = new.map(|index| &fresh.parts[index]) else {
                continue;
            };
            renewed.push((part.id, new.id));
            let needs_merging = |captured: &CapturedValue| {
                captured.is_bound()
                    || matches!(
                        captured,
                        CapturedValue::Collection(_) | CapturedValue::Shared(_)
                    )
            };
            if part.values().iter().any(needs_merging) && part.layout.matches(&new.layout) {
                let pairs = part.values().iter().zip(new.values().iter());
                let mut merged = pairs.map(|(old, new)| merging.merge(old, new)).collect();
                part.reading = Rc::new(Reading {
                    row: part.row().clone(),
                    values: part.values().changed_to(&mut merged),
                });
            }
            part.id = new.id;
            if !part.is_node() || part.role != new.role {
                part.role = new.role.clone();
            }
        }
        aligned.parts.collections = merging.collections();
        (aligned.doubted, aligned.has_handed_on) = (fresh.doubted.clone(), false);
        aligned.checked_holders.set(0);
        // The new node's `_ready` makes its own lambdas, tweens and timers.
        let lasts = |connection: &CapturedConnection, parts: &Parts| {
            connection.is_lasting() && !connection.call.is_own_lambda(parts)
        };
        aligned
            .connections
            .retain(|connection| lasts(connection, &self.parts));
        let successors = LazyCell::new(|| renewed.iter().copied().collect::<FxHashMap<_, _>>());
        CapturedConnection::drop_remade(&mut aligned.connections, |source| {
            successors.get(&source).copied().unwrap_or(source)
        });
        let fresh_only = fresh
            .connections
            .iter()
            .filter(|it| !lasts(it, &fresh.parts) || it.fixed_callable().is_some());
        aligned.connections.splice(..0, fresh_only.cloned());
        let of_fresh = ConnectionSet::of(&fresh.connections);
        let is_connected_alike = renewed.len() == fresh.parts.len()
            && aligned.connections.len() == fresh.connections.len()
            && aligned.connections.iter().all(|it| of_fresh.has(it));
        aligned.digest = fresh.digest.get().filter(|_| is_connected_alike).into();
        aligned.tweens = fresh.tweens.clone();
        (aligned, renewed)
    }

    /// Whether writing this snapshot would do nothing to an actor that matches `other`.
    pub fn is_same_as(&self, other: &Snapshot) -> bool {
        let is_same = |(one, other): (&Part, &Part)| {
            (one.id, &one.form) == (other.id, &other.form)
                && (Rc::ptr_eq(&one.reading, &other.reading)
                    || (one.row() == other.row() && one.values().are_same(other.values().iter())))
        };
        let has_same_items = |(one, other): (&Collection, &Collection)| {
            one.held == other.held && CapturedValue::are_same(&one.items, &other.items)
        };
        let collections = [self, other].map(|it| &it.parts.collections);
        self.extras.is_empty()
            && collections[0].len() == collections[1].len()
            && collections[0]
                .iter()
                .zip(collections[1])
                .all(has_same_items)
            && self.digest.get().is_some()
            && self.digest == other.digest
            && self.parts.len() == other.parts.len()
            && self.parts.iter().zip(other.parts.iter()).all(is_same)
    }

    /// Takes over the values of an earlier snapshot of the same nodes. With `only`, it takes just
    /// those that this overlay has since written over.
    pub fn keep_earlier(&mut self, earlier: &Snapshot, only: Option<&Overlay>) {
        let wanted = |part, field| {
            only.is_none_or(|overlay| {
                overlay.field(part, field).is_some() && earlier.is_as_overlaid(overlay, part, field)
            })
        };
        let index_here = |part: &Part| self.index_of(part.id);
        let indexes: Vec<_> = earlier.parts.iter().map(index_here).collect();
        let mut taken = Taken::from(&earlier.parts, &indexes, &mut self.parts);
        for (from, old) in earlier.parts.iter().enumerate() {
            let Some(part) = indexes[from].map(|index| &mut self.parts[index]) else {
                continue;
            };
            if part.has_no_values() {
                continue;
            }
            let mut row = part.row().clone();
            let mut values: Vec<_> = part.values().iter().cloned().collect();
            let is_usable = |at| {
                part.layout.matches(&old.layout)
                    && ![old.mode(at), part.mode(at)].contains(&FieldMode::Ignored)
            };
            for at in (0..old.layout.fields.len()).filter(|at| wanted(from, *at) && is_usable(*at))
            {
                match old.layout.fields[at].store {
                    Store::Row(getter) => old.layout.getters.copy(getter, old.row(), &mut row),
                    Store::Value(at) => values[at] = taken.value(&old.values()[at]),
                }
            }
            let values = part.values().changed_to(&mut values);
            part.reading = Rc::new(Reading { row, values });
        }
        for extra in &mut self.extras {
            let is_match =
                |old: &Extra| indexes[old.part] == Some(extra.part) && old.label == extra.label;
            let is_wanted = |at: &usize| {
                only.is_none_or(|overlay| overlay.extras.iter().any(|(extra, _)| extra == at))
            };
            if let Some(at) = earlier.extras.iter().position(is_match).filter(is_wanted) {
                extra.value = taken.value(&earlier.extras[at].value);
            }
        }
        self.parts.collections = taken.collections();
    }

    /// Finds for each part the index of the one with the same address and layout in `other`.
    fn match_parts(&self, other: &Snapshot) -> Vec<Option<usize>> {
        let by_step = LazyCell::new(|| {
            let steps = other.parts.iter().enumerate().skip(1).rev();
            let steps = steps.map(|(at, part)| ((part.parent, part.is_node(), &part.step), at));
            steps.collect::<FxHashMap<_, _>>()
        });
        let mut matched: Vec<Option<usize>> = Vec::with_capacity(self.parts.len());
        for (index, part) in self.parts.iter().enumerate() {
            let is_match = |at: &usize| {
                other.parts.get(*at).is_some_and(|new| {
                    (index == 0) == (*at == 0)
                        && (index == 0
                            || (matched[part.parent] == Some(new.parent) && new.step == part.step))
                        && new.is_node() == part.is_node()
                        && new.layout.class == part.layout.class
                        && (part.is_node() || new.layout.matches(&part.layout))
                        && new.layout.script == part.layout.script
                })
            };
            // The part at the same index nearly always matches, so it is tried first.
            let elsewhere = || {
                let parent = (*matched.get(part.parent)?)?;
                by_step.get(&(parent, part.is_node(), &part.step)).copied()
            };
            let found = Some(index)
                .filter(is_match)
                .or_else(|| elsewhere().filter(is_match));
            matched.push(found);
        }
        matched
    }
}

/// Takes values of an earlier snapshot into a later one, which numbers everything differently.
struct Taken<'a> {
    earlier: &'a Parts,
    /// The later index of each earlier part.
    parts: &'a [Option<usize>],
    collections: Vec<Collection>,
    by_id: FxHashMap<DataId, usize>,
    is_taken: Vec<bool>,
    /// Each pair is the earlier and the later index of a collection that has yet to get its items.
    waiting: Vec<(usize, usize)>,
}

impl<'a> Taken<'a> {
    fn from(earlier: &'a Parts, parts: &'a [Option<usize>], later: &mut Parts) -> Self {
        let collections = std::mem::take(&mut later.collections);
        Self {
            by_id: collections.iter().map(|it| it.held.id).zip(0..).collect(),
            is_taken: vec![false; earlier.collections.len()],
            waiting: Vec::new(),
            earlier,
            parts,
            collections,
        }
    }

    fn value(&mut self, captured: &CapturedValue) -> CapturedValue {
        let spot = |spot: Spot| Spot {
            part: self.parts[spot.part].unwrap_or_default(),
            ..spot
        };
        match captured {
            CapturedValue::Part(part) => self.parts[*part].map_or_else(
                || CapturedValue::Value(captured.reference(self.earlier)),
                CapturedValue::Part,
            ),
            CapturedValue::Collection(from) => {
                let old = &self.earlier.collections[*from];
                let index = *self.by_id.entry(old.held.id).or_insert_with(|| {
                    self.collections.push(Collection {
                        spot: spot(old.spot),
                        ..old.clone()
                    });
                    self.collections.len() - 1
                });
                if !std::mem::replace(&mut self.is_taken[*from], true) {
                    self.waiting.push((*from, index));
                }
                CapturedValue::Collection(index)
            }
            CapturedValue::Shared(shared) => CapturedValue::Shared(Rc::new(SharedData {
                held: shared.held.clone(),
                spot: spot(shared.spot),
                was_given: shared.was_given,
            })),
            _ => captured.clone(),
        }
    }

    fn collections(mut self) -> Vec<Collection> {
        while let Some((from, index)) = self.waiting.pop() {
            let items = self.earlier.collections[from].items.iter();
            self.collections[index].items = items.map(|item| self.value(item)).collect();
        }
        self.collections
    }
}

/// Puts an old snapshot's values into the collections of a new instance.
struct Merging<'a> {
    old: &'a Parts,
    new: &'a Parts,
    /// Whether each old collection has been paired, and whether each new one has.
    is_paired: [Vec<bool>; 2],
    waiting: Vec<(usize, usize)>,
}

impl<'a> Merging<'a> {
    fn of(old: &'a Parts, new: &'a Parts) -> Self {
        Self {
            is_paired: [old, new].map(|parts| vec![false; parts.collections.len()]),
            waiting: Vec::new(),
            old,
            new,
        }
    }

    /// Gives the old value, unless it was made for the old node.
    fn merge(&mut self, old: &CapturedValue, new: &CapturedValue) -> CapturedValue {
        match (old, new) {
            (CapturedValue::Collection(one), CapturedValue::Collection(other)) => {
                let shape = |it: &Collection| (it.held.value.get_type(), it.items.len());
                let is_alike =
                    shape(&self.old.collections[*one]) == shape(&self.new.collections[*other]);
                if is_alike && !self.is_paired[0][*one] && !self.is_paired[1][*other] {
                    (self.is_paired[0][*one], self.is_paired[1][*other]) = (true, true);
                    self.waiting.push((*one, *other));
                }
                old.clone()
            }
            (CapturedValue::Shared(old), CapturedValue::Shared(new)) if !old.was_given => {
                CapturedValue::Shared(Rc::new(SharedData {
                    held: new.held.clone(),
                    spot: old.spot,
                    was_given: false,
                }))
            }
            _ if old.is_bound() && new.is_bound() => new.clone(),
            _ => old.clone(),
        }
    }

    fn collections(mut self) -> Vec<Collection> {
        let mut merged = self.old.collections.clone();
        while let Some((index, other)) = self.waiting.pop() {
            let (old, new) = (&self.old.collections[index], &self.new.collections[other]);
            let pairs = old.items.iter().zip(&new.items);
            merged[index].items = pairs.map(|(old, new)| self.merge(old, new)).collect();
            // The nodes of a scene may share an engine's list, which must keep its items.
            if !new.is_engines || CapturedValue::are_same(&merged[index].items, &new.items) {
                merged[index].held = new.held.clone();
            }
        }
        merged
    }
}
