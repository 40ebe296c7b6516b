//! Where the value that a snapshot has for one field came from.

use std::rc::Rc;

use engine::ffi;
use godot::classes::ClassDb;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::script::{Literal, Origin, Receiver, Write};

use super::InFile;
use super::analysis::Analysis;
use crate::snapshot::cells::CELLS;
use crate::snapshot::layout::{Field, Source, Store};
use crate::snapshot::values::CapturedValue;
use crate::snapshot::{Part, Snapshot};

pub struct Origins<'a> {
    snapshot: &'a Snapshot,
    pub analysis: Rc<Analysis>,
    /// The class of each part that has a script.
    pub classes: Vec<Option<usize>>,
    own_classes: FxHashSet<usize>,
    in_file: InFile,
}

/// How sure it is that a write went to a part.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Sure,
    Possible,
}

impl<'a> Origins<'a> {
    pub fn of(snapshot: &'a Snapshot, in_file: InFile) -> Self {
        let analysis = Analysis::around(snapshot);
        let class_of = |part: &Part| analysis.class_of(part.layout.script.as_ref()?);
        let classes: Vec<_> = snapshot.parts.iter().map(class_of).collect();
        Self {
            snapshot,
            own_classes: classes.iter().flatten().copied().collect(),
            classes,
            analysis,
            in_file,
        }
    }

    /// Lists the fields of a part that chance has set.
    pub fn rolled_fields(&self, index: usize) -> Vec<usize> {
        let labels = &self.analysis.rolled_labels;
        let is_aimed_at = |label: &&String| {
            let mut writes = self.analysis.writes[*label].iter();
            writes.any(|(write, origin)| {
                *origin > Origin::Outside && self.aim(write, index).is_some()
            })
        };
        let fields = &self.snapshot.parts[index].layout.fields;
        let mut found = Vec::new();
        for label in labels.iter().filter(is_aimed_at) {
            let is_named = |at: &usize| label_of(&fields[*at]) == label;
            let is_rolled = |at: &usize| self.origin(index, *at) == Some(Origin::Rolled);
            found.extend((0..fields.len()).filter(is_named).filter(is_rolled));
        }
        found
    }

    /// Returns `None` if no start-up code that WSRF has read writes to the field.
    fn origin(&self, index: usize, at: usize) -> Option<Origin> {
        let part = &self.snapshot.parts[index];
        let field = &part.layout.fields[at];
        let is_object = matches!(field.store, Store::Value(at) if is_object(&part.values()[at]));
        let writes = self.analysis.writes.get(label_of(field))?.iter();
        let origins = writes.filter_map(|(write, origin)| {
            let aim = self
                .aim(write, index)
                .filter(|_| !(write.is_inside && is_object))?;
            // Where the code leaves it open, a value that is still the designer's was not rolled.
            let is_rolled = match (*origin, aim) {
                (Origin::Authored | Origin::Outside, Aim::Possible) if !is_variable(field) => {
                    return None;
                }
                (Origin::Authored | Origin::Outside, _) => return Some(*origin),
                (Origin::Rolled, Aim::Sure) => true,
                _ => match self.is_as_in_file(part, at) {
                    Some(is_same) => !is_same,
                    None => {
                        aim == Aim::Sure || is_variable(field) || !self.is_engines_default(part, at)
                    }
                },
            };
            Some(if is_rolled {
                Origin::Rolled
            } else {
                Origin::Authored
            })
        });
        origins.max()
    }

    /// Whether the field was set from the state of the game, and is no reference.
    pub fn is_from_outside(&self, index: usize, at: usize) -> bool {
        self.origin(index, at) == Some(Origin::Outside) && self.holds_no_object(index, at)
    }

    /// Whether code that WSRF has not read may have set the field.
    pub fn is_unexplained(&self, index: usize, at: usize) -> bool {
        let part = &self.snapshot.parts[index];
        let field = &part.layout.fields[at];
        if matches!(field.source, Source::Live(_) | Source::Computed) {
            return false;
        }
        let outlines = self.classes[index].map(|it| &self.analysis.program.classes[it].outlines);
        let mut outlines = outlines.into_iter().flatten();
        let declared = outlines.find_map(|outline| outline.variables.get(&field.label));
        if is_variable(field) && declared.is_none() {
            return part
                .layout
                .script
                .as_ref()
                .is_some_and(|it| !it.is_class("GDScript"))
                && self.holds_no_object(index, at);
        }
        if !part.is_node() || self.origin(index, at).is_some() || !self.holds_no_object(index, at) {
            return false;
        }
        let value = part.copy_of_value(at, &self.snapshot.parts);
        let is_authored = self
            .is_as_in_file(part, at)
            .unwrap_or_else(|| match declared {
                Some(Some(Literal::Empty)) => !value.booleanize(),
                Some(Some(Literal::Number(number))) => is_alike(&value, &number.to_variant()),
                Some(Some(Literal::Text(text))) => value.stringify() == text.as_str(),
                Some(None) => true,
                None => self.is_engines_default(part, at),
            });
        !is_authored
    }

