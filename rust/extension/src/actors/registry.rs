//! Finds the engine's side of the actors that the core knows.

use std::rc::Rc;

use godot::prelude::*;
use wsrf_core::world::ScopedId;
use wsrf_core::world::actors::{Actors, Key};

use super::actor::Actor;
use super::former_ids;
use super::state::state;
use crate::project::markers::{self, MarkerKind};

pub fn key_of(component: InstanceId) -> Key {
    component.to_i64().cast_unsigned()
}

pub fn get(key: Key) -> Option<Rc<Actor>> {
    state(|state| state.actors.get(&key).cloned())
}

/// The actors that a question to the core gives.
pub fn select(keys: impl FnOnce(&Actors) -> Vec<Key>) -> Vec<Rc<Actor>> {
    state(|state| {
        let keys = keys(&state.core);
        keys.iter()
            .filter_map(|key| state.actors.get(key).cloned())
            .collect()
    })
}

/// Sorts actors into the order in which they are written to.
pub fn sorted(actors: &[Rc<Actor>]) -> Vec<Rc<Actor>> {
    select(|core| {
        let mut keys: Vec<_> = actors.iter().map(|actor| actor.key()).collect();
        core.sort(&mut keys);
        keys
    })
}

/// Also finds an actor that has given up its ID, for as long as its component exists.
pub fn of_component(component: InstanceId) -> Option<Rc<Actor>> {
    get(key_of(component))
}

/// The registered actor that this node is.
pub fn of_node(node: InstanceId) -> Option<Rc<Actor>> {
    of_component(markers::first(MarkerKind::Actor, node)?).filter(|actor| actor.is_registered())
}

/// The registered actors in a branch, parents first.
pub fn in_branch(node: InstanceId) -> Vec<Rc<Actor>> {
    engine::ffi::branch(node)
        .into_iter()
        .filter_map(of_node)
        .collect()
}

/// The living actor with this ID, or the dead one that a reset can bring back.
pub fn find(id: &ScopedId) -> Option<Rc<Actor>> {
    let holder = |id: &ScopedId| state(|state| state.actors.get(&state.core.holder(id)?).cloned());
    holder(id).or_else(|| holder(&former_ids::present_id(id)?))
}

pub fn find_registered(id: &ScopedId) -> Option<Rc<Actor>> {
    find(id).filter(|actor| actor.is_registered())
}

/// Forgets an actor once it has neither a component nor an ID. The caller's reference keeps the
/// actor's values from being dropped inside the borrow.
pub fn release(actor: &Actor) {
    if actor.is_freed.get() {
        state(|state| {
            if state.core.release(actor.key()) {
                state.actors.remove(&actor.key());
                state.unresolved.remove(&actor.key());
            }
        });
    }
}
