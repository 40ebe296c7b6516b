//! Properties that an instance lists by itself, such as the settings of an IK node. They come and go
//! with the values of other properties, and reading one that is gone is an error.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use godot::prelude::*;

use super::classes::filters::{self, Origin};
use super::classes::{Family, Variety};
use super::digest::Digest;
use super::layout::{Field, Layout};
use super::{FieldMode, Part, Restore, Snapshot, scripts};
use crate::codec;

/// This label goes on with the name of a property that the baseline didn't list.
pub const GAINED: &str = "@listed/";

/// Says how to tell which properties an instance of this object's class and script lists. That is
/// needless if they all list the same.
pub fn variety_for(object: &Gd<Object>) -> Option<Variety> {
    let lists_its_own = |script| scripts::defines(&script, "_get_property_list");
    if object.get_script().is_some_and(lists_its_own) || filters::foreign_code(object).is_some() {
        return Some(whole_list);
    }
    let families = Family::matching(object);
    // A later engine may make a class list properties, and the table of classes would not say so.
    let lists_some = || {
        let own = engine::properties_of(object);
        let captured = filters::captured(&families, object, &own, true);
        captured
            .iter()
            .any(|(_, origin)| *origin == Origin::Instance)
    };
    let of_family = families.iter().find_map(|family| family.variety);
    of_family.or_else(|| (object.is_class("Node") && lists_some()).then_some(whole_list))
}

/// Tells any two varieties apart, at the price of asking for the whole list.
pub fn whole_list(object: &Gd<Object>) -> u64 {
    let mut hasher = Digest::default();
    for property in engine::properties(object.get_property_list()) {
        if !property.name.starts_with("metadata/") {
            property.hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// Follows which of a layout's fields one object has, while the object is read and written.
pub struct Listing<'a> {
    layout: &'a Layout,
    /// The outer option is empty until the object is asked, and the inner one if it lists the same.
    changed: Option<Option<Rc<Layout>>>,
}

impl<'a> Listing<'a> {
    pub fn of(layout: &'a Layout) -> Self {
        Self {
            layout,
            changed: None,
        }
    }

    fn changed(&mut self, object: &Gd<Object>) -> Option<&Layout> {
        let changed = self
            .changed
            .get_or_insert_with(|| self.layout.changed(object));
        changed.as_deref()
    }

    /// Whether the field can be read and written now.
    #[inline]
    pub fn has(&mut self, field: &Field, object: &Gd<Object>) -> bool {
        !field.is_listed
            || field.entries.is_some()
            || self
                .changed(object)
                .is_none_or(|now| now.listed.contains_key(&field.name))
    }

    /// Counts, switches, names and resources decide what is listed. Quantities don't.
    pub fn note_write(&mut self, value: &Variant) {
        use VariantType as T;
        if ![T::FLOAT, T::VECTOR2, T::VECTOR3, T::COLOR].contains(&value.get_type()) {
            self.changed = None;
        }
    }

    /// Gives the label and the value of each property that the object lists now, and the layout doesn't.
    pub fn gained(&mut self, object: &Gd<Object>) -> Vec<(String, Variant)> {
        let layout = self.layout;
        let fields = self.changed(object).into_iter().flat_map(|now| &now.fields);
        fields
            .filter(|field| field.is_listed && !layout.listed.contains_key(&field.name))
            .map(|field| (field.label.clone(), field.get(object)))
            .filter(|(_, value)| !value.is_nil())
            .collect()
    }
}

impl Snapshot {
    /// Removes the entries that play has added, and writes the overlay's properties that the
    /// baseline didn't list. Call it once the fields that decide the lists are written.
    pub(super) fn restore_gained(&self, how: &Restore) {
        // A player keeps what it was given.
        if how.extent.is_whole() && !how.is_player {
            let parts = self
                .parts
                .iter()
                .filter(|part| part.layout.hooks.entries.is_some());
            for part in parts {
                remove_gained(part);
            }
        }
        for values in how.overlay.gained.chunk_by(|one, other| one.0 == other.0) {
            let index = values[0].0;
            let mut waiting = values
                .iter()
                .map(|(_, name, value)| (&**name, value))
                .collect();
            write_gained(&self.parts[index], &mut waiting);
            if let (Some(name), Some(actor)) = (waiting.keys().min(), self.parts[0].node()) {
                let (actor, address) = (engine::describe(&actor), self.address(index));
                engine::warn(format!(
                    "{actor}: the saved \"{address}:{name}\" was skipped: there is no such property any more"
                ));
            }
        }
    }
}

fn remove_gained(part: &Part) {
    let Some(mut object) = part.object() else {
        return;
    };
    for (name, _) in Listing::of(&part.layout).gained(&object) {
        if let Some(entries) = part.layout.hooks.entries_with(&name)
            && part.general_mode() == FieldMode::Reset
        {
            (entries.remove)(&mut object, &name);
        }
    }
}

/// Writes the values in the order of the object's list, which may grow with each. A save can thus
/// reach no other property. What could not be written stays in `waiting`.
fn write_gained(part: &Part, waiting: &mut rustc_hash::FxHashMap<&str, &Variant>) {
    waiting.retain(|name, value| {
        let is_entry = part.layout.hooks.entries_with(name).is_some();
        if let Some(mut object) = part.object().filter(|_| is_entry) {
            object.set(*name, value);
        }
        !is_entry
    });
    let mut count = usize::MAX;
    while (1..count).contains(&waiting.len()) {
        count = waiting.len();
        let Some(layout) = part.object().map(|object| Layout::of(&object)) else {
            return;
        };
        let mut listing = Listing::of(&layout);
        for field in layout.fields.iter().filter(|field| field.is_listed) {
            if let Some(value) = waiting.get(&*field.label)
                && let Some(mut object) = part.object().filter(|it| listing.has(field, it))
                && let present = field.get(&object)
                && let Ok(value) = codec::fit((*value).clone(), field.declared, &present)
            {
                waiting.remove(&*field.label);
                if !field.are_equal(&present, &value) && object.is_instance_valid() {
                    layout.write(field, &mut object, &value);
                    listing.note_write(&value);
                }
            }
        }
    }
}
