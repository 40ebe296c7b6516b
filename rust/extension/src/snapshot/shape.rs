//! Putting an actor's nodes back: the lost, the moved and the added.

use engine::quirks::is_auto_name;
use engine::{Link, ffi};
use godot::classes::{ClassDb, PackedScene};
use godot::prelude::*;

use super::capture::{is_scene_tile, own_children};
use super::classes::Kind;
use super::layout::{Source, Store};
use super::part::Owner;
use super::values::CapturedValue;
use super::{Mark, Part, Restore, Role, Snapshot};
use crate::project::markers::has_component;

impl Snapshot {
    pub(super) fn nodes(&self) -> impl Iterator<Item = (usize, &Part)> {
        self.parts
            .iter()
            .enumerate()
            .take_while(|(_, part)| part.is_node())
    }

    pub(super) fn is_lost(&self, index: usize) -> bool {
        let part = &self.parts[index];
        !part.is_loose() && (ffi::is_queued_for_deletion(part.id) || !part.id.lookup_validity())
    }

    /// The node that stands at each node's address under `root`.
    pub(super) fn match_nodes(&self, root: &Gd<Node>) -> Vec<Option<Gd<Node>>> {
        let mut found = vec![Some(root.clone())];
        for (_, part) in self.nodes().skip(1) {
            let child =
                found[part.parent]
                    .as_ref()
                    .and_then(|parent| match is_auto_name(&part.step) {
                        true => (own_children(
                            parent.instance_id(),
                            self.parts[part.parent].layout.kind,
                            false,
                        )
                        .into_iter())
                        .find(|child| child.step == part.step)
                        .and_then(|child| engine::node(child.id)),
                        false => part
                            .in_its_seat(parent.instance_id_unchecked())
                            .or_else(|| engine::child_named(parent, &part.step)),
                    });
            found.push(child.filter(|child| part.fits(child)));
        }
        found
    }

    /// Makes the branch again, outside the tree.
    pub fn build(&self) -> Option<Gd<Node>> {
        let root = self.parts[0].instantiate()?;
        let mut copy = self.clone();
        for (part, node) in copy.parts.iter_mut().zip(self.match_nodes(&root)) {
            if let Some(node) = node {
                part.id = node.instance_id();
            }
        }
        copy.remake_lost(&[]);
        (0..copy.parts.len()).for_each(|index| copy.write_unready(index));
        Some(root)
    }

