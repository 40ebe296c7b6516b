//! Where an actor belongs in the tree, and putting it back there.

use std::collections::VecDeque;
use std::rc::Rc;

use engine::quirks::is_auto_name;
use engine::{Link, ffi};
use godot::prelude::*;
use rustc_hash::FxHashMap;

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

    /// The living actor that has, or has lost, the node under which this one belongs.
    pub fn host(&self) -> Option<Rc<Actor>> {
        let parent = self.data().placement.parent.id();
        let nearest = state(|state| state.core.ancestors(self.key()).next());
        let host = registry::get(nearest?).filter(|host| host.is_alive())?;
        let had_parent = host.first_baseline()?.address_of(parent).is_some();
        had_parent.then_some(host)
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
        return_to_parents([self]);
    }

    fn can_return(&self) -> bool {
        let has_its_name = || {
            let name = &self.data().placement.name;
            ffi::get_name(self.node) == *name || is_auto_name(name)
        };
        let is_in_place = self.is_under_its_parent() && has_its_name();
        !is_in_place && self.node().is_some() && self.placement().parent.node().is_some()
    }
}

/// Does what [`Actor::return_to_parent`] does, and counts the missing siblings only once for all.
pub fn return_to_parents<'a>(actors: impl IntoIterator<Item = &'a Actor>) {
    let mut actors: Vec<_> = actors.into_iter().filter(|it| it.can_return()).collect();
    if actors.is_empty() {
        return;
    }
    // Siblings that return in their order need not be renumbered by the engine each time.
    actors.sort_by_cached_key(|actor| {
        let depth = state(|state| state.core.ancestors(actor.key()).count());
        (depth, actor.data().placement.sibling_index)
    });
    let mut gaps = Gaps::around(actors.iter().copied());
    for actor in actors {
        let placement = actor.placement();
        let (Some(mut node), Some(parent)) = (actor.node(), placement.parent.node()) else {
            continue;
        };
        rebuild::cancel_reattach(actor.node);
        move_under(&node, &parent);
        if actor.is_under_its_parent() {
            placement.apply(&mut node, gaps.fill(&placement));
            if let Some(first) = actor.first_baseline() {
                first.restore_owner();
            }
        }
    }
}

/// For each parent, the sibling indexes of the actors that are missing from it, in order.
#[derive(Default)]
pub struct Gaps(FxHashMap<InstanceId, VecDeque<Option<i32>>>);

impl Gaps {
    /// Counts what is missing from the parents of these actors: the dead actors, and those that
    /// stand under another parent or under none.
    pub fn around<'a>(actors: impl Iterator<Item = &'a Actor>) -> Self {
        let parent = |actor: &Actor| actor.data().placement.parent.id();
        let mut gaps = Self(actors.map(|it| (parent(it), VecDeque::new())).collect());
        let siblings: Vec<_> = state(|state| {
            let is_sibling = |actor: &&Rc<Actor>| {
                gaps.0.contains_key(&parent(actor))
                    && state.core.holder(&actor.id) == Some(actor.key())
            };
            state.actors.values().filter(is_sibling).cloned().collect()
        });
        for actor in siblings
            .iter()
            .filter(|it| it.is_dead() || !it.is_under_its_parent())
        {
            let placement = &actor.data().placement;
            let of_parent = gaps.0.entry(placement.parent.id()).or_default();
            of_parent.push_back(placement.sibling_index);
        }
        for of_parent in gaps.0.values_mut() {
            of_parent.make_contiguous().sort_unstable();
        }
        gaps
    }

    /// Notes that an actor has left its parent.
    pub fn open(&mut self, placement: &Placement) {
        let gaps = self.0.entry(placement.parent.id()).or_default();
        if let Err(at) = gaps.binary_search(&placement.sibling_index) {
            gaps.insert(at, placement.sibling_index);
        }
    }

    /// Notes that an actor is back, and gives the number of earlier siblings that are still missing.
    pub fn fill(&mut self, placement: &Placement) -> usize {
        let gaps = self.0.entry(placement.parent.id()).or_default();
        let before = gaps.partition_point(|gap| *gap < placement.sibling_index);
        if gaps.get(before) == Some(&placement.sibling_index) {
            gaps.remove(before);
        }
        before
    }
}
