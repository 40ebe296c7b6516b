//! A record's changes, decoded against one snapshot and ready to be written.

use std::cell::{Cell, OnceCell, RefCell};

use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::world::{Changes, Value};

use super::connections::{CapturedConnection, OF_OBJECTS, decode_connections};
use super::differences::{CONNECTION, LOST, PARENT};
use super::listed::GAINED;
use super::rolled::HOOK_ENTRIES;
use super::{Extent, Extra, FieldMode, Restore, Role, Snapshot, values};
use crate::codec::{self, Decoder, References};

#[derive(Clone, Default)]
pub struct Overlay {
    /// Each entry holds the index of a part, the index of a field, and the value. They are sorted.
    pub(super) fields: Vec<(usize, usize, Variant)>,
    /// Each entry holds the index of a part, a property that its baseline didn't list, and the value.
    pub(super) gained: Vec<(usize, String, Variant)>,
    pub(super) extras: Vec<(usize, Variant)>,
    pub(super) lost: Vec<usize>,
    pub(super) parents: Vec<(usize, InstanceId)>,
    /// Each entry holds a connection, and whether to make it or to cut it.
    pub(super) connections: Vec<(CapturedConnection, bool)>,
    /// The connections of the objects that the record made.
    pub(super) of_objects: Vec<CapturedConnection>,
    /// The baseline's collections that have got the record's contents already.
    pub(super) filled: FxHashSet<usize>,
    pub(super) has_changed_contents: bool,
    /// These say what was skipped, and why.
    pub warnings: Vec<String>,
    pub unresolved: Vec<Unresolved>,
}

/// A recorded value that names a missing node. It stays in the record until that node returns.
#[derive(Clone)]
pub struct Unresolved {
    pub address: String,
    pub label: String,
    pub value: Value,
    /// The value that was written in the meantime.
    written: Variant,
}

/// Passes references on, and notes when one leads to no node or to a collection of the baseline.
struct Watched<'a> {
    references: &'a dyn References,
    missed_a_node: Cell<bool>,
    snapshot: &'a Snapshot,
    filled: RefCell<Vec<usize>>,
    wider: OnceCell<Option<Snapshot>>,
}

impl Watched<'_> {
    /// An older record may take an object for the actor's that counts as shared now. This gives a
    /// snapshot that has such an address, so that the record still opens whole.
    fn wider_for(&self, address: &str) -> Option<&Snapshot> {
        if !address.contains(':') || self.snapshot.index_at(address).is_some() {
            return None;
        }
        let wider = self
            .wider
            .get_or_init(|| self.snapshot.with_shared_data())
            .as_ref()?;
        let object = wider.parts[wider.index_at(address)?].id;
        self.snapshot.index_of(object).is_none().then_some(wider)
    }
}

impl References for Watched<'_> {
    fn name(&self, object: InstanceId) -> Option<Value> {
        self.references.name(object)
    }

    fn find(&self, reference: &Value) -> Option<Variant> {
        let found = self.references.find(reference);
        if found.is_none() && matches!(reference, Value::Node(_)) {
            self.missed_a_node.set(true);
        }
        found.or_else(|| match reference {
            Value::Part(address) => Some(self.wider_for(address)?.object_at(address)?.to_variant()),
            _ => None,
        })
    }

    fn find_home(&self, home: &Value) -> Option<(Variant, bool)> {
        let Value::Part(address) = home else {
            return self.references.find_home(home);
        };
        let (data, index) = self.snapshot.find_home(address)?;
        self.filled.borrow_mut().extend(index);
        Some((data, index.is_some()))
    }

    fn note_asset(&self, asset: &Gd<Resource>) {
        self.references.note_asset(asset);
    }
}

impl Overlay {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
            && self.gained.is_empty()
            && self.extras.is_empty()
            && self.lost.is_empty()
            && self.parents.is_empty()
            && self.connections.is_empty()
    }

    pub fn moves_the_actor(&self) -> bool {
        self.parents.iter().any(|(part, _)| *part == 0)
    }

    pub(super) fn field(&self, part: usize, field: usize) -> Option<&Variant> {
        let first = self
            .fields
            .partition_point(|it| (it.0, it.1) < (part, field));
        let entry = self
            .fields
            .get(first)
            .filter(|it| (it.0, it.1) == (part, field))?;
        Some(&entry.2)
    }

    pub(super) fn has_fields_of(&self, part: usize) -> bool {
        self.fields.binary_search_by_key(&part, |it| it.0).is_ok()
    }
}

