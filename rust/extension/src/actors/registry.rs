//! The actors of the loaded worlds, living and dead, and the ledger of all the others.

use std::rc::Rc;

use engine::shared;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::tag::Tag;
use wsrf_core::world::{Ledger, ScopedId};

use super::actor::Actor;
use crate::project::markers::{self, MarkerKind};

/// Actors by the ID of their node.
pub type Actors = FxHashMap<InstanceId, Rc<Actor>>;

#[derive(Default)]
pub struct Registry {
    pub ledger: Ledger,
    /// Counts the times that the ledger was replaced.
    pub era: u64,
    /// Whoever holds each ID: a living actor, or a dead one that a reset can bring back.
    pub by_id: FxHashMap<ScopedId, Rc<Actor>>,
    /// Also those that have handed their ID over, for as long as their component exists.
    pub by_component: FxHashMap<InstanceId, Rc<Actor>>,
    by_region: FxHashMap<Tag, Actors>,
    pub dead: Actors,
    /// Alive, but outside the tree.
    pub outside: Actors,
    /// Those whose record names a node that is away.
    pub waiting: Actors,
    pub players: Actors,
}

shared!(pub fn registry() -> Registry);

impl Registry {
    /// Gives the actor its ID, and returns who held that.
    pub fn insert(&mut self, actor: &Rc<Actor>) -> Option<Rc<Actor>> {
        let previous = self.by_id.insert(actor.id.clone(), actor.clone());
        if let Some(previous) = &previous {
            self.unlist(previous);
        }
        self.list(actor);
        previous
    }

    pub fn remove(&mut self, actor: &Rc<Actor>) {
        if self.holds(actor) {
            self.by_id.remove(&actor.id);
            self.unlist(actor);
        }
    }

    pub fn holds(&self, actor: &Rc<Actor>) -> bool {
        self.by_id
            .get(&actor.id)
            .is_some_and(|holder| Rc::ptr_eq(holder, actor))
    }

    /// Files the actor anew, after `change` has given it other regions.
    pub fn refile(&mut self, actor: &Rc<Actor>, change: impl FnOnce()) {
        let is_filed = self.holds(actor);
        if is_filed {
            self.leave_regions(actor);
        }
        change();
        if is_filed {
            self.list(actor);
        }
    }

    fn list(&mut self, actor: &Rc<Actor>) {
        for region in &actor.setup().policy.regions {
            self.by_region
                .entry(region.clone())
                .or_default()
                .insert(actor.node, actor.clone());
            if !self.ledger.regions.contains(region) {
                self.ledger.regions.insert(region.clone());
            }
        }
        if actor.player.is_some() {
            self.players.insert(actor.node, actor.clone());
        }
    }

    fn unlist(&mut self, actor: &Actor) {
        self.leave_regions(actor);
        for actors in [
            &mut self.dead,
            &mut self.outside,
            &mut self.waiting,
            &mut self.players,
        ] {
            actors.remove(&actor.node);
        }
    }

    fn leave_regions(&mut self, actor: &Actor) {
        for region in &actor.setup().policy.regions {
            self.by_region
                .get_mut(region)
                .map(|actors| actors.remove(&actor.node));
        }
    }

    /// Living and dead, in no order.
    pub fn in_region(&self, region: &Tag) -> Vec<Rc<Actor>> {
        if region.is_everything() {
            return self.by_id.values().cloned().collect();
        }
        let covered = self.by_region.iter().filter(|(tag, _)| region.covers(tag));
        let actors: FxHashMap<_, _> = covered.flat_map(|(_, actors)| actors).collect();
        actors.into_values().cloned().collect()
    }

    pub fn replace_ledger(&mut self, mut ledger: Ledger) {
        let inhabited = self
            .by_region
            .iter()
            .filter(|(_, actors)| !actors.is_empty());
        ledger
            .regions
            .extend(inhabited.map(|(region, _)| region.clone()));
        self.ledger = ledger;
        self.era += 1;
    }
}

pub fn of_component(component: InstanceId) -> Option<Rc<Actor>> {
    registry(|registry| registry.by_component.get(&component).cloned())
}

/// The registered actor that this node is.
pub fn of_node(node: InstanceId) -> Option<Rc<Actor>> {
    of_component(markers::first(MarkerKind::Actor, node)?).filter(|actor| actor.is_registered())
}

pub fn find(id: &ScopedId) -> Option<Rc<Actor>> {
    registry(|registry| registry.by_id.get(id).cloned())
}
