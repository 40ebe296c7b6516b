//! Keeps a player's nodes and variables in agreement.
//!
//! A player keeps the nodes that were added to it, so it keeps the variables that hold them too.
//! Where the game has swapped or moved one of its first nodes, its own setters undo that first.

use engine::ffi;
use godot::prelude::*;

use super::layout::Source;
use super::{Extent, FieldMode, Overlay, Part, Snapshot, shape, values};
use crate::project::markers::has_component;

/// A variable that held some of the snapshot's nodes, and holds added ones in their place.
struct Swap {
    part: usize,
    field: usize,
    own: Vec<usize>,
    added: Vec<InstanceId>,
}

/// What is left to do once the setters have undone their work.
#[derive(Default)]
pub struct Undone {
    /// These variables get the snapshot's nodes again.
    swaps: Vec<Swap>,
    /// This gives the persistent variables their values again, and so redoes their setters' work.
    pub redo: Overlay,
}

impl Snapshot {
    /// Whether a value is a node that was added under the player, or a collection with such an item.
    pub(super) fn holds_added_node(&self, value: &Variant) -> bool {
        nodes_in(value).into_iter().any(|id| self.was_added(id))
    }

    /// An actor that the player carries is not its own, since a reset may take it away.
    fn was_added(&self, node: InstanceId) -> bool {
        let player = self.parts[0].id;
        let mut between = ffi::lineage(node).take_while(|above| *above != player);
        ffi::lineage(node).any(|above| above == player)
            && self.index_of(node).is_none()
            && !between.any(|it| has_component(it) || ffi::is_queued_for_deletion(it))
    }

    /// Whether one of its first nodes was freed, moved, or replaced in a variable.
    pub fn has_swapped_nodes(&self) -> bool {
        let is_misplaced = |index: usize| {
            let is_watched = !self.parts[index].in_ignored_branch();
            is_watched && self.is_moved(index) && !self.is_move_kept(index)
        };
        (1..self.nodes().count()).any(|index| self.is_lost(index) || is_misplaced(index))
            || !self.swaps().is_empty()
    }

    pub fn lost_nodes(&self) -> Vec<usize> {
        (1..self.nodes().count())
            .filter(|index| self.is_lost(*index))
            .collect()
    }

    /// Returns the plain variables to their captured values, and removes what stands in for the
    /// nodes that were `lost`. Runs game code.
    pub fn undo_setters(&self, lost: &[usize], extent: Extent) -> Undone {
        let stand_ins = || lost.iter().flat_map(|index| self.added_beside(*index));
        let earlier: Vec<_> = stand_ins().collect();
        let mut redo = self.rewind_variables();
        let mut unwanted: Vec<_> = stand_ins()
            .filter(|it| it.1 || !earlier.contains(it))
            .map(|(node, _)| node)
            .collect();
        let mut swaps = self.swaps();
        swaps.retain(|swap| {
            let replaced = swap.own.iter().filter(|index| lost.contains(index));
            let is_kept = extent == Extent::Resettable
                && self.parts[swap.part].mode(swap.field) == FieldMode::Persistent;
            if is_kept {
                redo.lost.extend(replaced);
                unwanted.retain(|node| !swap.added.contains(node));
            } else if replaced.count() > 0 {
                unwanted.extend(&swap.added);
            }
            !is_kept
        });
        for node in unwanted {
            if let Some(node) = engine::node(node) {
                engine::remove_quietly(&node);
            }
        }
        Undone { swaps, redo }
    }

    /// Call this when the lost nodes are there again. Runs game code.
    pub fn undo_swaps(&self, undone: &Undone) {
        for swap in &undone.swaps {
            self.write_captured(swap.part, swap.field);
        }
    }