impl Snapshot {
    /// Makes an overlay of only the nodes that `changes` remove. No game code runs for this.
    pub fn losses(&self, changes: &Changes) -> Overlay {
        let lost = changes.iter().filter(|entry| entry.1.contains_key(LOST));
        let lost = lost.filter_map(|(address, _)| self.index_at(address));
        Overlay {
            lost: lost.collect(),
            ..Overlay::default()
        }
    }

    /// This fills the baseline's collections that the record has other contents for, and so must be
    /// followed by a restore.
    pub fn decode(&self, all: &[&Changes], references: &dyn References) -> Overlay {
        let mut overlay = Overlay::default();
        let watched = Watched {
            references,
            missed_a_node: Cell::new(false),
            snapshot: self,
            filled: RefCell::default(),
            wider: OnceCell::new(),
        };
        let mut decoded = Vec::new();
        for changes in all {
            let entries = || {
                changes.iter().flat_map(|(address, values)| {
                    let values = values.iter();
                    values.map(move |(label, value)| (address, label, value))
                })
            };
            let mut decoder = Decoder::new(&watched, entries().map(|(.., value)| value));
            for entry @ (.., value) in entries() {
                let value = decoder.decode(value);
                decoded.push((
                    entry,
                    value,
                    decoder.take_warnings(),
                    watched.missed_a_node.take(),
                ));
            }
        }
        // The collections that the record names are taken before any is chosen by its place.
        overlay.filled.extend(watched.filled.take());
        overlay.has_changed_contents = !overlay.filled.is_empty();
        let mut of_shared = Overlay::default();
        for ((address, label, saved), value, mut problems, missed_a_node) in decoded {
            let added = value.and_then(|value| match watched.wider_for(address) {
                Some(wider) => wider
                    .add_to(&mut of_shared, address, label, saved, value)
                    .map(|_| None),
                None => self.add_to(&mut overlay, address, label, saved, value),
            });
            match (added, missed_a_node) {
                (Ok(Some(written)), true) => overlay.unresolved.push(Unresolved {
                    address: address.clone(),
                    label: label.clone(),
                    value: saved.clone(),
                    written: super::deep_copy(written),
                }),
                (Err(problem), _) => problems.push(problem),
                _ => {}
            }
            let name = format!("{address}:{label}");
            let name = name.strip_prefix(".:").unwrap_or(&name);
            let describe = |problem| format!("the saved \"{name}\" was skipped: {problem}");
            overlay.warnings.extend(problems.iter().map(describe));
        }
        for fields in [&mut overlay.fields, &mut of_shared.fields] {
            fields.sort_by_key(|(part, field, _)| (*part, *field));
        }
        if let Some(Some(wider)) = watched.wider.get().filter(|_| !of_shared.is_empty()) {
            wider.restore(&Restore {
                extent: Extent::Overlay,
                overlay: &of_shared,
                is_player: false,
                remove_added: |_, _| {},
            });
        }
        overlay
    }