    fn holds_no_object(&self, index: usize, at: usize) -> bool {
        let parts = &self.snapshot.parts;
        let Store::Value(at) = parts[index].layout.fields[at].store else {
            return true;
        };
        let is_plain = |it: &CapturedValue| {
            !is_object(it) && !it.is_bound() && !matches!(it, CapturedValue::Shared(_))
        };
        match &parts[index].values()[at] {
            CapturedValue::Collection(top) => parts
                .collections_from(*top)
                .all(|it| parts.collections[it].items.iter().all(is_plain)),
            other => is_plain(other),
        }
    }

    fn aim(&self, write: &Write, index: usize) -> Option<Aim> {
        let (part, class) = (&self.snapshot.parts[index], self.classes[index]);
        let is_by_the_actor = || self.own_classes.contains(&write.writer);
        match &write.receiver {
            Receiver::Own => (class == Some(write.writer)).then_some(Aim::Sure),
            Receiver::Class(base) => self
                .analysis
                .program
                .is_a(class?, *base)
                .then_some(Aim::Possible),
            Receiver::Node(name) if index == 0 => {
                (ffi::get_name(part.id) == name.as_str()).then_some(Aim::Sure)
            }
            Receiver::Node(name) if !part.is_node() || part.step != name.as_str() => None,
            Receiver::Node(_) if is_by_the_actor() => Some(Aim::Sure),
            _ => (part.is_node() || class.is_some() || is_by_the_actor()).then_some(Aim::Possible),
        }
    }

    /// Returns `None` if no scene file sets the field.
    fn is_as_in_file(&self, part: &Part, at: usize) -> Option<bool> {
        let field = &part.layout.fields[at];
        let name = if is_in_3d_transform(part, field) {
            "transform"
        } else {
            &field.label
        };
        let stored = (self.in_file)(&part.node()?, name)?;
        Some(self.has_value(part, at, &stored))
    }

    fn is_engines_default(&self, part: &Part, at: usize) -> bool {
        let field = &part.layout.fields[at];
        let default = if is_in_3d_transform(part, field) {
            Transform3D::IDENTITY.to_variant()
        } else {
            ClassDb::singleton().class_get_property_default_value(&part.layout.class, &field.name)
        };
        self.has_value(part, at, &default)
    }

    fn has_value(&self, part: &Part, at: usize, stored: &Variant) -> bool {
        let field = &part.layout.fields[at];
        let value = |at| part.copy_of_value(at, &self.snapshot.parts);
        match (stored.try_to::<Transform3D>(), part.layout.field("basis")) {
            (Ok(stored), _) if field.label == "position" => value(at) == stored.origin.to_variant(),
            (Ok(stored), Some(basis)) if field.is_transform => {
                is_alike(&value(basis), &stored.basis.to_variant())
            }
            _ => field.are_equal(&value(at), stored) || is_alike(&value(at), stored),
        }
    }
}

pub fn is_variable(field: &Field) -> bool {
    matches!(field.source, Source::Variable | Source::Computed)
}

fn label_of(field: &Field) -> &str {
    field.cells.map_or(&field.label, |_| CELLS)
}

/// A scene file holds these fields of a 3D node as one `transform`.
fn is_in_3d_transform(part: &Part, field: &Field) -> bool {
    field.is_transform && field.label != "top_level" && part.layout.field("basis").is_some()
}

fn is_object(captured: &CapturedValue) -> bool {
    match captured {
        CapturedValue::Value(value) => value.get_type() == VariantType::OBJECT,
        CapturedValue::Shared(shared) => shared.held.value.get_type() == VariantType::OBJECT,
        other => matches!(other, CapturedValue::Part(_) | CapturedValue::Node(_)),
    }
}

/// A file's number may have another type or precision than its property.
fn is_alike(one: &Variant, other: &Variant) -> bool {
    use godot::builtin::math::ApproxEq;
    let number = |value: &Variant| Some(value.try_to_relaxed::<f64>().ok()? as f32);
    if let (Ok(one), Ok(other)) = (one.try_to::<Basis>(), other.try_to::<Basis>()) {
        return one.approx_eq(&other);
    }
    let is_whole = one.get_type() == VariantType::INT && other.get_type() == VariantType::INT;
    one == other || (!is_whole && number(one).is_some() && number(one) == number(other))
}
