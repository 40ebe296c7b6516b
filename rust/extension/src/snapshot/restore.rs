//! Writing a snapshot to a living actor, with or without a record laid over it.

use engine::ffi::getters::RowBuffer;
use engine::ffi::is_same;
use engine::physics;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use super::classes::{Hooks, Rewind};
use super::comparison::Comparison;
use super::layout::{Field, Source};
use super::listed::Listing;
use super::{FieldMode, Overlay, Snapshot, shape, values};

/// A setter may change other values, so writing repeats until nothing changes, up to this often.
const PASSES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Everything is written except the `persistent_properties`.
    Resettable,
    Everything,
    /// Only the overlay's values are written.
    Overlay,
    /// The actor is new, and the overlay has all its changes. Other effects of setters are undone.
    Changes,
}

impl Extent {
    pub fn is_whole(self) -> bool {
        matches!(self, Extent::Resettable | Extent::Everything)
    }
}

pub struct Restore<'a> {
    pub extent: Extent,
    pub overlay: &'a Overlay,
    /// A player stays where it stands, and keeps the nodes that it was given.
    pub is_player: bool,
    /// This is called with each node that was added since the snapshot, and its parent.
    pub remove_added: fn(&Gd<Node>, &Gd<Node>),
}

impl Snapshot {
    /// Whether nodes are missing, other than those that the overlay removes anyway.
    pub fn has_lost_nodes(&self, overlay: &Overlay) -> bool {
        let lineage = |index| {
            std::iter::successors(Some(index), |at: &usize| {
                Some(self.parts[*at].parent).filter(|at| *at > 0)
            })
        };
        self.nodes().skip(1).any(|(index, _)| {
            self.is_lost(index) && !lineage(index).any(|at| overlay.lost.contains(&at))
        })
    }

    /// Makes the lost nodes again. Gives a snapshot that has them, and each old ID with the new.
    pub fn with_lost_nodes_remade(
        &self,
        overlay: &Overlay,
    ) -> (Snapshot, Vec<(InstanceId, InstanceId)>) {
        let mut copy = self.clone();
        copy.digest.set(None);
        let renewed = copy.remake_lost(&overlay.lost, &overlay.filled);
        (copy, renewed)
    }

    /// Restores the nodes, connections and fields, and says whether a script's setter may have run.
    pub fn restore(&self, how: &Restore) -> bool {
        let whole = how.extent.is_whole();
        if whole {
            self.restore_shape(how);
            self.restore_connections();
        }
        self.apply_shape(how.overlay);
        if whole && (how.overlay.is_empty() || (how.is_player && self.keeps_all(how.overlay))) {
            self.run_hooks(|hooks| &hooks.rewind);
        }
        let mut written = Written::default();
        let filled = self.filled_contents(how.overlay);
        written.owes_setters = how.overlay.has_changed_contents;
        for _ in 0..PASSES {
            written.needs_another_pass = false;
            let mut comparison = self.comparison_for(how);
            for index in 0..self.parts.len() {
                for _ in 0..PASSES {
                    if self.write_part(index, how, &mut comparison, &mut written) {
                        break;
                    }
                }
            }
            written.owes_setters = false;
            if !written.needs_another_pass {
                break;
            }
        }
        self.restore_gained(how);
        // A setter may have emptied its collection, to take over the items of that very one.
        for (collection, items) in filled {
            values::fill_if_changed(collection, items);
        }
        // A setter may have made some of these by itself.
        for connection in &how.overlay.of_objects {
            connection.connect();
        }
        // This comes last, since a setter may use a node that was lost only after it ran.
        for index in &how.overlay.lost {
            if let Some(node) = self.parts[*index].node() {
                engine::remove_quietly(&node);
            }
        }
        if written.moved
            && let Some(actor) = self.parts[0].node()
        {
            physics::teleported(&actor);
        }
        if whole {
            self.run_hooks(|hooks| &hooks.after_restore);
        }
        written.ran_scripts
    }

    fn run_hooks(&self, pick: fn(&Hooks) -> &[Rewind]) {
        for part in self.parts.iter().filter(|part| !part.in_ignored_branch()) {
            for hook in pick(&part.layout.hooks) {
                if let Some(mut object) = part.object() {
                    hook(&mut object);
                }
            }
        }
    }

    fn comparison_for<'a>(&'a self, how: &Restore<'a>) -> Comparison<'a> {
        Comparison::exact(&self.parts)
            .leaving(&how.overlay.filled, how.extent == Extent::Resettable)
    }

    /// Whether the overlay has only persistent values, so that the rest is as after a reset.
    fn keeps_all(&self, overlay: &Overlay) -> bool {
        let mut fields = overlay.fields.iter();
        fields.all(|(part, at, _)| self.parts[*part].mode(*at) == FieldMode::Persistent)
    }

    fn apply_shape(&self, overlay: &Overlay) {
        for (index, parent) in &overlay.parents {
            if let (Some(node), Some(parent)) = (self.parts[*index].node(), engine::node(*parent)) {
                shape::move_under(&node, &parent);
            }
        }
        for (connection, is_connected) in &overlay.connections {
            if *is_connected {
                connection.connect();
            } else {
                connection.disconnect();
            }
        }
    }

