//! Carrying a snapshot over to another instance of the same actor.

use std::rc::Rc;

use godot::prelude::*;

use super::layout::Store;
use super::values::CapturedValue;
use super::wires::CapturedConnection;
use super::{Extra, Mark, Overlay, Part, Snapshot};

impl Snapshot {
    /// Each node's ID with that of its counterpart under `root`.
    pub fn counterparts_under(&self, root: &Gd<Node>) -> Vec<(InstanceId, InstanceId)> {
        let pairs = self.node_ids().zip(self.match_nodes(root));
        pairs
            .filter_map(|(old, new)| Some((old, new?.instance_id())))
            .collect()
    }

    /// This snapshot's values on the nodes and objects of `fresh`, and each old ID with the new.
    ///
    /// A scene file can't give a successor what the level's code once set, but the baseline can.
    pub fn aligned_with(&self, fresh: &Snapshot) -> (Snapshot, Vec<(InstanceId, InstanceId)>) {
        let matched = self.match_parts(fresh);
        let mut aligned = self.clone();
        let mut renewed = Vec::new();
        for (part, new) in aligned.parts.iter_mut().zip(&matched) {
            let Some(new) = new.map(|index| &fresh.parts[index]) else {
                continue;
            };
            renewed.push((part.id, new.id));
            let needs_merging = |held: &CapturedValue| {
                held.is_bound() || matches!(held, CapturedValue::Collection(_))
            };
            if part.values.iter().any(needs_merging) && part.layout.matches(&new.layout) {
                let pairs = part.values.iter().zip(new.values.iter());
                part.values = pairs.map(|(old, new)| merge(old, new)).collect();
            }
            part.id = new.id;
            if !part.is_node() || part.role != new.role {
                part.role = new.role.clone();
            }
        }
        // Lambdas and work in flight are the new `_ready`'s to make.
        let lasts = |wire: &CapturedConnection, parts: &[Part]| {
            wire.is_lasting() && !wire.is_own_lambda(parts)
        };
        aligned.wires.retain(|wire| lasts(wire, &self.parts));
        aligned.wires.extend(
            fresh
                .wires
                .iter()
                .filter(|wire| !lasts(wire, &fresh.parts))
                .cloned(),
        );
        let is_wired_alike = renewed.len() == fresh.parts.len()
            && aligned.wires.len() == fresh.wires.len()
            && aligned.wires.iter().all(|wire| wire.is_among(&fresh.wires));
        aligned
            .wiring
            .set(fresh.wiring.get().filter(|_| is_wired_alike));
        aligned.tweens = fresh.tweens.clone();
        (aligned, renewed)
    }

    /// Whether writing this snapshot to an actor that is as `other` says would do nothing.
    pub fn is_same_as(&self, other: &Snapshot) -> bool {
        let is_same = |(one, other): (&Part, &Part)| {
            (one.id, &one.form, &one.row) == (other.id, &other.form, &other.row)
                && (Rc::ptr_eq(&one.values, &other.values)
                    || CapturedValue::are_same(&one.values, &other.values))
        };
        self.extras.is_empty()
            && self.wiring.get().is_some()
            && self.wiring == other.wiring
            && self.parts.len() == other.parts.len()
            && self.parts.iter().zip(&other.parts).all(is_same)
    }

    /// Takes over the values of an earlier snapshot of the same nodes: all that it has, or `only`
    /// those that an overlay has since written over.
    pub fn keep_earlier(&mut self, earlier: &Snapshot, only: Option<&Overlay>) {
        let wanted = |part, slot| {
            only.is_none_or(|overlay| {
                overlay.slot(part, slot).is_some() && earlier.is_as_overlaid(overlay, part, slot)
            })
        };
        let indexes: Vec<_> = earlier
            .parts
            .iter()
            .map(|part| self.index_of(part.id))
            .collect();
        for (from, old) in earlier.parts.iter().enumerate() {
            let Some(part) = indexes[from].map(|index| &mut self.parts[index]) else {
                continue;
            };
            if part.is_bare() {
                continue;
            }
            let (mut row, mut values) = (part.row.to_vec(), part.values.to_vec());
            let is_usable = |at| {
                part.layout.matches(&old.layout)
                    && ![old.mark(at), part.mark(at)].contains(&Mark::Ignored)
            };
            for (_, slot) in old
                .layout
                .slots
                .iter()
                .enumerate()
                .filter(|(at, _)| wanted(from, *at) && is_usable(*at))
            {
                match slot.store {
                    Store::Row(getter) => old.layout.getters.copy(getter, &old.row, &mut row),
                    Store::Value(at) => values[at] = renumbered(&old.values[at], earlier, &indexes),
                }
            }
            (part.row, part.values) = (row.into(), values.into());
        }
        for extra in &mut self.extras {
            let is_twin =
                |old: &Extra| indexes[old.part] == Some(extra.part) && old.label == extra.label;
            let is_wanted = |at: &usize| {
                only.is_none_or(|overlay| overlay.extras.iter().any(|(extra, _)| extra == at))
            };
            if let Some(at) = earlier.extras.iter().position(is_twin).filter(is_wanted) {
                extra.value = renumbered(&earlier.extras[at].value, earlier, &indexes);
            }
        }
    }

    /// For each part, the index of the one with the same address and layout in `other`.
    fn match_parts(&self, other: &Snapshot) -> Vec<Option<usize>> {
        let mut matched: Vec<Option<usize>> = Vec::with_capacity(self.parts.len());
        for (index, part) in self.parts.iter().enumerate() {
            let is_twin = |at: &usize| {
                other.parts.get(*at).is_some_and(|twin| {
                    let same_place = match index {
                        0 => *at == 0,
                        _ => {
                            *at > 0
                                && matched[part.parent] == Some(twin.parent)
                                && twin.step == part.step
                        }
                    };
                    same_place
                        && twin.is_node() == part.is_node()
                        && twin.layout.class == part.layout.class
                        && (part.is_node() || twin.layout.matches(&part.layout))
                        && twin.layout.script == part.layout.script
                })
            };
            matched.push(
                std::iter::once(index)
                    .chain(0..other.parts.len())
                    .find(is_twin),
            );
        }
        matched
    }
}

fn renumbered(held: &CapturedValue, from: &Snapshot, indexes: &[Option<usize>]) -> CapturedValue {
    match held {
        CapturedValue::Part(part) => indexes[*part].map_or_else(
            || CapturedValue::Value(held.to_variant(&from.parts)),
            CapturedValue::Part,
        ),
        CapturedValue::Collection(collection) => {
            let mut copy = collection.clone();
            copy.items = collection
                .items
                .iter()
                .map(|item| renumbered(item, from, indexes))
                .collect();
            CapturedValue::Collection(copy)
        }
        _ => held.clone(),
    }
}

/// The old value, unless it was made for the old node.
fn merge(old: &CapturedValue, new: &CapturedValue) -> CapturedValue {
    match (old, new) {
        (CapturedValue::Collection(old), CapturedValue::Collection(new))
            if old.items.len() == new.items.len() =>
        {
            let mut merged = new.clone();
            merged.items = old
                .items
                .iter()
                .zip(&new.items)
                .map(|(old, new)| merge(old, new))
                .collect();
            CapturedValue::Collection(merged)
        }
        (
            CapturedValue::Value(_) | CapturedValue::Lambda(_),
            CapturedValue::Value(_) | CapturedValue::Lambda(_),
        ) if old.is_bound() && new.is_bound() => new.clone(),
        _ => old.clone(),
    }
}
