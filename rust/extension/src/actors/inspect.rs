//! A view of world state for the debugger. It changes nothing.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use wsrf_core::world::{Case, FileRef, Policy, Record, ScopedId, WorldId};

use super::actor::{Actor, Life};
use super::registry::{self, registry};
use super::{departure, order};

/// What only a loaded actor can tell, kept by the debugger for when it is away.
pub struct Sighting {
    pub node: InstanceId,
    pub path: String,
    pub policy: Policy,
}

/// One value that is not what a reset would make it.
pub struct Change {
    pub address: String,
    pub label: String,
    pub before: Option<Variant>,
    pub now: Variant,
    pub kept: bool,
}

/// Notes the loaded actors that `seen` lacks, or has under another node or policy.
pub fn sight(seen: &mut BTreeMap<ScopedId, Sighting>) {
    let actors: Vec<_> = registry(|registry| registry.by_id.values().cloned().collect());
    for actor in actors {
        let policy = &actor.setup().policy;
        let is_known = |old: &Sighting| old.node == actor.node && old.policy == *policy;
        if !seen.get(&actor.id).is_some_and(is_known) {
            let sighting = Sighting {
                node: actor.node,
                path: actor.path(),
                policy: policy.clone(),
            };
            seen.insert(actor.id.clone(), sighting);
        }
    }
}

/// Every world that has held an actor, with its scene.
pub fn worlds() -> BTreeMap<WorldId, Option<FileRef>> {
    registry(|registry| {
        (registry.ledger.worlds.iter())
            .map(|(id, memory)| (id.clone(), memory.scene.clone()))
            .collect()
    })
}

/// The actors of which something is remembered.
pub fn remembered() -> Vec<ScopedId> {
    registry(|registry| {
        (registry.ledger.worlds.iter())
            .flat_map(|(world, memory)| {
                (memory.records.iter())
                    .filter(|(_, record)| !record.is_blank())
                    .map(|(key, _)| ScopedId::new(world.clone(), key.clone()))
            })
            .collect()
    })
}

pub fn regions() -> Vec<String> {
    registry(|registry| (registry.ledger.regions.iter().map(ToString::to_string)).collect())
}

/// `policy` is the one that the actor had when it was last seen.
pub fn case(id: &ScopedId, policy: &Policy) -> Case {
    let actor = registry::find(id);
    let living = actor.as_ref().filter(|actor| actor.is_registered());
    let is_dead = |actor: &Rc<Actor>| actor.life.get() == Life::Dead;
    let dead_above = (actor.iter().flat_map(|actor| order::actors_above(actor)))
        .find(is_dead)
        .map(|above| above.path());
    let is_killed = living.is_some_and(|actor| departure::is_killed(actor));
    registry(|registry| {
        let blank = Record::default();
        let record = (registry.ledger.record(id).filter(|_| living.is_none())).unwrap_or(&blank);
        let resets = registry.ledger.resets.iter();
        Case {
            policy: policy.clone(),
            loaded: actor.is_some(),
            destroyed: is_killed || record.destroyed || actor.as_ref().is_some_and(is_dead),
            consumed: living.map_or(record.consumed, |actor| actor.consumed.get()),
            resets: (resets.filter(|reset| reset.at > record.since))
                .map(|reset| reset.request.clone())
                .collect(),
            dead_above,
            failure: None,
        }
    })
}

/// How a living actor differs from its baseline. Runs the game's getters and `_wsrf_capture`.
pub fn changes(id: &ScopedId) -> Vec<Change> {
    let actor = registry::find(id).filter(|actor| actor.is_live());
    let Some((actor, baseline)) =
        actor.and_then(|actor| Some((actor.clone(), actor.baseline(false)?)))
    else {
        return Vec::new();
    };
    (actor.differences(&baseline).into_iter())
        .map(|difference| Change {
            before: baseline.value_before(&difference),
            address: difference.address,
            label: difference.label,
            now: difference.value,
            kept: difference.kept,
        })
        .collect()
}
