//! A record's changes, decoded against one snapshot and ready to be written.

use std::cell::Cell;

use engine::Link;
use godot::prelude::*;
use wsrf_core::world::{Changes, Value};

use super::differences::{LOST, PARENT, WIRE};
use super::wires::{Bind, Call, CapturedConnection, Span};
use super::{Mark, Snapshot, scripts, values};
use crate::codec::{self, Decoder, References};

#[derive(Clone, Default)]
pub struct Overlay {
    /// Part, slot and value.
    pub(super) slots: Vec<(usize, usize, Variant)>,
    pub(super) extras: Vec<(usize, Variant)>,
    pub(super) lost: Vec<usize>,
    pub(super) parents: Vec<(usize, InstanceId)>,
    /// Each with whether it is connected.
    pub(super) wires: Vec<(CapturedConnection, bool)>,
    /// What was skipped, and why.
    pub warnings: Vec<String>,
    pub unresolved: Vec<Unresolved>,
}

/// A recorded value that names a node which is away. It stays in the record until that returns.
#[derive(Clone)]
pub struct Unresolved {
    pub address: String,
    pub label: String,
    pub value: Value,
    /// What was written in the meantime.
    written: Variant,
}

/// Notes when a reference leads nowhere.
struct Watched<'a>(&'a dyn References, Cell<bool>);

impl References for Watched<'_> {
    fn name(&self, object: InstanceId) -> Option<Value> {
        self.0.name(object)
    }

    fn find(&self, reference: &Value) -> Option<Variant> {
        let found = self.0.find(reference);
        self.1
            .set(self.1.get() || (found.is_none() && matches!(reference, Value::Node(_))));
        found
    }
}

impl Overlay {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
            && self.extras.is_empty()
            && self.lost.is_empty()
            && self.parents.is_empty()
            && self.wires.is_empty()
    }

    pub fn moves_the_actor(&self) -> bool {
        self.parents.iter().any(|(part, _)| *part == 0)
    }

    pub(super) fn slot(&self, part: usize, slot: usize) -> Option<&Variant> {
        self.slots
            .iter()
            .find(|entry| (entry.0, entry.1) == (part, slot))
            .map(|entry| &entry.2)
    }
}

impl Snapshot {
    /// Only the nodes that `changes` do without, which takes no game code to find out.
    pub fn losses(&self, changes: &Changes) -> Overlay {
        let lost = changes
            .iter()
            .filter(|(_, values)| values.contains_key(LOST));
        Overlay {
            lost: lost
                .filter_map(|(address, _)| self.index_at(address))
                .collect(),
            ..Overlay::default()
        }
    }

    pub fn decode(&self, changes: &Changes, references: &dyn References, overlay: &mut Overlay) {
        let entries = || {
            (changes.iter()).flat_map(|(address, values)| {
                values
                    .iter()
                    .map(move |(label, value)| (address, label, value))
            })
        };
        let references = Watched(references, Cell::new(false));
        let mut decoder = Decoder::new(&references, entries().map(|(.., value)| value));
        for (address, label, value) in entries() {
            let decoded = decoder.decode(value);
            let added = decoded.and_then(|decoded| self.add_to(overlay, address, label, decoded));
            let mut problems = decoder.take_warnings();
            match (added, references.1.take()) {
                (Ok(Some(written)), true) => {
                    let (address, label, value) = (address.clone(), label.clone(), value.clone());
                    overlay.unresolved.push(Unresolved {
                        address,
                        label,
                        value,
                        written: super::deep_copy(written),
                    });
                }
                (Err(problem), _) => problems.push(problem),
                _ => {}
            }
            let name = format!("{address}:{label}");
            let name = name.strip_prefix(".:").unwrap_or(&name);
            overlay.warnings.extend(
                problems
                    .iter()
                    .map(|problem| format!("the saved \"{name}\" was skipped: {problem}")),
            );
        }
    }

    /// Gives the value as it will be written to a property.
    fn add_to(
        &self,
        overlay: &mut Overlay,
        address: &str,
        label: &str,
        value: Variant,
    ) -> Result<Option<Variant>, String> {
        let index = self
            .index_at(address)
            .ok_or("the actor no longer has that node or object")?;
        let part = &self.parts[index];
        if let Some(extra) = self
            .extras
            .iter()
            .position(|extra| extra.part == index && extra.label == label)
        {
            overlay.extras.push((extra, value));
        } else if let Some(slot) = part.layout.slot(label) {
            // A property that is ignored since the save was made is no news.
            if part.mark(slot) == Mark::Ignored {
                return Ok(None);
            }
            let info = &part.layout.slots[slot];
            let current = part
                .object()
                .map(|object| info.get(&object))
                .unwrap_or_default();
            let value = codec::fit(value, info.declared, &current)?;
            overlay.slots.push((index, slot, value.clone()));
            return Ok(Some(value));
        } else if label == LOST && index > 0 && part.is_node() {
            overlay.lost.push(index);
        } else if label == PARENT {
            overlay
                .parents
                .extend(value.object_id_unchecked().map(|parent| (index, parent)));
        } else if let Some(wire) = label.strip_prefix(WIRE) {
            overlay.wires.push(
                self.wire(index, wire, &value)
                    .ok_or("that connection can no longer be made")?,
            );
        } else {
            return Err("there is no such property any more".to_owned());
        }
        Ok(None)
    }

    /// A save may cut any connection of the baseline, but make one only to a recordable method.
    fn wire(
        &self,
        source: usize,
        label: &str,
        value: &Variant,
    ) -> Option<(CapturedConnection, bool)> {
        let is_named = |wire: &&CapturedConnection| {
            wire.source.id() == self.parts[source].id
                && self.wire_label(wire).as_deref() == Some(label)
        };
        if value.is_nil() {
            return self
                .wires
                .iter()
                .find(is_named)
                .map(|wire| (wire.clone(), false));
        }
        let mut names = label.splitn(3, '/');
        let (signal, method) = (names.next()?, names.next()?);
        let target = &self.parts[self.index_at(names.next()?)?];
        if !scripts::is_recordable(target.layout.script.as_ref(), method) {
            return None;
        }
        let mut fields = values::items(value).into_iter();
        let flags = fields.next()?.try_to().ok()?;
        let unbinds = fields.next()?.try_to::<u8>().ok()?.into();
        let call = Call::Method {
            target: Link::to(target.id),
            name: method.into(),
            binds: fields.map(Bind::of).collect(),
            unbinds,
        };
        let source = Link::to(self.parts[source].id);
        Some((
            CapturedConnection {
                source,
                signal: signal.into(),
                call,
                flags,
                span: Span::Inside,
            },
            true,
        ))
    }

    /// Whether a slot is still as an overlay wrote it.
    pub(super) fn is_as_overlaid(&self, overlay: &Overlay, part: usize, slot: usize) -> bool {
        let present = self.parts[part]
            .object()
            .map(|object| self.parts[part].layout.slots[slot].get(&object));
        overlay
            .slot(part, slot)
            .zip(present)
            .is_some_and(|(written, present)| values::equal(written, &present))
    }

    /// Whether the game has left the value as it was written.
    pub fn still_holds(&self, unresolved: &Unresolved) -> bool {
        let present = self.index_at(&unresolved.address).and_then(|index| {
            let part = &self.parts[index];
            Some(part.layout.slots[part.layout.slot(&unresolved.label)?].get(&part.object()?))
        });
        present.is_some_and(|present| values::equal(&present, &unresolved.written))
    }
}
