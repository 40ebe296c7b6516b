//! The worlds, sites and actors as the tab shows them, and the details of the picked actor.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use engine::shared;
use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::world::{Case, ScopedId};

use super::operations;
use crate::actors;
use crate::actors::inspect::{self, Change, Sighting};
use crate::ops::{Wsrf, sites};

/// Frames between two looks for new actors, whose names must be known before they are unloaded.
const SIGHTING_INTERVAL: u64 = 10;
/// Spawned actors that are gone, such as bullets, stay listed until there are more than these.
const SPAWNED_KEPT: usize = 50;
/// The engine drops a message of 8 MiB, and the editor has to draw every row.
const MOST_ACTORS: usize = 5000;
const MOST_CHANGES: usize = 200;
const LONGEST_VALUE: usize = 200;

#[derive(Default)]
struct Seen {
    actors: BTreeMap<ScopedId, Sighting>,
    /// The spawned ones that are gone, oldest first.
    gone: VecDeque<ScopedId>,
}

shared!(fn seen() -> Seen);

pub fn end_frame() {
    if (Engine::singleton().get_process_frames()).is_multiple_of(SIGHTING_INTERVAL) {
        look_around();
    }
}

fn look_around() {
    seen(|Seen { actors, gone }| {
        inspect::sight(actors);
        for (id, sighting) in actors.iter() {
            if sighting.policy.spawned && !actors::is_known(id) && !gone.contains(id) {
                gone.push_back(id.clone());
            }
        }
        for id in gone.drain(..gone.len().saturating_sub(SPAWNED_KEPT)) {
            actors.remove(&id);
        }
    });
}

/// Runs the picked actor's getters.
pub fn describe(picked: &str) -> VarDictionary {
    look_around();
    let mut ids: BTreeSet<_> = seen(|seen| seen.actors.keys().cloned().collect());
    ids.extend(inspect::remembered());
    let mut rows: Vec<_> = ids.iter().map(|id| (id, case(id))).collect();
    // Where the list is cut short, the dead and the loaded are what a user looks for.
    rows.sort_by_key(|(_, case)| (!case.destroyed, !case.loaded));
    let actors: VarArray = (rows.iter().take(MOST_ACTORS))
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
    let policy = seen(|seen| seen.actors.get(id).map(|sighting| sighting.policy.clone()));
    let mut case = inspect::case(id, &policy.unwrap_or_default());
    case.failure = operations::failure_of(id);
    case
}

fn path(id: &ScopedId) -> Option<String> {
    seen(|seen| seen.actors.get(id).map(|sighting| sighting.path.clone()))
}

fn worlds() -> VarArray {
    let current = actors::current_world().map(|world| world.id);
    let loaded = actors::loaded_worlds();
    let mut scenes = inspect::worlds();
    scenes.extend((loaded.iter()).map(|world| (world.id.clone(), world.scene.clone())));
    scenes.remove("");
    let row = |(id, scene): (_, Option<wsrf_core::world::FileRef>)| {
        let state = match loaded.iter().any(|world| world.id == id) {
            true if Some(&id) == current.as_ref() => "current",
            true => "loaded",
            false => "unloaded",
        };
        let scene = scene.map(|file| file.path).unwrap_or_default();
        vdict! { "id" => &*id, "scene" => scene, "state" => state }.to_variant()
    };
    scenes.into_iter().map(row).collect()
}

fn all_sites() -> VarArray {
    let checkpoint = (Wsrf::singleton().upcast::<Object>()).call("get_checkpoint", &[]);
    let mut ids: BTreeSet<_> = sites::loaded().into_iter().collect();
    let discovered = sites::discovered();
    ids.extend((discovered.iter()).filter_map(|site| ScopedId::parse(&site.bind().id.to_string())));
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
            "checkpoint" => site.id.to_variant() == checkpoint,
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
    let regions: Vec<_> = case
        .policy
        .regions
        .iter()
        .map(ToString::to_string)
        .collect();
    vdict! {
        "id" => id.to_string(),
        "world" => &*id.world,
        "path" => path(id).unwrap_or_else(|| id.key.to_string()),
        "state" => state,
        "region" => regions.join(", "),
    }
}

fn details(id: &ScopedId) -> VarDictionary {
    let why = match path(id) {
        Some(_) => case(id).explain(),
        None => "It is known only from the save. Load its level to see more.".to_owned(),
    };
    // What a player keeps is listed even where it has not changed.
    let changes: VarArray = (inspect::changes(id).iter())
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
