//! Putting an actor's tree of nodes back after nodes were lost, moved or added.

use engine::quirks::is_auto_name;
use engine::{Link, ffi};
use godot::classes::node::InternalMode;
use godot::classes::{ClassDb, PackedScene};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::children::{games_children, is_component, is_scene_tile, own_children};
use super::classes::Nature;
use super::comparison::Comparison;
use super::layout::{Source, Store};
use super::listed::Listing;
use super::part::Owner;
use super::values::{CapturedValue, equal, is_collection};
use super::{Extent, FieldMode, Part, Restore, Role, Snapshot};
use crate::project::markers::has_component;

impl Snapshot {
    fn watched_nodes(&self) -> impl Iterator<Item = (usize, &Part)> {
        self.nodes().filter(|(_, part)| !part.in_ignored_branch())
    }

    /// Lists the children of a node. Its whole branch follows it directly among the parts.
    fn children_of(&self, index: usize) -> impl Iterator<Item = &Part> {
        self.parts[index + 1..]
            .iter()
            .take_while(move |part| part.is_node() && part.parent >= index)
            .filter(move |part| part.parent == index)
    }

    pub(super) fn is_lost(&self, index: usize) -> bool {
        let part = &self.parts[index];
        !part.in_ignored_branch()
            && (ffi::is_queued_for_deletion(part.id) || !ffi::is_alive(part.id))
    }

    /// Finds the node that stands at each node's address under `root`.
    pub(super) fn match_nodes(&self, root: &Gd<Node>) -> Vec<Option<Gd<Node>>> {
        let mut found = vec![Some(root.clone())];
        for (_, part) in self.nodes().skip(1) {
            let parent = found[part.parent].as_ref();
            let child = parent.and_then(|parent| part.find_under(parent, &self.parts));
            found.push(child.filter(|child| part.fits(child)));
        }
        found
    }

    /// Gives a copy that has the nodes which a `_wsrf_restore` has just put in place of the
    /// snapshot's own, and each old ID with the new. It is `None` if there are no such nodes.
    pub fn with_nodes_made_by_hooks(&self) -> Option<(Snapshot, Vec<(InstanceId, InstanceId)>)> {
        let has_hooks = self.extras.iter().any(|extra| extra.path.is_none());
        if !has_hooks || !self.nodes().any(|(index, _)| self.is_lost(index)) {
            return None;
        }
        let mut copy = self.clone();
        copy.digest.set(None);
        let mut renewed = Vec::new();
        for (index, found) in self.match_nodes(&self.parts[0].node()?).iter().enumerate() {
            let (old, new) = (self.parts[index].id, found.as_ref().map(Gd::instance_id));
            if let Some(new) = new.filter(|new| *new != old && self.is_lost(index)) {
                copy.parts[index].id = new;
                Link::forward(old, new);
                renewed.push((old, new));
            }
        }
        (!renewed.is_empty()).then_some((copy, renewed))
    }

    /// Makes the branch again, outside the tree.
    pub fn build(&self) -> Option<Gd<Node>> {
        let root = self.parts[0].instantiate()?;
        let mut copy = self.clone();
        let left = copy.leave_shared_data();
        for (part, node) in copy.parts.iter_mut().zip(self.match_nodes(&root)) {
            if let Some(node) = node {
                part.id = node.instance_id();
            }
        }
        copy.remake_lost(&[], &left);
        let mut comparison = Comparison::exact(&copy.parts).leaving(&left, false);
        for index in 0..copy.parts.len() {
            copy.write_stored(index, &mut comparison, |nature| {
                matches!(nature, Nature::Stored)
            });
        }
        Some(root)
    }

