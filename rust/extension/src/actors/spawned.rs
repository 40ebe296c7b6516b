//! Spawned actors that outlast their world, such as dropped loot. No level's file has them, so each
//! is recorded as a difference from its own scene file, and WSRF makes it again.

use std::rc::Rc;

use engine::quirks::is_auto_name;
use engine::shared;
use godot::classes::PackedScene;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::{Changes, PolicyEdits, Record, ScopedId, Spawn, WorldId};

use super::actor::{Actor, Credentials};
use super::entry::{self, Expected};
use super::references::{Outlook, find_node, name_node};
use super::registry::{self, registry};
use super::{identity, listeners, rebuild, reporting, worlds};
use crate::project::files;
use crate::snapshot::{Difference, Extent, Overlay, PathLists, Reach, Restore, Shared, Snapshot};

#[derive(Default)]
struct Spawned {
    /// Each scene as its file has it.
    untouched: FxHashMap<GString, Rc<Snapshot>>,
    /// Those whose parent has yet to return.
    waiting: Vec<ScopedId>,
}

shared!(fn spawned() -> Spawned);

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
    let known = spawned(|spawned| spawned.untouched.get(&path).cloned());
    let untouched = known.or_else(|| {
        let instance = try_load::<PackedScene>(&path).ok()?.instantiate()?;
        let snapshot = Rc::new(unready(&instance));
        instance.free();
        spawned(|spawned| spawned.untouched.insert(path, snapshot.clone()));
        Some(snapshot)
    })?;
    Some(untouched.aligned_with(present).0)
}

/// Live state and connections are `_ready`'s to make.
fn is_stored(difference: &Difference) -> bool {
    !difference.label.starts_with('@') || ["@groups", "@metadata"].contains(&&*difference.label)
}

pub fn set_before_ready(actor: &Actor, node: &Gd<Node>) -> Changes {
    let Some(file) = as_in_file(node, &unready(node)) else {
        return Changes::new();
    };
    actor.outlook(&file).encode(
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
    record.changes = actor.outlook(&file).encode(differences.iter().chain(&more));
    let policy = actor.setup().policy.clone();
    record.edits = PolicyEdits {
        regions: Some(policy.regions),
        reasons: Some(policy.reasons),
        persistence: Some(policy.persistence),
    };
    let mut setup = actor.state().peek(|rare| rare.spawned_with.clone());
    listeners::note(&node, &actor.outlook(first), &mut setup);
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

pub fn is_any_waiting() -> bool {
    spawned(|spawned| !spawned.waiting.is_empty())
}

pub fn wait_for_home(id: &ScopedId) {
    spawned(|spawned| spawned.waiting.push(id.clone()));
}

/// Makes the remembered actors again whose parents have just returned, or `all` that have a parent.
pub fn bring_back(all: bool) {
    let mut waiting = spawned(|spawned| std::mem::take(&mut spawned.waiting));
    if all {
        let loaded = worlds::loaded_worlds().into_iter().map(|world| world.id);
        waiting = loaded
            .chain([WorldId::default()])
            .flat_map(remembered_in)
            .collect();
    }
    for id in waiting {
        let spawn = registry(|registry| registry.ledger.record(&id)?.spawn.clone());
        let Some(spawn) =
            spawn.filter(|_| registry::find(&id).is_none_or(|holder| !holder.is_registered()))
        else {
            continue;
        };
        let is_back = |parent: &Gd<Node>| {
            (all || identity::is_fresh(parent.instance_id())) && !engine::is_leaving(parent)
        };
        match find_node(&spawn.parent, &id.world).filter(is_back) {
            Some(parent) => make(id, &spawn, parent),
            None => wait_for_home(&id),
        }
    }
}

fn remembered_in(world: WorldId) -> Vec<ScopedId> {
    registry(|registry| {
        let records = registry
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
    let outlook = Outlook {
        own: &snapshot,
        world: &id.world,
    };
    let mut setup = spawn.setup.clone();
    let listeners = listeners::take(&mut setup, &outlook);
    snapshot.decode(&setup, &outlook, &mut overlay);
    snapshot.restore(&Restore {
        extent: Extent::Overlay,
        overlay: &overlay,
        is_player: false,
        remove_added: super::removal::remove_added,
    });
    identity::pin(node.instance_id(), None);
    entry::expect(
        node.instance_id(),
        Expected {
            who: Credentials {
                id,
                is_stable: false,
                player: None,
            },
            spawned: true,
        },
    );
    parent.add_child(&node);
    if node.is_instance_valid() {
        listeners::connect(&node, &listeners);
        rebuild::ensure_component(&node, None);
    }
}
