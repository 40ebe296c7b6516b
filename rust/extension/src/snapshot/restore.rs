//! Making a living actor what a snapshot says, or that with a record laid over it.

use engine::physics;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use super::classes::Kind;
use super::layout::{Slot, Source};
use super::wires::Span;
use super::{Mark, Overlay, Part, Snapshot, shape, values, writing};

/// A setter may change other values, so writing goes on until all is still, or this many times.
const PASSES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Everything but the `persistent_properties`.
    Resettable,
    Everything,
    /// Only what the overlay has.
    Overlay,
    /// The actor is fresh, and the overlay has all its changes: whatever else its setters do is undone.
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
    /// Gets each node that was added since the snapshot, and its parent.
    pub remove_added: fn(&Gd<Node>, &Gd<Node>),
}

impl Snapshot {
    /// Whether a restore in place would leave no trace of what happened since.
    pub fn can_restore_exactly(&self, overlay: &Overlay) -> bool {
        let has_hidden_state = |part: &Part| match (part.layout.kind, part.node()) {
            // A target can be moved, but never taken back.
            (Kind::NavigationAgent, Some(agent)) => {
                part.layout.slot("target_position").is_some_and(|slot| {
                    part.mark(slot) != Mark::Ignored
                        && agent.get("target_position") != part.value(slot, &self.parts)
                })
            }
            // A burst that is under way can't be called off.
            (Kind::Particles, Some(particles)) => {
                particles.get("one_shot").booleanize() && particles.has_connections("finished")
            }
            _ => false,
        };
        let is_special =
            |part: &&Part| [Kind::NavigationAgent, Kind::Particles].contains(&part.layout.kind);
        self.tweens.is_empty()
            && !self
                .parts
                .iter()
                .any(|part| part.layout.may_have_pending_work && !part.is_loose())
            && !self.wires.iter().any(|wire| wire.span == Span::Passing)
            && !self.has_lost_nodes(overlay)
            && !self.parts.iter().filter(is_special).any(has_hidden_state)
    }

    /// Whether nodes are missing that the overlay doesn't do without.
    pub fn has_lost_nodes(&self, overlay: &Overlay) -> bool {
        let lineage = |index| {
            std::iter::successors(Some(index), |at: &usize| {
                Some(self.parts[*at].parent).filter(|at| *at > 0)
            })
        };
        (self.nodes().skip(1)).any(|(index, _)| {
            self.is_lost(index) && !lineage(index).any(|at| overlay.lost.contains(&at))
        })
    }

    /// This snapshot with its lost nodes made again, and each old ID with the new.
    pub fn with_lost_nodes_remade(
        &self,
        overlay: &Overlay,
    ) -> (Snapshot, Vec<(InstanceId, InstanceId)>) {
        let mut mended = self.clone();
        mended.wiring.set(None);
        let renewed = mended.remake_lost(&overlay.lost);
        (mended, renewed)
    }

    /// Restores the automatic set, and says whether a script's setter may have run.
    pub fn restore(&self, how: &Restore) -> bool {
        let whole = how.extent.is_whole();

        if whole {
            self.restore_shape(how);
            self.restore_wires();
        }
        self.apply_shape(how.overlay);
        if whole && how.overlay.is_empty() {
            for part in self
                .parts
                .iter()
                .filter(|part| part.layout.kind != Kind::Other && !part.is_loose())
            {
                if let Some(mut object) = part.object() {
                    writing::rewind(part.layout.kind, &mut object);
                }
            }
        }

        let mut written = Written {
            row: Vec::with_capacity(64),
            ..Written::default()
        };
        for _ in 0..PASSES {
            written.again = false;
            for index in 0..self.parts.len() {
                for _ in 0..PASSES {
                    if self.write_part(index, how, &mut written) {
                        break;
                    }
                }
            }
            if !written.again {
                break;
            }
        }
        // Last, since a setter may use a node that was lost only after it ran.
        for index in &how.overlay.lost {
            self.parts[*index].node().inspect(engine::remove_quietly);
        }
        if written.moved
            && let Some(actor) = self.parts[0].node()
        {
            physics::teleported(&actor);
        }
        written.ran_scripts
    }