    /// Makes the freed nodes again, except those at `except`. Gives each old ID with the new. The
    /// collections at `left` are not refilled.
    pub(super) fn remake_lost(
        &mut self,
        except: &[usize],
        left: &FxHashSet<usize>,
    ) -> Vec<(InstanceId, InstanceId)> {
        let mut renewed = Vec::new();
        for index in 1..self.nodes().count() {
            let part = &self.parts[index];
            let Some(mut parent) = self.parts[part.parent].node() else {
                continue;
            };
            if !self.is_lost(index) || except.contains(&index) {
                continue;
            }
            if let Some(queued) = part.node() {
                engine::remove_quietly(&queued);
            }
            let Some(mut node) = part.instantiate() else {
                continue;
            };
            if !is_auto_name(&part.step) {
                node.set_name(&part.step);
            }
            // A scene brings the nodes under it along.
            let mut made = vec![(index, node.clone())];
            for (inner, part) in self.nodes().skip(index + 1) {
                let above = made.iter().find(|(above, _)| *above == part.parent);
                let found = above.and_then(|(_, above)| engine::child_named(above, &part.step));
                if let Some(node) = found.filter(|node| part.fits(node)) {
                    made.push((inner, node));
                }
            }
            for (index, node) in &made {
                let old = std::mem::replace(&mut self.parts[*index].id, node.instance_id());
                Link::forward(old, node.instance_id());
                renewed.push((old, node.instance_id()));
            }
            let mut comparison = Comparison::exact(&self.parts).leaving(left, true);
            for (index, _) in made {
                self.write_stored(index, &mut comparison, |it| {
                    matches!(it, Nature::Stored | Nature::HandedOut)
                });
            }
            parent
                .add_child_ex(&node)
                .internal(self.parts[index].side())
                .done();
            self.parts[index].restore_index(&mut parent, self.parts[0].id);
        }
        renewed
    }

    /// Writes the values that a scene file could have held, and the live state that `is_wanted`.
    pub(super) fn write_stored(
        &self,
        index: usize,
        comparison: &mut Comparison,
        is_wanted: fn(&Nature) -> bool,
    ) {
        let part = &self.parts[index];
        let Some(mut object) = part.object() else {
            return;
        };
        // If the script's initializer made a node or lambda, the new node has its own.
        let is_gone = |captured: &CapturedValue| match captured {
            CapturedValue::Node(link) => link.object().is_none(),
            CapturedValue::Lambda(lambda) => lambda.callable().is_none(),
            _ => false,
        };
        let mut listing = Listing::of(&part.layout);
        for (at, field) in part.layout.fields.iter().enumerate() {
            let is_stored = match field.source {
                Source::Engine | Source::Variable => true,
                Source::Computed => false,
                Source::Live(live) => is_wanted(&live.nature),
            };
            if is_stored && part.mode(at) != FieldMode::Ignored && listing.has(field, &object) {
                let value = part.value(at, comparison);
                let is_remade =
                    matches!(field.store, Store::Value(at) if is_gone(&part.values()[at]));
                let is_there = |present: &Variant| match field.source {
                    Source::Variable if is_collection(&value) => ffi::is_same(present, &value),
                    _ => equal(present, &value),
                };
                if !is_remade && !is_there(&field.get(&object)) {
                    part.layout.write(field, &mut object, &value);
                    listing.note_write(&value);
                }
            }
        }
    }

    /// Puts every node back under its parent, with its name and index. Unless the actor is a
    /// player, it also removes the nodes that were added.
    pub(super) fn restore_shape(&self, how: &Restore) {
        if how.is_player && how.extent == Extent::Everything {
            self.undo_kept_moves();
        }
        if self.has_its_shape() {
            return;
        }
        let returns = |index: usize| index > 0 && !(how.is_player && self.is_move_kept(index));
        for (_, part) in self.watched_nodes().filter(|(index, _)| returns(*index)) {
            if let (Some(node), Some(parent)) = (part.node(), self.parts[part.parent].node()) {
                part.move_under(&node, parent);
            }
        }
        for (index, part) in self.watched_nodes() {
            let Some(mut node) = part.node() else {
                continue;
            };
            if !how.is_player {
                let children = games_children(part.id, &part.layout).filter_map(engine::node);
                for child in children.collect::<Vec<_>>() {
                    if child.is_instance_valid() && self.is_added(part, child.instance_id()) {
                        (how.remove_added)(&child, &node);
                    }
                }
            }
            for part in self.children_of(index) {
                let Some(mut child) = part.node_if_under(&node) else {
                    continue;
                };
                if child.get_name() != part.step && !is_auto_name(&part.step) {
                    child.set_name(&part.step);
                }
                part.restore_index(&mut node, self.parts[0].id);
            }
        }
    }

    /// Gives the actor its owner again, once it is back under its parent.
    pub fn restore_owner(&self) {
        self.parts[0].restore_owner(self.parts[0].id);
    }

