//! How an actor differs from a snapshot, which is what its record holds.

use std::cell::LazyCell;

use engine::ffi;
use engine::ffi::getters::RowBuffer;
use engine::quirks::callables::text_of;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::classes::Nature;
use super::comparison::Comparison;
use super::connections::{Bind, Call, CapturedConnection, ConnectionSet, Scope};
use super::layout::{Field, Source, Store};
use super::listed::{GAINED, Listing};
use super::values::CapturedValue;
use super::{Extra, FieldMode, Part, Parts, Snapshot, scripts};

/// This label and the next two stand for changes that are no property.
pub(super) const LOST: &str = "@lost";
pub(super) const PARENT: &str = "@parent";
/// This label goes on with `signal/method/target`. Its value is null for a connection that was cut,
/// and `[flags, unbinds, binds…]` for a new one.
pub(super) const CONNECTION: &str = "@connection/";

pub struct Difference {
    pub address: String,
    pub label: String,
    pub value: Variant,
    /// Whether the value is one of the `persistent_properties`.
    pub kept: bool,
}

impl Difference {
    /// Makes the difference that says that the actor has another parent.
    pub fn moved_under(parent: &Gd<Node>) -> Self {
        Self {
            address: ".".to_owned(),
            label: PARENT.to_owned(),
            value: parent.to_variant(),
            kept: false,
        }
    }
}

impl Snapshot {
    pub fn has_kept(&self) -> bool {
        let keeps = |modes: &[FieldMode]| modes.contains(&FieldMode::Persistent);
        let mut of_parts = self.parts.iter().filter_map(|part| part.modes.as_deref());
        of_parts.any(keeps) || self.extras.iter().any(|extra| keeps(&[extra.mode]))
    }

    /// Whether a difference that another snapshot found is in something that this one captures.
    pub fn captures(&self, difference: &Difference) -> bool {
        self.index_at(&difference.address).is_some_and(|index| {
            let part = &self.parts[index];
            let field = part.layout.field(&difference.label);
            field.is_some_and(|field| part.mode(field) != FieldMode::Ignored)
        })
    }

    /// Gives the captured value, if the difference is in a property.
    pub fn value_before(&self, difference: &Difference) -> Option<Variant> {
        let index = self.index_at(&difference.address)?;
        let part = &self.parts[index];
        let is_it = |extra: &&Extra| extra.part == index && extra.label == difference.label;
        if let Some(field) = part.layout.field(&difference.label) {
            return Some(part.copy_of_value(field, &self.parts));
        }
        let extra = self.extras.iter().find(is_it)?;
        Some(extra.value.to_copy(&self.parts))
    }

    /// Lists what differs now. A player's position and velocity are left out. Its persistent
    /// properties are listed even if unchanged, since another level's player may start differently.
    pub fn differences(&self, is_player: bool) -> Vec<Difference> {
        let mut found = Vec::new();
        let mut add = |part: usize, label: &str, value: Variant, mode: FieldMode| {
            found.push(Difference {
                address: self.address(part),
                label: label.to_owned(),
                value,
                kept: mode == FieldMode::Persistent,
            });
        };
        let is_always_listed = |mode: FieldMode| is_player && mode == FieldMode::Persistent;
        let driven = LazyCell::new(|| self.driven_fields());
        // The next baseline will have the changes of a collection that outlasts the actor.
        let lasting = self
            .parts
            .collections
            .iter()
            .filter(|it| it.held.outlasts_the_actor());
        let with_lasting: FxHashSet<_> = lasting.map(|collection| collection.spot.part).collect();
        let mut row = RowBuffer::default();
        let mut comparison = Comparison::by_contents(&self.parts);
        for (index, part) in self.parts.iter().enumerate() {
            if index > 0 && part.is_node() && self.is_lost(index) {
                if !self.is_lost(part.parent) || part.parent == 0 {
                    add(index, LOST, true.to_variant(), FieldMode::Reset);
                }
                continue;
            }
            if part.has_no_values() {
                continue;
            }
            let Some(object) = part.read(&mut row) else {
                continue;
            };
            if let Some(parent) = is_player.then(|| self.kept_parent(index)).flatten() {
                add(index, PARENT, parent.to_variant(), FieldMode::Persistent);
            } else if let Some(parent) = self.new_parent(index) {
                add(index, PARENT, parent.to_variant(), FieldMode::Reset);
            }
            let rows_differ = row != *part.row() || part.modes.is_some();
            let is_driven = |label: &str| driven.contains(&(part.id, label.to_owned()));
            let mut listing = Listing::of(&part.layout);
            for (name, value) in listing.gained(&object) {
                let mode = part.general_mode();
                if mode != FieldMode::Ignored && !is_driven(&name) {
                    add(index, &format!("{GAINED}{name}"), value, mode);
                }
            }
            for at in part.layout.fields_to_compare(rows_differ) {
                let (field, mode) = (&part.layout.fields[at], part.mode(at));
                let is_recorded = part
                    .is_always_recorded(at)
                    .filter(|_| mode == FieldMode::Persistent);
                let is_listed = is_recorded.unwrap_or_else(|| {
                    is_always_listed(mode)
                        || (mode == FieldMode::Persistent
                            && with_lasting.contains(&index)
                            && part.has_collection_in(at))
                });
                let mut is_unchanged = || part.is_unchanged(at, &object, &row, &mut comparison);
                if mode == FieldMode::Ignored
                    || !listing.has(field, &object)
                    || (is_unchanged() && !is_listed)
                {
                    continue;
                }
                let value = field.get(&object);
                // Rows are compared bit by bit, and physics turns 0 into -0.
                let is_number = matches!(field.store, Store::Row(_));
                let is_left_out =
                    (is_number && !is_listed && value == part.copy_of_value(at, &self.parts))
                        || is_driven(&field.label)
                        || (is_player && index == 0 && field.is_motion())
                        || is_still_looping(part, field, &object, &value, &self.parts);
                match field.cells {
                    _ if is_left_out => {}
                    Some(cells) if !is_listed => {
                        let changes = cells.changes(&part.copy_of_value(at, &self.parts), &value);
                        add(index, &cells.label(), changes, mode);
                    }
                    _ => add(index, &field.label, value, mode),
                }
            }
        }
        for extra in &self.extras {
            let value = extra.get(&self.parts);
            let is_listed = is_always_listed(extra.mode)
                || (extra.path.is_some() && extra.is_from_record.get());
            if !comparison.matches(&extra.value, &value) || is_listed {
                add(extra.part, &extra.label, value, extra.mode);
            }
        }
        for (connection, value) in self.changed_connections() {
            if let Some(source) = self.index_of(connection.source.id())
                && let Some(label) = self.connection_label(&connection)
            {
                let label = format!("{CONNECTION}{label}");
                add(source, &label, value, FieldMode::Reset);
            }
        }
        found
    }

