//! Spawned actors that outlast their world, such as dropped loot. No level's file has them, so each
//! is recorded as a difference from its own scene file, and WSRF makes it again.

use std::rc::Rc;

use engine::quirks::is_auto_name;

use godot::classes::PackedScene;
use godot::prelude::*;
use wsrf_core::world::actors::Identity;
use wsrf_core::world::{Changes, Policy, PolicyEdits, Record, ScopedId, Spawn, WorldId};

use super::actor::Actor;
use super::cache::untouched_scenes;
use super::references::{ReferenceScope, find_node, name_node};
use super::state::state;
use super::{StateComponent, entry, identity, listeners, registry, reporting, riders, worlds};
use crate::project::files;
use crate::snapshot::{Difference, Extent, Overlay, PathLists, Reach, Restore, Shared, Snapshot};

/// Captures a node whose `_ready` has not run, and so calls no getter and no hook.
fn unready(node: &Gd<Node>) -> Snapshot {
    let reach = Reach::Actor {
        automatic: true,
        hooks: false,
        ready: false,
        paths: &PathLists::default(),
    };
    Snapshot::capture(node, reach, &Shared::default())
}

/// The scene file's values on the nodes of `present`.
fn as_in_file(node: &Gd<Node>, present: &Snapshot) -> Option<Snapshot> {
    let path = Some(node.get_scene_file_path()).filter(|path| !path.is_empty())?;
    let known = untouched_scenes(|scenes| scenes.get(&path).cloned());
    let untouched = known.or_else(|| {
        let instance = try_load::<PackedScene>(&path).ok()?.instantiate()?;
        let snapshot = Rc::new(unready(&instance));
        instance.free();
        untouched_scenes(|scenes| scenes.insert(path, snapshot.clone()));
        Some(snapshot)
    })?;
    Some(untouched.aligned_with(present).0)
}

/// Whether a scene file could hold the value. `_ready` makes live state and connections by itself.
fn is_stored(difference: &Difference) -> bool {
    !difference.label.starts_with('@') || ["@groups", "@metadata"].contains(&&*difference.label)
}

pub fn set_before_ready(actor: &Actor, node: &Gd<Node>) -> Changes {
    let Some(file) = as_in_file(node, &unready(node)) else {
        return Changes::new();
    };
    actor.reference_scope(&file).encode(
        file.differences(false)
            .iter()
            .filter(|difference| is_stored(difference)),
    )
}

/// Fills in the record of a spawned actor.
pub fn describe(actor: &Actor, first: &Snapshot, record: &mut Record) {
    let Some(node) = actor.node() else { return };
    let Some(file) = as_in_file(&node, first) else {
        return engine::warn(format!(
            "{} was spawned without a scene file, so it can't be brought back. Instantiate it from a scene.",
            actor.path(),
        ));
    };
    let Some(parent) = node
        .get_parent()
        .and_then(|parent| name_node(&parent, &actor.id.world))
    else {
        return;
    };
    // What `_ready` set and the game set back differs only from the baseline.
    let mut differences = first.differences(false);
    differences.retain(|difference| {
        file.object_at(&difference.address).is_some() || !difference.address.contains(':')
    });
    let is_new = |new: &Difference| {
        is_stored(new)
            && first.captures(new)
            && !differences
                .iter()
                .any(|known| (&known.address, &known.label) == (&new.address, &new.label))
    };
    let more: Vec<_> = file.differences(false).into_iter().filter(is_new).collect();
    record.changes = actor
        .reference_scope(&file)
        .encode(differences.iter().chain(&more));
    let policy = Policy::clone(&actor.config().policy);
    record.edits = PolicyEdits {
        regions: Some(policy.regions),
        reasons: Some(policy.reasons),
        persistence: Some(policy.persistence),
    };
    let mut setup = actor
        .extra(|extras| Some(extras.spawned_with.clone()))
        .unwrap_or_default();
    listeners::note(&node, &actor.reference_scope(first), &mut setup);
    record.spawn = Some(Box::new(Spawn {
        scene: files::scene_of(&node).unwrap_or_default(),
        parent,
        name: if is_auto_name(&node.get_name()) {
            String::new()
        } else {
            node.get_name().to_string()
        },
        setup,
    }));
}

/// Makes the remembered actors again whose parents have just returned, or `all` that have a parent.
pub fn bring_back(all: bool) {
    let mut waiting = state(|state| std::mem::take(&mut state.awaiting_parent));
    if all {
        let loaded = worlds::loaded_worlds().into_iter().map(|world| world.id);
        waiting = loaded
            .chain([WorldId::default()])
            .flat_map(remembered_in)
            .collect();
    }
    for id in waiting {
        let spawn = state(|state| state.core.ledger.record(&id)?.spawn.clone());
        let Some(spawn) = spawn.filter(|_| registry::find_registered(&id).is_none()) else {
            continue;
        };
        let is_back = |parent: &Gd<Node>| {
            (all || identity::is_fresh(parent.instance_id())) && !engine::is_leaving(parent)
        };
        match find_node(&spawn.parent, &id.world).filter(is_back) {
            Some(parent) => make(id, &spawn, parent),
            None => state(|state| state.awaiting_parent.push(id)),
        }
    }
}

fn remembered_in(world: WorldId) -> Vec<ScopedId> {
    state(|state| {
        let records = state
            .core
            .ledger
            .worlds
            .get(&world)
            .into_iter()
            .flat_map(|memory| &memory.records);
        records
            .filter(|(_, record)| record.spawn.is_some())
            .map(|(key, _)| ScopedId::new(world.clone(), key.clone()))
            .collect()
    })
}

fn make(id: ScopedId, spawn: &Spawn, mut parent: Gd<Node>) {
    let scene = files::locate(&spawn.scene).and_then(|path| try_load::<PackedScene>(&path).ok());
    let Some(mut node) = scene.and_then(|scene| scene.instantiate()) else {
        return reporting::warn(format!(
            "A saved actor is left out, since its scene {} is not part of the game.",
            spawn.scene.path
        ));
    };
    if !spawn.name.is_empty() {
        node.set_name(&spawn.name);
    }
    let snapshot = unready(&node);
    let mut overlay = Overlay::default();
    let scope = ReferenceScope {
        own: &snapshot,
        world: &id.world,
    };
    let mut setup = spawn.setup.clone();
    let listeners = listeners::take(&mut setup, &scope);
    snapshot.decode(&setup, &scope, &mut overlay);
    snapshot.restore(&Restore {
        extent: Extent::Overlay,
        overlay: &overlay,
        is_player: false,
        remove_added: riders::remove_added,
    });
    identity::pin(node.instance_id(), None);
    entry::expect(
        node.instance_id(),
        Identity {
            id,
            is_stable: false,
            player: None,
        },
        true,
    );
    parent.add_child(&node);
    if node.is_instance_valid() {
        listeners::connect(&node, &listeners);
        StateComponent::add_to(&node, None, &"StateComponent".into(), false);
    }
}