    fn has_its_shape(&self) -> bool {
        let has_its_children = |(index, part): (usize, &Part)| {
            let mut expected = self.children_of(index).peekable();
            let is_expected = |child| match expected.next_if(|own| own.id == child) {
                Some(own) => ffi::get_name(child) == own.step || is_auto_name(&own.step),
                None => self.index_of(child).is_none() && !self.is_added(part, child),
            };
            games_children(part.id, &part.layout).all(is_expected)
                && (expected.next().is_none() || !part.id.lookup_validity())
        };
        self.watched_nodes().all(has_its_children)
    }

    fn is_added(&self, parent: &Part, child: InstanceId) -> bool {
        self.index_of(child).is_none()
            && !has_component(child)
            && !is_component(child)
            && !is_scene_tile(&parent.layout, child)
    }
}

impl Part {
    fn instantiate(&self) -> Option<Gd<Node>> {
        if let Some(path) = self.scene() {
            return try_load::<PackedScene>(path).ok()?.instantiate();
        }
        let made = ClassDb::singleton().instantiate(&self.layout.class);
        let mut node: Gd<Node> = made.try_to().ok()?;
        if let Some(script) = &self.layout.script {
            node.set_script(script);
        }
        Some(node)
    }

    /// Reparenting would make an ordinary child of an internal one.
    fn move_under(&self, node: &Gd<Node>, mut parent: Gd<Node>) {
        let was_there = self.node_if_under(&parent).is_some();
        move_under(node, &parent);
        if self.side() != InternalMode::DISABLED
            && !was_there
            && self.node_if_under(&parent).is_some()
        {
            parent.remove_child(node);
            parent.add_child_ex(node).internal(self.side()).done();
        }
    }

    fn node_if_under(&self, parent: &Gd<Node>) -> Option<Gd<Node>> {
        self.node()
            .filter(|node| node.get_parent().as_ref() == Some(parent))
    }

    fn restore_index(&self, parent: &mut Gd<Node>, actor: InstanceId) {
        let index = self.sibling_index().min(parent.get_child_count() - 1);
        if let Some(node) = self.node_if_under(parent) {
            if self.side() == InternalMode::DISABLED && node.get_index() != index {
                parent.move_child(&node, index);
            }
            self.restore_owner(actor);
        }
    }

    /// A node loses its owner when it is re-created, or leaves its owner's branch.
    fn restore_owner(&self, actor: InstanceId) {
        if let Role::Node { owner, .. } = &self.role
            && let Some((owner, is_unique)) = owner
            && let Some(mut node) = self.node()
            && let Some(owner) = match owner {
                Owner::Actor => engine::node(actor),
                Owner::Other(link) => link.node(),
            }
            && owner.is_ancestor_of(&node)
            && node.get_owner().as_ref() != Some(&owner)
        {
            node.set_owner(&owner);
            node.set_unique_name_in_owner(*is_unique);
        }
    }

    /// Finds the child of another instance's node that stands for this part.
    fn find_under(&self, parent: &Gd<Node>, parts: &[Part]) -> Option<Gd<Node>> {
        let id = parent.instance_id_unchecked();
        if is_auto_name(&self.step) {
            let children = own_children(id, &parts[self.parent].layout, false);
            return engine::node(children.iter().find(|child| child.step == self.step)?.id);
        }
        // The child is nearly always at its old index, which is quicker to try than its name.
        Some(self.sibling_index().into())
            .filter(|index| *index < ffi::get_child_count(id))
            .and_then(|index| ffi::get_child(id, index))
            .filter(|child| ffi::get_name(*child) == self.step)
            .and_then(engine::node)
            .or_else(|| engine::child_named(parent, &self.step))
    }

    fn fits(&self, node: &Gd<Node>) -> bool {
        ffi::get_class(node.instance_id_unchecked()).chars() == self.layout.class.chars()
    }
}

/// Reparents a node. It keeps its local transform, and its owner where that is possible.
pub fn move_under(node: &Gd<Node>, parent: &Gd<Node>) {
    match node.get_parent() {
        Some(present) if present == *parent => {}
        _ if node == parent || node.is_ancestor_of(parent) => {}
        Some(_) => {
            let mut node = node.clone();
            node.reparent_ex(parent).keep_global_transform(false).done();
        }
        None => parent.clone().add_child(node),
    }
}