    /// Adds one change to the overlay. For a field, it gives the value as it will be written.
    fn add_to(
        &self,
        overlay: &mut Overlay,
        address: &str,
        label: &str,
        saved: &Value,
        value: Variant,
    ) -> Result<Option<Variant>, String> {
        let Some(index) = self.index_at(address) else {
            // Code made that node, and chance may have decided how many it makes.
            if address.split('/').any(|step| step.starts_with('@')) {
                return Ok(None);
            }
            return Err("the actor no longer has that node or object".to_owned());
        };
        let part = &self.parts[index];
        let is_it = |extra: &Extra| extra.part == index && extra.label == label;
        if let Some(extra) = self.extras.iter().position(is_it) {
            let value = self.in_place(address, label, saved, value, overlay);
            overlay.extras.push((extra, value));
        } else if label == OF_OBJECTS {
            overlay.of_objects.extend(decode_connections(saved, &value));
        } else if label == HOOK_ENTRIES {
            let is_hook = |extra: &Extra| extra.part == index && extra.path.is_none();
            let hook = self.extras.iter().position(is_hook);
            let hook = hook.ok_or("the node no longer has the hooks")?;
            let data = self.extras[hook].value.to_variant(&self.parts);
            let entries = codec::fit(value, VariantType::DICTIONARY, &data)?;
            if data.get_type() != entries.get_type() {
                return Err("the hook's data is no longer a dictionary".to_owned());
            }
            let data = data.call("merged", &[entries, true.to_variant()]);
            overlay.extras.push((hook, data));
        } else if let Some(field) = part.layout.field(label) {
            // The game has ignored this property since the save was made, which needs no warning.
            if part.mode(field) == FieldMode::Ignored {
                return Ok(None);
            }
            // The object may not list the property until the record's other values are written.
            let current = if part.layout.fields[field].is_listed {
                part.copy_of_value(field, &self.parts)
            } else {
                part.present_value(field).unwrap_or_default()
            };
            let value = codec::fit(value, part.layout.fields[field].declared, &current)?;
            let value = self.in_place(address, label, saved, value, overlay);
            if let Role::Object(held) = &part.role {
                held.recorded.borrow_mut().note_written(field);
            }
            overlay.fields.push((index, field, value.clone()));
            return Ok(Some(value));
        } else if let Some((field, cells)) = part.layout.cells(label) {
            if part.mode(field) != FieldMode::Ignored {
                let value = cells.with_changes(&part.copy_of_value(field, &self.parts), &value);
                let value = value.ok_or("it is no list of cells")?;
                overlay.fields.push((index, field, value));
            }
        } else if let Some(name) = label.strip_prefix(GAINED) {
            if part.general_mode() != FieldMode::Ignored {
                overlay.gained.push((index, name.to_owned(), value));
            }
        } else if label == LOST && index > 0 && part.is_node() {
            overlay.lost.push(index);
        } else if label == PARENT {
            let parent = value.object_id_unchecked();
            overlay.parents.extend(parent.map(|parent| (index, parent)));
        } else if let Some(label) = label.strip_prefix(CONNECTION) {
            let change = self.decode_connection(index, label, &value);
            let change = change.ok_or("that connection can no longer be made")?;
            overlay.connections.push(change);
        } else {
            return Err("there is no such property any more".to_owned());
        }
        Ok(None)
    }

    /// A save may cut any connection of the baseline, but make one only to a recordable method.
    fn decode_connection(
        &self,
        source: usize,
        label: &str,
        value: &Variant,
    ) -> Option<(CapturedConnection, bool)> {
        let is_named = |connection: &&CapturedConnection| {
            connection.source.id() == self.parts[source].id
                && self.connection_label(connection).as_deref() == Some(label)
        };
        if value.is_nil() {
            return Some((self.connections.iter().find(is_named)?.clone(), false));
        }
        let mut names = label.splitn(3, '/');
        let (signal, method) = (names.next()?, names.next()?);
        let target = self.object_at(names.next()?)?;
        let (source, rest) = (self.parts[source].id, values::items(value).into_iter());
        let connection =
            CapturedConnection::from_record(source, signal.into(), &target, method, rest)?;
        Some((connection, true))
    }

    /// Whether a field is still as an overlay wrote it.
    pub(super) fn is_as_overlaid(&self, overlay: &Overlay, part: usize, field: usize) -> bool {
        let both = overlay
            .field(part, field)
            .zip(self.parts[part].present_value(field));
        let field = &self.parts[part].layout.fields[field];
        both.is_some_and(|(written, present)| field.are_equal(written, &present))
    }

    /// Whether the game has left the value as it was written.
    pub fn still_holds(&self, unresolved: &Unresolved) -> bool {
        let present = self.index_at(&unresolved.address).and_then(|index| {
            let part = &self.parts[index];
            part.present_value(part.layout.field(&unresolved.label)?)
        });
        present.is_some_and(|present| values::equal(&present, &unresolved.written))
    }
}