    /// Makes the nodes that were freed again, but for those at `except`. Gives each old ID with the new.
    pub(super) fn remake_lost(&mut self, except: &[usize]) -> Vec<(InstanceId, InstanceId)> {
        let mut renewed = Vec::new();
        for index in 1..self.nodes().count() {
            let part = &self.parts[index];
            let Some(mut parent) = self.parts[part.parent].node() else {
                continue;
            };
            if !self.is_lost(index) || except.contains(&index) {
                continue;
            }
            part.node().inspect(engine::remove_quietly);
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
                made.extend(
                    found
                        .filter(|node| part.fits(node))
                        .map(|node| (inner, node)),
                );
            }
            for (index, node) in &made {
                let old = std::mem::replace(&mut self.parts[*index].id, node.instance_id());
                Link::forward(old, node.instance_id());
                renewed.push((old, node.instance_id()));
            }
            made.iter()
                .for_each(|(index, _)| self.write_unready(*index));
            parent.add_child(&node);
            self.parts[index].take_seat(&mut parent, self.parts[0].id);
        }
        renewed
    }

    /// Writes the values that a scene file could have held.
    fn write_unready(&self, index: usize) {
        let part = &self.parts[index];
        let Some(mut object) = part.object() else {
            return;
        };
        for (at, slot) in part.layout.slots.iter().enumerate() {
            let is_stored = !matches!(slot.source, Source::Live(_))
                || super::live::STORED.contains(&&*slot.label);
            if is_stored
                && part.mark(at) != Mark::Ignored
                && !matches!(slot.source, Source::Computed)
            {
                let value = part.value(at, &self.parts);
                // What the script's own initializer made has gone with the old node.
                let is_gone = |held: &CapturedValue| match held {
                    CapturedValue::Node(link) => link.object().is_none(),
                    CapturedValue::Lambda(lambda) => lambda.callable().is_none(),
                    _ => false,
                };
                let is_remade = matches!(slot.store, Store::Value(at) if is_gone(&part.values[at]));
                if !is_remade && !super::values::equal(&slot.get(&object), &value) {
                    slot.set(&mut object, &value);
                }
            }
        }
    }

    /// Puts every node under its parent, by its name and in its order, and removes the nodes added
    /// since unless it is a player.
    pub(super) fn restore_shape(&self, how: &Restore) {
        if self.has_its_shape() {
            return;
        }
        for (_, part) in self.nodes().skip(1).filter(|(_, part)| !part.is_loose()) {
            if let (Some(node), Some(parent)) = (part.node(), self.parts[part.parent].node()) {
                move_under(&node, &parent);
            }
        }
        for (index, part) in self.nodes().filter(|(_, part)| !part.is_loose()) {
            let Some(mut node) = part.node() else {
                continue;
            };
            if !how.is_player {
                let added = engine::children(&node).into_iter().filter(|child| {
                    child.is_instance_valid() && self.is_added(part, child.instance_id())
                });
                added.for_each(|child| (how.remove_added)(&child, &node));
            }

            for (_, part) in self
                .nodes()
                .skip(1)
                .filter(|(_, part)| part.parent == index)
            {
                let Some(mut child) = part
                    .node()
                    .filter(|child| child.get_parent().as_ref() == Some(&node))
                else {
                    continue;
                };
                if child.get_name() != part.step && !is_auto_name(&part.step) {
                    child.set_name(&part.step);
                }
                part.take_seat(&mut node, self.parts[0].id);
            }
        }
    }

    /// For an actor that is back under its parent.
    pub fn restore_owner(&self) {
        self.parts[0].restore_owner(self.parts[0].id);
    }

    fn has_its_shape(&self) -> bool {
        let has_its_children = |(index, part): (usize, &Part)| {
            // The nodes under one follow it directly.
            let under = (self.parts[index + 1..].iter())
                .take_while(|other| other.is_node() && other.parent >= index);
            let mut expected = under.filter(|other| other.parent == index).peekable();
            let is_expected = |child| match expected.next_if(|own| own.id == child) {
                Some(own) => ffi::get_name(child) == own.step || is_auto_name(&own.step),
                None => self.index_of(child).is_none() && !self.is_added(part, child),
            };
            ffi::children(part.id).all(is_expected)
                && (expected.next().is_none() || !part.id.lookup_validity())
        };
        (self.nodes().filter(|(_, part)| !part.is_loose())).all(has_its_children)
    }

    fn is_added(&self, parent: &Part, child: InstanceId) -> bool {
        let is_setup = |child: Gd<Object>| super::Layout::of(&child).kind == Kind::Component;
        self.index_of(child).is_none()
            && !has_component(child)
            && !ffi::object(child).is_some_and(is_setup)
            && !is_scene_tile(parent.layout.kind, child)
    }
}

impl Part {
    fn instantiate(&self) -> Option<Gd<Node>> {
        if let Role::Node {
            scene: Some(path), ..
        } = &self.role
        {
            return try_load::<PackedScene>(path).ok()?.instantiate();
        }
        let mut node: Gd<Node> = ClassDb::singleton()
            .instantiate(&self.layout.class)
            .try_to()
            .ok()?;
        if let Some(script) = &self.layout.script {
            node.set_script(script);
        }
        Some(node)
    }

    fn take_seat(&self, parent: &mut Gd<Node>, actor: InstanceId) {
        let seat = self.seat().min(parent.get_child_count() - 1);
        let node = self
            .node()
            .filter(|node| node.get_parent().as_ref() == Some(parent));
        let Some(node) = node else { return };
        if node.get_index() != seat {
            parent.move_child(&node, seat);
        }
        self.restore_owner(actor);
    }

    /// A node has no owner once it was remade, or has stood outside its owner's branch.
    fn restore_owner(&self, actor: InstanceId) {
        if let Role::Node {
            owner: Some((owner, is_unique)),
            ..
        } = &self.role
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

    /// Quicker than a search by name.
    fn in_its_seat(&self, parent: InstanceId) -> Option<Gd<Node>> {
        let seat = Some(self.seat().into()).filter(|seat| *seat < ffi::get_child_count(parent))?;
        engine::node(
            ffi::get_child(parent, seat).filter(|child| ffi::get_name(*child) == self.step)?,
        )
    }

    fn fits(&self, node: &Gd<Node>) -> bool {
        ffi::get_class(node.instance_id_unchecked()).chars() == self.layout.class.chars()
    }
}

/// Keeps the node's local transform, and its owner where that can be.
pub fn move_under(node: &Gd<Node>, parent: &Gd<Node>) {
    match node.get_parent() {
        Some(present) if present == *parent => {}
        _ if node == parent || node.is_ancestor_of(parent) => {}
        Some(_) => node
            .clone()
            .reparent_ex(parent)
            .keep_global_transform(false)
            .done(),
        None => parent.clone().add_child(node),
    }
}
