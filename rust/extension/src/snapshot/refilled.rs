//! The values that a player's `refilled_properties` name.

use godot::prelude::*;

use super::comparison::Comparison;
use super::paths::{Path, PathLists};
use super::{FieldMode, Overlay, Snapshot};

/// The fields and extras of one snapshot that one entry stands for.
#[derive(Default)]
pub struct Listed {
    fields: Vec<(usize, usize)>,
    extras: Vec<usize>,
}

impl Snapshot {
    /// Finds what `path` names, without that which a longer path of `lists` names.
    pub fn listed_as(&self, path: &str, lists: &PathLists) -> Listed {
        let Some(actor) = self.parts[0].node() else {
            return Listed::default();
        };
        let paths = Path::all(&actor, lists);
        let mut listed = Listed::default();
        for (index, part) in self.parts.iter().enumerate() {
            for (at, field) in part.layout.fields.iter().enumerate() {
                if part.mode(at) == FieldMode::Persistent {
                    let name = format!("{}:{}", self.address(index), field.label);
                    let winner = paths.iter().rfind(|path| path.covers(&name));
                    if winner.is_some_and(|winner| winner.text == path) {
                        listed.fields.push((index, at));
                    }
                }
            }
        }
        let extras = self.extras.iter().enumerate();
        let extras = extras.filter(|(_, extra)| extra.label == path);
        listed.extras.extend(extras.map(|(at, _)| at));
        listed
    }

    /// Gives the listed values those that were captured. Runs game code.
    pub fn write_listed(&self, listed: &Listed) {
        for &(index, at) in &listed.fields {
            self.write_captured(index, at);
        }
        for extra in listed.extras.iter().map(|at| &self.extras[*at]) {
            if !extra.value.matches(&extra.get(&self.parts), &self.parts) {
                extra.set(&self.parts, extra.value.to_variant(&self.parts));
            }
        }
    }

    /// Gives one field its captured value, unless it has that already. Runs game code.
    pub(super) fn write_captured(&self, index: usize, at: usize) {
        let mut comparison = Comparison::exact(&self.parts);
        let (part, mut row) = (&self.parts[index], Default::default());
        if let Some(mut object) = part.read(&mut row)
            && !part.is_unchanged(at, &object, &row, &mut comparison)
        {
            let (field, value) = (&part.layout.fields[at], part.value(at, &mut comparison));
            part.layout.write(field, &mut object, &value);
        }
    }

    /// Gives a copy of the captured value of one of the actor's own properties.
    pub fn captured(&self, property: &str) -> Option<Variant> {
        let actor = &self.parts[0];
        Some(actor.copy_of_value(actor.layout.field(property)?, &self.parts))
    }
}

impl Overlay {
    pub fn leave_out(&mut self, listed: &Listed) {
        self.fields
            .retain(|(part, field, _)| !listed.fields.contains(&(*part, *field)));
        self.extras.retain(|(at, _)| !listed.extras.contains(at));
    }
}
