//! Spawned actors that outlast their world, such as dropped loot. No level's file has them, so each
//! is recorded as a difference from its own scene file, and WSRF makes it again.

use std::rc::Rc;

use engine::quirks::is_auto_name;

use godot::classes::PackedScene;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::world::{Changes, Policy, PolicyEdits, Record, ScopedId, Spawn, WorldId};

use super::actor::Actor;
use super::cache::untouched_scenes;
use super::references::ReferenceScope;
use super::{entry, listeners, rebuild, riders, whereabouts};
use crate::project::files;
use crate::snapshot::{
    CELLS, Difference, Extent, PathLists, Reach, Restore, Rolled, Shared, Snapshot,
};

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
    let label = &*difference.label;
    !label.starts_with('@') || label.starts_with(CELLS) || ["@groups", "@metadata"].contains(&label)
}

pub fn set_before_ready(node: &Gd<Node>, world: &WorldId) -> Changes {
    let Some(file) = as_in_file(node, &unready(node)) else {
        return Changes::new();
    };
    ReferenceScope { own: &file, world }.encode_copies(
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
    // What `_ready` set and the game set back differs only from the baseline.
    let mut differences = first.differences(false);
    let copied = first.add_rolled(&mut differences, Rolled::All, rebuild::value_in_file);
    differences.retain(|difference| {
        file.object_at(&difference.address).is_some() || !difference.address.contains(':')
    });
    let known: FxHashSet<_> = differences
        .iter()
        .map(|it| (&it.address, &it.label))
        .collect();
    let is_new = |new: &Difference| {
        let is_copied = |object: Gd<Object>| copied.contains(&object.instance_id());
        is_stored(new)
            && !file.object_at(&new.address).is_some_and(is_copied)
            && first.captures(new)
            && !known.contains(&(&new.address, &new.label))
    };
    let more: Vec<_> = file.differences(false).into_iter().filter(is_new).collect();
    record.changes = actor
        .reference_scope(&file.without(&copied))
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
    record.spawn = spawn_of(&node, &actor.id.world, setup);
    if let Some(spawn) = &mut record.spawn {
        spawn.laid_out = actor.extra(|extras| extras.laid_out.clone());
    }
}

/// Fills in the record of a laid-out actor that is being freed, by which the next visit knows it.
pub fn describe_taken(actor: &Actor, record: &mut Record) {
    record.spawn = actor
        .node()
        .and_then(|node| spawn_of(&node, &actor.id.world, Changes::new()));
    if let Some(spawn) = &mut record.spawn {
        spawn.laid_out = actor.extra(|extras| extras.laid_out.clone());
    }
}

pub fn spawn_of(node: &Gd<Node>, world: &WorldId, setup: Changes) -> Option<Box<Spawn>> {
    let (parent, whereabouts) = whereabouts::note(node, world)?;
    let name = Some(node.get_name()).filter(|name| !is_auto_name(name));
    Some(Box::new(Spawn {
        scene: files::scene_of(node)?,
        parent,
        name: name.unwrap_or_default().to_string(),
        setup,
        whereabouts,
        source: None,
        laid_out: None,
    }))
}

/// Instantiates a spawned actor as the game had set it up. Also gives its listeners, to connect
/// once it is in the tree.
pub fn build(id: ScopedId, scene: &Gd<PackedScene>, spawn: &Spawn) -> Option<(Gd<Node>, VarArray)> {
    let node = scene.instantiate()?;
    let snapshot = unready(&node);
    let scope = ReferenceScope {
        own: &snapshot,
        world: &id.world,
    };
    let mut setup = spawn.setup.clone();
    let listeners = listeners::take(&mut setup, &scope);
    let overlay = snapshot.decode(&[&setup], &scope);
    snapshot.restore(&Restore {
        extent: Extent::Overlay,
        overlay: &overlay,
        is_player: false,
        remove_added: riders::remove_added,
    });

    entry::expect_spawned(node.instance_id(), id);
    Some((node, listeners))
}