    /// Lists the fields that looping animations are changing now, each by object and label.
    fn driven_fields(&self) -> FxHashSet<(InstanceId, String)> {
        let mut driven = FxHashSet::default();
        for (_, part) in self.nodes() {
            for driven_by in &part.layout.hooks.driven {
                driven.extend(part.object().iter().flat_map(driven_by));
            }
        }
        driven
    }

    fn new_parent(&self, index: usize) -> Option<Gd<Node>> {
        let part = &self.parts[index];
        if index == 0 || !part.is_node() || part.in_ignored_branch() {
            return None;
        }
        engine::node(ffi::get_parent(part.id).filter(|id| *id != self.parts[part.parent].id)?)
    }

    /// Lists the inner connections that were cut or made, each with its value for a record.
    fn changed_connections(&self) -> Vec<(CapturedConnection, Variant)> {
        let Some(lists) = self.changed_lists() else {
            return Vec::new();
        };
        let present = lists.connections(&self.parts);
        let (then, now) = (
            ConnectionSet::of(&self.connections),
            ConnectionSet::of(&present),
        );
        let is_inside = |one: &&CapturedConnection| one.scope == Scope::Inside;
        let cut = self
            .connections
            .iter()
            .filter(|one| is_inside(one) && !now.has(one));
        let made = present
            .iter()
            .filter(|one| is_inside(one) && !then.has(one));
        cut.map(|one| (one.clone(), Variant::nil()))
            .chain(made.filter_map(|one| Some((one.clone(), self.connection_value(one)?))))
            .collect()
    }

    fn connection_value(&self, connection: &CapturedConnection) -> Option<Variant> {
        let Call::Method(call) = &connection.call else {
            return None;
        };
        let script = &self.parts[self.index_of(call.target.id())?].layout.script;
        let mut value = varray![connection.flags, call.unbinds as u32];
        value.extend(call.binds.iter().map(Bind::value));
        scripts::is_recordable(script.as_ref(), &call.name.to_string()).then(|| value.to_variant())
    }

    pub(super) fn connection_label(&self, connection: &CapturedConnection) -> Option<String> {
        let (method, target) = match &connection.call {
            Call::Method(call) => (call.name.to_string(), self.address_of(call.target.id())?),
            Call::Fixed(lambda) => (text_of(lambda.callable()?), String::new()),
            Call::Await(_) => return None,
        };
        Some(format!("{}/{method}/{target}", connection.signal))
    }
}

/// A loop that ran at the baseline and still does is no difference, wherever it has got to.
fn is_still_looping(
    part: &Part,
    field: &Field,
    object: &Gd<Object>,
    value: &Variant,
    parts: &Parts,
) -> bool {
    if let (Source::Live(live), Store::Value(index)) = (field.source, field.store)
        && let Nature::Progress(is_same_loop) = live.nature
    {
        let before = &part.values()[index];
        return !value.is_nil()
            && !matches!(before, CapturedValue::Nil)
            && is_same_loop(object, &before.to_copy(parts), value);
    }
    false
}
