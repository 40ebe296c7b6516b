//! Carrying a snapshot over to another instance of the same actor.

use std::rc::Rc;

use godot::prelude::*;

use super::connections::CapturedConnection;
use super::layout::Store;
use super::values::CapturedValue;
use super::{Extra, FieldMode, Overlay, Part, Snapshot};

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
        for (part, new) in aligned.parts.iter_mut().zip(&matched) {
            let Some(new) = new.map(|index| &fresh.parts[index]) else {
                continue;
            };
            renewed.push((part.id, new.id));
            let needs_merging = |captured: &CapturedValue| {
                captured.is_bound() || matches!(captured, CapturedValue::Collection(_))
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
        // The new node's `_ready` makes its own lambdas, tweens and timers.
        let lasts = |connection: &CapturedConnection, parts: &[Part]| {
            connection.is_lasting() && !connection.call.is_own_lambda(parts)
        };
        aligned
            .connections
            .retain(|connection| lasts(connection, &self.parts));
        CapturedConnection::drop_remade(&mut aligned.connections, |source| {
            let pair = renewed.iter().find(|(old, _)| *old == source);
            pair.map_or(source, |(_, new)| *new)
        });
        let fresh_only = fresh
            .connections
            .iter()
            .filter(|it| !lasts(it, &fresh.parts) || it.fixed_callable().is_some());
        aligned.connections.splice(..0, fresh_only.cloned());
        let is_connected_alike = renewed.len() == fresh.parts.len()
            && aligned.connections.len() == fresh.connections.len()
            && aligned
                .connections
                .iter()
                .all(|it| it.is_among(&fresh.connections));
        aligned.digest = fresh.digest.get().filter(|_| is_connected_alike).into();
        aligned.tweens = fresh.tweens.clone();
        (aligned, renewed)
    }

    /// Whether writing this snapshot would do nothing to an actor that matches `other`.
    pub fn is_same_as(&self, other: &Snapshot) -> bool {
        let is_same = |(one, other): (&Part, &Part)| {
            (one.id, &one.form, &one.row) == (other.id, &other.form, &other.row)
                && (Rc::ptr_eq(&one.values, &other.values)
                    || CapturedValue::are_same(&one.values, &other.values))
        };
        self.extras.is_empty()
            && self.digest.get().is_some()
            && self.digest == other.digest
            && self.parts.len() == other.parts.len()
            && self.parts.iter().zip(&other.parts).all(is_same)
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
        for (from, old) in earlier.parts.iter().enumerate() {
            let Some(part) = indexes[from].map(|index| &mut self.parts[index]) else {
                continue;
            };
            if part.has_no_values() {
                continue;
            }
            let (mut row, mut values) = (part.row.clone(), part.values.to_vec());
            let is_usable = |at| {
                part.layout.matches(&old.layout)
                    && ![old.mode(at), part.mode(at)].contains(&FieldMode::Ignored)
            };
            for at in (0..old.layout.fields.len()).filter(|at| wanted(from, *at) && is_usable(*at))
            {
                match old.layout.fields[at].store {
                    Store::Row(getter) => old.layout.getters.copy(getter, &old.row, &mut row),
                    Store::Value(at) => values[at] = renumbered(&old.values[at], earlier, &indexes),
                }
            }
            (part.row, part.values) = (row, values.into());
        }
        for extra in &mut self.extras {
            let is_match =
                |old: &Extra| indexes[old.part] == Some(extra.part) && old.label == extra.label;
            let is_wanted = |at: &usize| {
                only.is_none_or(|overlay| overlay.extras.iter().any(|(extra, _)| extra == at))
            };
            if let Some(at) = earlier.extras.iter().position(is_match).filter(is_wanted) {
                extra.value = renumbered(&earlier.extras[at].value, earlier, &indexes);
            }
        }
    }

    /// Finds for each part the index of the one with the same address and layout in `other`.
    fn match_parts(&self, other: &Snapshot) -> Vec<Option<usize>> {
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
            let mut candidates = std::iter::once(index).chain(0..other.parts.len());
            matched.push(candidates.find(is_match));
        }
        matched
    }
}

/// Makes a value of `from` refer to parts by their indexes in another snapshot.
fn renumbered(
    captured: &CapturedValue,
    from: &Snapshot,
    indexes: &[Option<usize>],
) -> CapturedValue {
    match captured {
        CapturedValue::Part(part) => indexes[*part].map_or_else(
            || CapturedValue::Value(captured.to_variant(&from.parts)),
            CapturedValue::Part,
        ),
        CapturedValue::Collection(collection) => {
            let mut copy = collection.clone();
            for item in &mut copy.items {
                *item = renumbered(item, from, indexes);
            }
            CapturedValue::Collection(copy)
        }
        _ => captured.clone(),
    }
}

/// Gives the old value, unless it was made for the old node.
fn merge(old: &CapturedValue, new: &CapturedValue) -> CapturedValue {
    use CapturedValue::{Collection, Lambda, Value};
    match (old, new) {
        (Collection(old), Collection(new)) if old.items.len() == new.items.len() => {
            let mut merged = new.clone();
            for (item, old) in merged.items.iter_mut().zip(&old.items) {
                *item = merge(old, item);
            }
            Collection(merged)
        }
        (Value(_) | Lambda(_), Value(_) | Lambda(_)) if old.is_bound() && new.is_bound() => {
            new.clone()
        }
        _ => old.clone(),
    }
}
