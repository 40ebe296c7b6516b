//! The tab shows the worlds, sites and actors, and the details of the picked actor.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::world::{Case, ScopedId};

use super::state;
use crate::actors::inspect::{self, Change, Sighting};
use crate::{actors, ops, sites};

/// New actors are looked for every so many frames, since an unloaded actor's name can't be read.
const SIGHTING_INTERVAL: u64 = 10;
/// Spawned actors that are gone, such as bullets, stay listed until there are more than these.
const SPAWNED_KEPT: usize = 50;
/// The engine drops a message of 8 MiB, and the editor has to draw every row.
const MOST_ACTORS: usize = 5000;
const MOST_CHANGES: usize = 200;
const LONGEST_VALUE: usize = 200;

#[derive(Default)]
pub struct Seen {
    actors: BTreeMap<ScopedId, Sighting>,
    /// These spawned actors are gone. The oldest comes first.
    gone: VecDeque<ScopedId>,
}

pub fn end_frame() {
    if Engine::singleton()
        .get_process_frames()
        .is_multiple_of(SIGHTING_INTERVAL)
    {
        update_sightings();
    }
}

fn update_sightings() {
    let mut seen = state(|state| std::mem::take(&mut state.seen));
    let Seen { actors, gone } = &mut seen;
    inspect::sight(actors);
    for (id, sighting) in actors.iter() {
        if sighting.policy.spawned && !actors::is_known(id) && !gone.contains(id) {
            gone.push_back(id.clone());
        }
    }
    for id in gone.drain(..gone.len().saturating_sub(SPAWNED_KEPT)) {
        actors.remove(&id);
    }
    state(|state| state.seen = seen);
}

/// Describes all that the tab shows. This runs the picked actor's getters.
pub fn describe(picked: &str) -> VarDictionary {
    update_sightings();
    let mut ids: BTreeSet<_> = state(|state| state.seen.actors.keys().cloned().collect());
    ids.extend(inspect::remembered());
    let mut rows: Vec<_> = ids.iter().map(|id| (id, case(id))).collect();
    // Dead and loaded actors come first, so that they are kept if the list is cut short.
    rows.sort_by_key(|(_, case)| (!case.destroyed, !case.loaded));
    let actors: VarArray = rows
        .iter()
        .take(MOST_ACTORS)
        .map(|(id, case)| actor(id, case).to_variant())
        .collect();
    let regions: PackedStringArray = inspect::regions().iter().map(GString::from).collect();
    let picked = ScopedId::parse(picked).filter(|id| ids.contains(id));
    vdict! {
        "worlds" => &worlds(),
        "sites" => &all_sites(),
        "actors" => &actors,
        "left_out" => (ids.len() - actors.len()) as i64,
        "regions" => &regions,
        "picked" => &picked.as_ref().map(details).unwrap_or_default(),
    }
}

fn case(id: &ScopedId) -> Case {
    let policy = state(|state| Some(state.seen.actors.get(id)?.policy.clone()));
    let mut case = inspect::case(id, &policy.unwrap_or_default());
    case.failure = state(|state| state.failures.get(id).cloned());
    case
}

fn path(id: &ScopedId) -> Option<String> {
    state(|state| Some(state.seen.actors.get(id)?.path.clone()))
}

fn worlds() -> VarArray {
    let current = actors::current_world().map(|world| world.id);
    let loaded = actors::loaded_worlds();
    let mut scenes = inspect::worlds();
    scenes.extend(
        loaded
            .iter()
            .map(|world| (world.id.clone(), world.scene.clone())),
    );
    scenes.remove("");
    let row = |(id, scene): (_, Option<wsrf_core::world::FileRef>)| {
        let state = if !loaded.iter().any(|world| world.id == id) {
            "unloaded"
        } else if Some(&id) == current.as_ref() {
            "current"
        } else {
            "loaded"
        };
        let scene = scene.map(|file| file.path).unwrap_or_default();
        vdict! { "id" => &*id, "scene" => scene, "state" => state }.to_variant()
    };
    scenes.into_iter().map(row).collect()
}

fn all_sites() -> VarArray {
    let checkpoint = ops::machine(|machine| machine.sites.checkpoint(0).cloned());
    let mut ids: BTreeSet<_> = sites::loaded().into_iter().collect();
    let discovered = sites::discovered();
    ids.extend(
        discovered
            .iter()
            .filter_map(|site| ScopedId::parse(&site.bind().id.to_string())),
    );
    let row = |id: &ScopedId| {
        let site = sites::info(id)?;
        let site = site.bind();
        let row = vdict! {
            "id" => &site.id,
            "world" => &site.world_id,
            "name" => &site.display_name,
            "region" => &site.region,
            "state" => site.state,
            "loaded" => sites::find(id).is_some(),
            "checkpoint" => checkpoint.as_ref() == Some(id),
        };
        Some(row.to_variant())
    };
    ids.iter().filter_map(row).collect()
}

fn actor(id: &ScopedId, case: &Case) -> VarDictionary {
    let state = match case {
        _ if !case.loaded && !actors::is_known(id) && case.policy.spawned => "gone",
        Case { consumed: true, .. } => "consumed",
        Case {
            destroyed: true, ..
        } => "dead",
        Case { loaded: true, .. } => "alive",
        _ => "unloaded",
    };
    let regions = Vec::from_iter(case.policy.regions.iter().map(ToString::to_string));
    vdict! {
        "id" => id.to_string(),
        "world" => &*id.world,
        "path" => path(id).unwrap_or_else(|| id.key.to_string()),
        "state" => state,
        "region" => regions.join(", "),
    }
}

fn details(id: &ScopedId) -> VarDictionary {
    let mut why = match path(id) {
        Some(_) => case(id).explain(),
        None => "It is known only from the save. Load its level to see more.".to_owned(),
    };
    if let Some(route) = inspect::route(id) {
        why = format!("{why} {}", route.explain());
    }
    // A player's persistent values are listed even if unchanged, so leave those out.
    let changes: VarArray = inspect::changes(id)
        .iter()
        .filter(|change| change.before.as_ref() != Some(&change.now))
        .take(MOST_CHANGES)
        .map(|change| describe_change(change).to_variant())
        .collect();
    vdict! { "id" => id.to_string(), "why" => why, "changes" => &changes }
}

fn describe_change(change: &Change) -> VarDictionary {
    let property = match &*change.address {
        "." => change.label.clone(),
        address => format!("{address}:{}", change.label),
    };
    vdict! {
        "property" => property,
        "before" => change.before.as_ref().map(text).unwrap_or_default(),
        "now" => text(&change.now),
        "kept" => change.kept,
    }
}

fn text(value: &Variant) -> String {
    match value.object_id_unchecked().and_then(engine::node) {
        Some(node) => engine::describe(&node),
        None => value.to_string().chars().take(LONGEST_VALUE).collect(),
    }
}