    fn apply_shape(&self, overlay: &Overlay) {
        for (index, parent) in &overlay.parents {
            if let (Some(node), Some(parent)) = (self.parts[*index].node(), engine::node(*parent)) {
                shape::move_under(&node, &parent);
            }
        }
        for (wire, is_connected) in &overlay.wires {
            if *is_connected {
                wire.connect()
            } else {
                wire.disconnect()
            }
        }
    }

    /// Says whether the part is done, as far as its own quiet slots go.
    fn write_part(&self, index: usize, how: &Restore, written: &mut Written) -> bool {
        let part = &self.parts[index];
        let is_overlaid = how.overlay.slots.iter().any(|(part, ..)| *part == index);
        let extent = match how.extent {
            Extent::Changes if !written.ran_scripts => Extent::Overlay,
            extent => extent,
        };
        if part.is_bare() || (extent == Extent::Overlay && !is_overlaid) {
            return true;
        }
        let Some(mut object) = part.read(&mut written.row) else {
            return true;
        };
        let mut has_moved = false;
        for at in part
            .layout
            .suspects(is_overlaid || *written.row != *part.row)
        {
            let slot = &part.layout.slots[at];
            let overlaid = is_overlaid.then(|| how.overlay.slot(index, at)).flatten();
            let value = match (overlaid, part.mark(at), extent) {
                (Some(value), ..) if values::equal(&slot.get(&object), value) => continue,
                (Some(value), ..) => value.clone(),
                (None, Mark::Ignored, _)
                | (None, Mark::Kept, Extent::Resettable)
                | (None, _, Extent::Overlay) => continue,
                _ if part.holds(at, &object, &written.row, &self.parts) => continue,
                (None, _, Extent::Changes) if may_be_unrecorded(&slot.get(&object)) => continue,
                _ => part.value(at, &self.parts),
            };
            // A getter may have freed it.
            if !object.is_instance_valid() {
                return true;
            }
            if how.is_player && is_left_to_the_level(index, slot, &object, &value) {
                continue;
            }
            slot.set(&mut object, &value);
            written.again |= !slot.is_quiet;
            written.ran_scripts |= matches!(slot.source, Source::Variable | Source::Computed);
            if !object.is_instance_valid() {
                return true;
            }
            // One part of a motion changes the others.
            if slot.is_motion() {
                part.read(&mut written.row);
                (has_moved, written.moved) = (true, true);
            }
        }
        !has_moved || (!is_overlaid && *written.row == *part.row)
    }

    /// Restores tracked paths and calls the hooks. Gives the addresses of the nodes that refused.
    pub fn restore_extras(&self, how: &Restore) -> Vec<String> {
        let mut refused = Vec::new();
        for (at, extra) in self.extras.iter().enumerate() {
            let overlaid = how.overlay.extras.iter().find(|(extra, _)| *extra == at);
            let value = match (overlaid, extra.mark, how.extent) {
                (Some((_, value)), ..) => value.clone(),
                (None, Mark::Kept, Extent::Resettable) => continue,
                (None, _, extent) if !extent.is_whole() => continue,
                _ if extra.path.is_some()
                    && extra.value.matches(&extra.get(&self.parts), &self.parts) =>
                {
                    continue;
                }
                _ => extra.value.to_variant(&self.parts),
            };
            if !extra.set(&self.parts, value) {
                refused.push(self.address(extra.part));
            }
        }
        refused
    }
}

#[derive(Default)]
struct Written {
    again: bool,
    moved: bool,
    ran_scripts: bool,
    row: Vec<u64>,
}

/// A record can't hold every such value, so a setter that makes one knows best.
fn may_be_unrecorded(value: &Variant) -> bool {
    use VariantType as T;
    matches!(
        value.get_type(),
        T::OBJECT | T::CALLABLE | T::SIGNAL | T::RID
    )
}

/// What is never written to a player.
fn is_left_to_the_level(part: usize, slot: &Slot, object: &Gd<Object>, value: &Variant) -> bool {
    match (part, &*slot.label) {
        // A title screen may have hidden or stopped it just as its baseline was taken.
        (0, "visible") => !value.booleanize(),
        (0, "process_mode") => *value == ProcessMode::DISABLED.to_variant(),
        // It may be in another level than that of the baseline.
        (_, label) if label.starts_with("limit_") => object.is_class("Camera2D"),
        _ => part == 0 && slot.moves,
    }
}
