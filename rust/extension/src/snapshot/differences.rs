//! How an actor differs from a snapshot, which is what its record holds.

use engine::ffi;
use godot::prelude::*;

use super::classes::Kind;
use super::layout::{Slot, Store};
use super::values::CapturedValue;
use super::wires::{Bind, Call, CapturedConnection, Span};
use super::{Extra, Mark, Part, Snapshot, animation};

/// Labels for what is no property.
pub(super) const LOST: &str = "@lost";
pub(super) const PARENT: &str = "@parent";
/// Followed by `signal/method/target`. Null for a cut connection, else `[flags, unbinds, binds…]`.
pub(super) const WIRE: &str = "@connection/";

pub struct Difference {
    pub address: String,
    pub label: String,
    pub value: Variant,
    /// One of the `persistent_properties`.
    pub kept: bool,
}

impl Difference {
    /// The actor stands under another parent.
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
        let is_kept = |part: &Part| {
            part.marks
                .as_ref()
                .is_some_and(|marks| marks.contains(&Mark::Kept))
        };
        self.parts.iter().any(is_kept) || self.extras.iter().any(|extra| extra.mark == Mark::Kept)
    }

    /// Whether a difference that another snapshot found is in something that this one captures.
    pub fn captures(&self, difference: &Difference) -> bool {
        let part = self
            .index_at(&difference.address)
            .map(|index| &self.parts[index]);
        part.is_some_and(|part| {
            part.layout
                .slot(&difference.label)
                .is_some_and(|slot| part.mark(slot) != Mark::Ignored)
        })
    }

    /// The captured value, where the difference is in a property.
    pub fn value_before(&self, difference: &Difference) -> Option<Variant> {
        let index = self.index_at(&difference.address)?;
        let part = &self.parts[index];
        let is_it = |extra: &&Extra| extra.part == index && extra.label == difference.label;
        match part.layout.slot(&difference.label) {
            Some(slot) => Some(part.value(slot, &self.parts)),
            None => Some(
                self.extras
                    .iter()
                    .find(is_it)?
                    .value
                    .to_variant(&self.parts),
            ),
        }
    }

    /// A player's place is never its record's business. What it keeps is listed even where unchanged,
    /// since the player of another level may start out differently.
    pub fn differences(&self, is_player: bool) -> Vec<Difference> {
        let mut found = Vec::new();
        let mut add = |part: usize, label: &str, value: Variant, mark: Mark| {
            found.push(Difference {
                address: self.address(part),
                label: label.to_owned(),
                value,
                kept: mark == Mark::Kept,
            });
        };
        let is_due = |mark: Mark| is_player && mark == Mark::Kept;
        let driven: Vec<_> = (self.nodes())
            .filter(|(_, part)| part.layout.kind != Kind::Other)
            .filter_map(|(_, part)| Some(animation::driven_by(part.layout.kind, &part.object()?)))
            .flatten()
            .collect();
        let mut row = Vec::with_capacity(64);
        for (index, part) in self.parts.iter().enumerate() {
            if index > 0 && part.is_node() && self.is_lost(index) {
                if !self.is_lost(part.parent) || part.parent == 0 {
                    add(index, LOST, true.to_variant(), Mark::Reset);
                }
                continue;
            }
            let Some(object) = (!part.is_bare()).then(|| part.read(&mut row)).flatten() else {
                continue;
            };
            if let Some(parent) = self.new_parent(index) {
                add(index, PARENT, parent.to_variant(), Mark::Reset);
            }
            for at in part
                .layout
                .suspects(*row != *part.row || part.marks.is_some())
            {
                let (slot, mark) = (&part.layout.slots[at], part.mark(at));
                if mark == Mark::Ignored {
                    continue;
                }
                if part.holds(at, &object, &row, &self.parts) && !is_due(mark) {
                    continue;
                }
                let value = slot.get(&object);
                // Rows are compared bit by bit, and physics turns 0 into -0.
                if matches!(slot.store, Store::Row(_))
                    && !is_due(mark)
                    && value == part.value(at, &self.parts)
                {
                    continue;
                }
                let is_driven = driven
                    .iter()
                    .any(|(id, label)| *id == part.id && *label == slot.label);
                let is_place = is_player && index == 0 && slot.is_motion();
                if !is_driven && !is_place && !is_still_looping(part, slot, &object, &value) {
                    add(index, &slot.label, value, mark);
                }
            }
        }
        for extra in &self.extras {
            let value = extra.get(&self.parts);
            if !extra.value.matches(&value, &self.parts) || is_due(extra.mark) {
                add(extra.part, &extra.label, value, extra.mark);
            }
        }
        for (wire, value) in self.changed_wires() {
            if let (Some(source), Some(label)) =
                (self.index_of(wire.source.id()), self.wire_label(&wire))
            {
                add(source, &format!("{WIRE}{label}"), value, Mark::Reset);
            }
        }
        found
    }

    fn new_parent(&self, index: usize) -> Option<Gd<Node>> {
        let part = Some(&self.parts[index])
            .filter(|part| index > 0 && part.is_node() && !part.is_loose())?;
        engine::node(
            ffi::get_parent(part.id).filter(|parent| *parent != self.parts[part.parent].id)?,
        )
    }

    fn changed_wires(&self) -> Vec<(CapturedConnection, Variant)> {
        let Some(present) = self
            .changed_wiring()
            .map(|wiring| wiring.wires(&self.parts))
        else {
            return Vec::new();
        };
        let only_in = |these: &[CapturedConnection],
                       those: &[CapturedConnection]|
         -> Vec<CapturedConnection> {
            let is_new =
                |wire: &&CapturedConnection| wire.span == Span::Inside && !wire.is_among(those);
            these.iter().filter(is_new).cloned().collect()
        };
        let cut = only_in(&self.wires, &present)
            .into_iter()
            .map(|wire| (wire, Variant::nil()));
        let made = only_in(&present, &self.wires)
            .into_iter()
            .filter_map(|wire| {
                let Call::Method {
                    target,
                    name,
                    binds,
                    unbinds,
                } = &wire.call
                else {
                    return None;
                };
                let script = &self.parts[self.index_of(target.id())?].layout.script;
                let fields = [wire.flags.to_variant(), (*unbinds as u32).to_variant()];
                let fields: VarArray = fields
                    .into_iter()
                    .chain(binds.iter().map(Bind::value))
                    .collect();
                super::scripts::is_recordable(script.as_ref(), &name.to_string())
                    .then(|| (wire, fields.to_variant()))
            });
        cut.chain(made).collect()
    }

    pub(super) fn wire_label(&self, wire: &CapturedConnection) -> Option<String> {
        match &wire.call {
            Call::Method { target, name, .. } => Some(format!(
                "{}/{name}/{}",
                wire.signal,
                self.address_of(target.id())?
            )),
            Call::Fixed(lambda) => Some(format!("{}/{}/", wire.signal, lambda.callable()?)),
            Call::Await(_) => None,
        }
    }
}

/// A loop that ran at the baseline and still does is no difference, wherever it has got to.
fn is_still_looping(part: &Part, slot: &Slot, object: &Gd<Object>, value: &Variant) -> bool {
    let Store::Value(index) = slot.store else {
        return false;
    };
    let baseline = &part.values[index];
    let ran_then_and_now = !value.is_nil() && !matches!(baseline, CapturedValue::Nil);
    match &*slot.label {
        "@time_left" => ran_then_and_now && !object.get("one_shot").booleanize(),
        "@sound" => ran_then_and_now,
        "@animation" => {
            let name = |value: &Variant| animation::played(value).map(|(name, ..)| name);
            animation::looping(object).is_some() && name(value) == name(&baseline.to_variant(&[]))
        }
        _ => false,
    }
}
