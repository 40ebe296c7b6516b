//! Making a living actor what a snapshot says, or that with a record laid over it.

use godot::prelude::*;

use super::classes::{self, Kind};
use super::differences::is_motion;
use super::layout::{Source, Store};
use super::wires::Span;
use super::{Mark, Overlay, Part, Snapshot, held, shape};
use crate::world::removal;
use crate::{bodies, engine};

/// A setter may change other values, so writing goes on until all is still, or this many times.
const PASSES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Everything but the `persistent_properties`.
    Resettable,
    Everything,
    /// Only what the overlay has: the actor is fresh.
    Overlay,
}

pub struct Restore<'a> {
    pub extent: Extent,
    pub overlay: &'a Overlay,
    /// A player stays where it stands, and keeps the nodes that it was given.
    pub is_player: bool,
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
                .any(|part| part.layout.works_unseen && !part.is_loose())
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
    pub fn mended(&self, overlay: &Overlay) -> (Snapshot, Vec<(InstanceId, InstanceId)>) {
        let mut mended = self.clone();
        let renewed = mended.remake_lost(&overlay.lost);
        (mended, renewed)
    }

    /// Restores the automatic set, and says whether a script's setter may have run.
    pub fn restore(&self, how: &Restore) -> bool {
        let whole = how.extent != Extent::Overlay;
        if whole {
            self.restore_shape(how.is_player);
            self.restore_wires();
        }
        self.apply_shape(how.overlay);
        if whole && how.overlay.is_empty() {
            for part in self
                .parts
                .iter()
                .filter(|part| part.layout.kind != Kind::Other && !part.is_loose())
            {
                part.object()
                    .inspect(|object| classes::rewind(part.layout.kind, &mut object.clone()));
            }
        }
        let mut written = Written::default();
        for _ in 0..PASSES {
            written.again = false;
            (0..self.parts.len()).for_each(|index| self.write_part(index, how, &mut written));
            if !written.again {
                break;
            }
        }
        // Last, since a setter may use a node that was lost only after it ran.
        for index in &how.overlay.lost {
            self.parts[*index].node().inspect(removal::remove_quietly);
        }
        if written.moved
            && let Some(actor) = self.parts[0].node()
        {
            bodies::teleported(&actor);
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

    fn write_part(&self, index: usize, how: &Restore, written: &mut Written) {
        let part = &self.parts[index];
        let is_overlaid = how.overlay.slots.iter().any(|(part, ..)| *part == index);
        if how.extent == Extent::Overlay && !is_overlaid {
            return;
        }
        let Some(mut object) = part.read(&mut written.row) else {
            return;
        };
        let row_is_same = *written.row == *part.row;
        for (at, slot) in part.layout.slots.iter().enumerate() {
            let overlaid = is_overlaid.then(|| how.overlay.slot(index, at)).flatten();
            let value = match (overlaid, part.mark(at), how.extent) {
                (Some(value), ..) if held::equal(&slot.get(&object), value) => continue,
                (Some(value), ..) => value.clone(),
                (None, Mark::Ignored, _)
                | (None, Mark::Kept, Extent::Resettable)
                | (None, _, Extent::Overlay) => continue,
                _ if row_is_same && matches!(slot.store, Store::Row(_)) => continue,
                _ if part.holds(at, &object, &written.row, &self.parts) => continue,
                _ => part.value(at, &self.parts),
            };
            if how.is_player && index == 0 && (slot.moves() || switches_off(slot, &value)) {
                continue;
            }
            // The level sets these, and it may be another level than that of the baseline.
            if how.is_player && slot.label.starts_with("limit_") && object.is_class("Camera2D") {
                continue;
            }
            slot.set(&mut object, &value);
            written.ran_scripts |= matches!(slot.source, Source::Variable | Source::Computed);
            written.moved |= is_motion(slot);
            written.again = true;
            if !object.is_instance_valid() {
                return;
            }
            // One part of a transform changes the others.
            if slot.moves() {
                part.read(&mut written.row);
            }
        }
    }

    /// Restores tracked paths and calls the hooks. Gives the addresses of the nodes that refused.
    pub fn restore_extras(&self, how: &Restore) -> Vec<String> {
        let mut refused = Vec::new();
        for (at, extra) in self.extras.iter().enumerate() {
            let overlaid = how.overlay.extras.iter().find(|(extra, _)| *extra == at);
            let value = match (overlaid, extra.mark, how.extent) {
                (Some((_, value)), ..) => value.clone(),
                (None, Mark::Kept, Extent::Resettable) | (None, _, Extent::Overlay) => continue,
                _ if extra.path.is_some()
                    && extra.value.matches(&extra.get(&self.parts), &self.parts) =>
                {
                    continue;
                }
                _ => extra.value.thaw(&self.parts),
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

/// A title screen may have hidden or stopped the player just as its baseline was taken.
fn switches_off(slot: &super::layout::Slot, value: &Variant) -> bool {
    use godot::classes::node::ProcessMode;
    match &*slot.label {
        "visible" => !value.booleanize(),
        "process_mode" => *value == ProcessMode::DISABLED.to_variant(),
        _ => false,
    }
}
