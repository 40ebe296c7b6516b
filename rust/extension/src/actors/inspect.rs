//! A view of world state for the debugger. It changes no actor and no record.

use std::collections::BTreeMap;

use godot::prelude::*;
use wsrf_core::world::actors::Actors;
use wsrf_core::world::{Case, FileRef, Policy, Record, Route, ScopedId, WorldId};

use super::state::state;
use super::{departure, registry, replacing};
use crate::snapshot::Overlay;

/// What only a loaded actor can tell. The debugger keeps it for when the actor is away.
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
    departure::retire_orphans();
    for actor in registry::select(Actors::holders) {
        let policy = &*actor.config().policy;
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
    state(|state| {
        state
            .core
            .ledger
            .worlds
            .iter()
            .map(|(id, memory)| (id.clone(), memory.scene.clone()))
            .collect()
    })
}

/// The actors of which something is remembered.
pub fn remembered() -> Vec<ScopedId> {
    state(|state| {
        state
            .core
            .ledger
            .worlds
            .iter()
            .flat_map(|(world, memory)| {
                memory
                    .records
                    .iter()
                    .filter(|(_, record)| !record.is_blank())
                    .map(|(key, _)| ScopedId::new(world.clone(), key.clone()))
            })
            .collect()
    })
}

pub fn regions() -> Vec<String> {
    state(|state| {
        state
            .core
            .ledger
            .regions
            .iter()
            .map(ToString::to_string)
            .collect()
    })
}

/// `policy` is the one that the actor had when it was last seen.
pub fn case(id: &ScopedId, policy: &Policy) -> Case {
    let actor = registry::find(id);
    let living = actor.as_ref().filter(|actor| actor.is_registered());
    let ancestors = registry::select(|core| {
        actor
            .iter()
            .flat_map(|actor| core.ancestors(actor.key()))
            .collect()
    });
    let dead_above = ancestors
        .iter()
        .find(|above| above.is_dead())
        .map(|above| above.path());
    let is_gone = actor
        .as_ref()
        .is_some_and(|actor| actor.is_dead() || actor.is_killed() || actor.has_died());
    let is_consumed = living.map(|actor| actor.is_consumed());
    state(|state| {
        let blank = Record::default();
        let record = state
            .core
            .ledger
            .record(id)
            .filter(|_| living.is_none())
            .unwrap_or(&blank);
        let resets = state.core.ledger.resets.iter();
        Case {
            policy: policy.clone(),
            loaded: actor.is_some(),
            destroyed: is_gone || record.destroyed,
            consumed: is_consumed.unwrap_or(record.consumed),
            resets: resets
                .filter(|reset| reset.at > record.since)
                .map(|reset| reset.request.clone())
                .collect(),
            dead_above,
            failure: None,
        }
    })
}

/// What a reset would do to a living actor now.
pub fn route(id: &ScopedId) -> Option<Route> {
    let actor = registry::find(id).filter(|actor| actor.is_alive())?;
    let baseline = actor.baseline(false)?;
    Some(replacing::route(&actor, &baseline, &Overlay::default()))
}

/// How a living actor differs from its baseline. Runs the game's getters and `_wsrf_capture`.
pub fn changes(id: &ScopedId) -> Vec<Change> {
    let actor = registry::find(id).filter(|actor| actor.is_alive());
    let Some((actor, baseline)) =
        actor.and_then(|actor| Some((actor.clone(), actor.baseline(false)?)))
    else {
        return Vec::new();
    };
    actor
        .differences(&baseline)
        .into_iter()
        .map(|difference| Change {
            before: baseline.value_before(&difference),
            address: difference.address,
            label: difference.label,
            now: difference.value,
            kept: difference.kept,
        })
        .collect()
}