    /// Writes the fields that differ. Returns false if the part moved and needs another pass.
    fn write_part(
        &self,
        index: usize,
        how: &Restore,
        comparison: &mut Comparison,
        written: &mut Written,
    ) -> bool {
        let part = &self.parts[index];
        let is_overlaid = how.overlay.has_fields_of(index);
        // A node that becomes `top_level` stays where it is, which changes its own transform.
        let changes_top_level = || {
            let field = is_overlaid
                .then(|| part.layout.field("top_level"))
                .flatten();
            field.is_some_and(|field| how.overlay.field(index, field).is_some())
        };
        let extent = match how.extent {
            Extent::Changes if !written.ran_scripts && !changes_top_level() => Extent::Overlay,
            extent => extent,
        };
        if part.has_no_values() || (extent == Extent::Overlay && !is_overlaid) {
            return true;
        }
        let Some(mut object) = part.read(&mut written.row) else {
            return true;
        };
        let mut has_moved = false;
        let rows_differ = is_overlaid || written.row != *part.row();
        let mut listing = Listing::of(&part.layout);
        for at in part.layout.fields_to_compare(rows_differ) {
            let field = &part.layout.fields[at];
            if !listing.has(field, &object) {
                continue;
            }
            if how.is_player
                && matches!(field.source, Source::Variable)
                && part.mode(at) != FieldMode::Ignored
                && self.holds_added_node(&field.get(&object))
            {
                continue;
            }
            let overlaid = is_overlaid.then(|| how.overlay.field(index, at)).flatten();
            let value = match (overlaid, part.mode(at), extent) {
                (Some(value), ..) if is_written(field, &object, value, written) => continue,
                (Some(value), ..) => value.clone(),
                (None, FieldMode::Ignored, _)
                | (None, FieldMode::Persistent, Extent::Resettable)
                | (None, _, Extent::Overlay) => continue,
                _ if part.is_unchanged(at, &object, &written.row, comparison) => continue,
                (None, _, Extent::Changes) if may_be_unrecorded(&field.get(&object)) => continue,
                _ => part.value(at, comparison),
            };
            // A getter may have freed the object.
            if !object.is_instance_valid() {
                return true;
            }
            if how.is_player && is_left_to_the_level(index, field, &object, &value) {
                continue;
            }
            part.layout.write(field, &mut object, &value);
            listing.note_write(&value);
            if !(field.is_plain_variable() && self.has_no_accessors(written)) {
                written.needs_another_pass |= !field.has_no_side_effects;
                written.ran_scripts |= matches!(field.source, Source::Variable | Source::Computed);
            }
            if !object.is_instance_valid() {
                return true;
            }
            // Writing one field of a transform or a velocity changes the others.
            if field.is_motion() {
                part.read(&mut written.row);
                (has_moved, written.moved) = (true, true);
            }
        }
        !has_moved || (!is_overlaid && written.row == *part.row())
    }

    /// Without getters and setters, a variable changes alone, and no other value needs a second look.
    fn has_no_accessors(&self, written: &mut Written) -> bool {
        let ask = || self.parts.iter().all(|part| !part.layout.has_accessors());
        *written.has_no_accessors.get_or_insert_with(ask)
    }

    /// Restores tracked paths and calls the hooks. Gives the addresses of the nodes that refused.
    pub fn restore_extras(&self, how: &Restore) -> Vec<String> {
        let mut refused = Vec::new();
        for (at, extra) in self.extras.iter().enumerate() {
            let overlaid = how.overlay.extras.iter().find(|(extra, _)| *extra == at);
            let is_left = !how.extent.is_whole()
                || (extra.mode == FieldMode::Persistent && how.extent == Extent::Resettable);
            if overlaid.is_none() && is_left {
                continue;
            }
            extra.is_from_record.set(overlaid.is_some());
            let value = match overlaid {
                Some((_, value)) => value.clone(),
                _ if extra.path.is_some()
                    && self
                        .comparison_for(how)
                        .matches(&extra.value, &extra.get(&self.parts)) =>
                {
                    continue;
                }
                _ => self.comparison_for(how).restored(&extra.value),
            };
            if !extra.set(&self.parts, value) {
                refused.push(self.address(extra.part));
            }
        }
        refused
    }
}

/// What the writes of one restore have done so far.
#[derive(Default)]
struct Written {
    needs_another_pass: bool,
    moved: bool,
    ran_scripts: bool,
    /// Whether the overlay has changed collections in place, of which their setters have yet to hear.
    owes_setters: bool,
    has_no_accessors: Option<bool>,
    row: RowBuffer,
}

/// Whether a field has the overlay's value. A variable must get that very collection, which others
/// may hold too.
fn is_written(field: &Field, object: &Gd<Object>, value: &Variant, written: &Written) -> bool {
    match field.source {
        Source::Variable | Source::Computed
            if written.owes_setters && values::is_collection(value) =>
        {
            false
        }
        Source::Variable if values::is_collection(value) => is_same(&field.get(object), value),
        _ => field.are_equal(&field.get(object), value),
    }
}

/// A record can't hold every value of these types, so one that a setter made is left as it is.
fn may_be_unrecorded(value: &Variant) -> bool {
    use VariantType as T;
    [T::OBJECT, T::CALLABLE, T::SIGNAL, T::RID].contains(&value.get_type())
}

/// Whether this value must not be written to a player.
fn is_left_to_the_level(part: usize, field: &Field, object: &Gd<Object>, value: &Variant) -> bool {
    match (part, &*field.label) {
        // A title screen may have hidden or stopped the player just as its baseline was taken.
        (0, "visible") => !value.booleanize(),
        (0, "process_mode") => *value == ProcessMode::DISABLED.to_variant(),
        // The camera may be in another level than that of the baseline.
        (_, label) if label.starts_with("limit_") => object.is_class("Camera2D"),
        _ => part == 0 && field.is_transform,
    }
}