    /// Gives an overlay with the values that the persistent variables had.
    fn rewind_variables(&self) -> Overlay {
        let (mut redo, mut changed) = (Overlay::default(), Vec::new());
        for (index, at, captured, present) in self.variables() {
            if !nodes_in(&captured).is_empty() || !nodes_in(&present).is_empty() {
                continue;
            }
            if !values::is_collection(&present) && !values::is_packed(&present) {
                changed.push((index, at));
            }
            if self.parts[index].mode(at) == FieldMode::Persistent {
                let copy = values::deep_copy(values::own_copy(present));
                redo.fields.push((index, at, copy));
            }
        }
        for (index, at) in changed {
            self.write_captured(index, at);
        }
        redo
    }

    /// Lists the added nodes under a node's parent, and whether each is from the same scene file.
    fn added_beside(&self, index: usize) -> Vec<(InstanceId, bool)> {
        let part = &self.parts[index];
        let is_twin = |node| part.scene() == Some(&ffi::get_scene_file_path(node));
        let siblings = ffi::children(self.parts[part.parent].id);
        let added = siblings.filter(|node| self.was_added(*node));
        added.map(|node| (node, is_twin(node))).collect()
    }

    fn swaps(&self) -> Vec<Swap> {
        let read = |(part, field, captured, present): (_, _, Variant, Variant)| {
            let (mut added, mut own) = (nodes_in(&present), nodes_in(&captured));
            own.retain(|node| !added.contains(node));
            added.retain(|node| self.was_added(*node));
            let own: Vec<_> = own.into_iter().filter_map(|it| self.index_of(it)).collect();
            (!own.is_empty() && !added.is_empty()).then_some(Swap {
                part,
                field,
                own,
                added,
            })
        };
        self.variables().into_iter().filter_map(read).collect()
    }

    /// Lists each script variable's part and field, with its captured and its present value.
    fn variables(&self) -> Vec<(usize, usize, Variant, Variant)> {
        let mut found = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            for (at, field) in part.layout.fields.iter().enumerate() {
                if matches!(field.source, Source::Variable)
                    && part.mode(at) != FieldMode::Ignored
                    && let Some(present) = part.present_value(at)
                {
                    found.push((index, at, part.copy_of_value(at, &self.parts), present));
                }
            }
        }
        found
    }

    fn is_moved(&self, index: usize) -> bool {
        let part = &self.parts[index];
        ffi::is_alive(part.id) && ffi::get_parent(part.id) != Some(self.parts[part.parent].id)
    }

    /// Whether a node comes from a persistent branch, or stands in one now.
    pub(super) fn is_move_kept(&self, index: usize) -> bool {
        let parent = ffi::get_parent(self.parts[index].id).and_then(|id| self.index_of(id));
        let mut ends = [Some(index), parent].into_iter().flatten();
        ends.any(|index| self.parts[index].is_in_persistent_branch())
    }

    /// Gives the player's own node under which a persistent branch says that this one now belongs.
    pub(super) fn kept_parent(&self, index: usize) -> Option<Gd<Node>> {
        let part = &self.parts[index];
        let is_kept =
            index > 0 && part.is_node() && self.is_moved(index) && self.is_move_kept(index);
        let parent = ffi::get_parent(part.id).filter(|_| is_kept)?;
        self.parts[self.index_of(parent)?].node()
    }

    /// Undoes the moves that resets leave alone, for a load or a new game.
    pub(super) fn undo_kept_moves(&self) {
        for (index, part) in self.nodes() {
            if self.kept_parent(index).is_some()
                && let Some((node, parent)) = part.node().zip(self.parts[part.parent].node())
            {
                shape::move_under(&node, &parent);
            }
        }
    }
}

impl Part {
    fn is_in_persistent_branch(&self) -> bool {
        self.in_ignored_branch() && self.general_mode() == FieldMode::Persistent
    }
}

/// Gives the value itself if it is a living node, or else those of its items that are.
fn nodes_in(value: &Variant) -> Vec<InstanceId> {
    let mut candidates = values::items(value);
    candidates.push(value.clone());
    let ids = candidates.iter().filter_map(Variant::object_id_unchecked);
    ids.filter(|id| engine::node(*id).is_some()).collect()
}
