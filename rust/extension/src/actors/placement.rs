//! Where an actor belongs in the tree, and putting it back there.

use std::rc::Rc;

use engine::quirks::is_auto_name;
use engine::{Link, ffi};
use godot::prelude::*;
use wsrf_core::world::actors::Actors;

use super::actor::Actor;
use super::identity::Scope;
use super::state::state;
use super::{rebuild, registry};
use crate::snapshot::move_under;

#[derive(Clone)]
pub struct Placement {
    pub parent: Link,
    pub name: StringName,
    /// It is `None` until the nodes around the actor have entered.
    pub sibling_index: Option<i32>,
    pub next_sibling: Option<Link>,
    /// The root of the scene that it comes from, and its path from there.
    pub source: Option<(Link, Rc<str>)>,
    pub scope: Scope,
    pub component_name: StringName,
    /// Whether WSRF added the component, as an internal child that the game does not see.
    pub has_internal_component: bool,
}

impl Placement {
    /// Gives a node under this parent the name and the sibling index that the actor had.
    /// `gaps_before` counts the earlier siblings that are missing now.
    pub fn apply(&self, node: &mut Gd<Node>, gaps_before: usize) {
        let Some(mut parent) = node.get_parent() else {
            return;
        };
        if node.get_name() != self.name
            && !is_auto_name(&self.name)
            && engine::child_named(&parent, &self.name).is_none()
        {
            node.set_name(&self.name);
        }
        let next = self.next_sibling.as_ref().and_then(Link::node);
        let index = match next.filter(|next| next.get_parent().as_ref() == Some(&parent)) {
            Some(next) => Some(next.get_index()),
            None => self.sibling_index.map(|index| index - gaps_before as i32),
        };
        if let Some(index) = index.filter(|index| (0..node.get_index()).contains(index)) {
            parent.move_child(&*node, index);
        }
    }
}

impl Actor {
    /// Completes its placement, now that the nodes around it are there. False if that was done before.
    pub fn note_placement(&self, node: &Gd<Node>) -> bool {
        let Some(parent) = node
            .get_parent()
            .filter(|_| self.data().placement.sibling_index.is_none())
        else {
            return false;
        };
        if self
            .extra(|extras| extras.is_made_elsewhere.then_some(()))
            .is_some()
        {
            return self.note_own_room();
        }
        let index = node.get_index();
        let next = (index + 1 < parent.get_child_count())
            .then(|| parent.get_child(index + 1))
            .flatten();
        let above = ffi::lineage(parent.instance_id()).find_map(registry::of_node);
        {
            let placement = &mut self.data().placement;
            if placement.parent.id() != parent.instance_id() {
                placement.parent = Link::to(parent.instance_id());
            }
            (placement.sibling_index, placement.name) = (Some(index), ffi::get_name(self.node));
            placement.next_sibling = next.map(|next| Link::to(next.instance_id()));
        }
        // A successor starts with the settings that its predecessor had in the end.
        let authored = rebuild::predecessor_of(self)
            .map_or_else(|| self.config(), |dead| dead.data().authored.clone());
        state(|state| {
            state.core.place(
                self.key(),
                above.as_deref().map(Actor::key),
                authored.policy.clone(),
            );
        });
        self.data().authored = authored;
        true
    }

    /// WSRF has made a moved actor where it was put down. If its own room is loaded, the dead actor
    /// there knows its placement.
    fn note_own_room(&self) -> bool {
        let placement = match rebuild::dead_holder_before(self) {
            Some(dead) => dead.placement(),
            None => Placement {
                sibling_index: Some(0),
                ..self.placement()
            },
        };
        self.data().placement = placement;
        true
    }

    pub fn is_under_its_parent(&self) -> bool {
        ffi::get_parent(self.node) == Some(self.data().placement.parent.id())
    }

    /// Whether it is a placed actor that stands under another parent than its own.
    pub fn is_moved(&self) -> bool {
        !self.is_under_its_parent()
            && self.player.is_none()
            && !self.config().policy.spawned
            && ffi::get_parent(self.node).is_some()
    }

    /// Puts an actor that was reparented, renamed or taken out of the tree back where it belongs.
    pub fn return_to_parent(&self) {
        let has_its_name = || {
            let name = &self.data().placement.name;
            ffi::get_name(self.node) == *name || is_auto_name(name)
        };
        if self.is_under_its_parent() && has_its_name() {
            return;
        }
        let placement = self.placement();
        let (Some(mut node), Some(parent)) = (self.node(), placement.parent.node()) else {
            return;
        };
        rebuild::cancel_reattach(self.node);
        move_under(&node, &parent);
        if !self.is_under_its_parent() {
            return;
        }
        let is_gap_before = |other: &&Rc<Actor>| {
            let Placement {
                parent,
                sibling_index,
                ..
            } = other.placement();
            parent == placement.parent
                && sibling_index < placement.sibling_index
                && !other.is_under_its_parent()
        };
        let gaps_before = registry::select(Actors::holders)
            .iter()
            .filter(is_gap_before)
            .count();
        placement.apply(&mut node, gaps_before);
        if let Some(first) = self.first_baseline() {
            first.restore_owner();
        }
    }
}
