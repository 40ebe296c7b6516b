//! A placed actor that the game has moved to another parent, which may be in another room or level.
//!
//! It exists once, where it was put down. While its own room is not loaded, WSRF takes it from that
//! room's scene file. While the other room is not loaded, its own room's copy is removed.

use engine::{Link, ffi};
use godot::classes::PackedScene;
use godot::prelude::*;
use wsrf_core::world::actors::{Ending, Identity};
use wsrf_core::world::{Changes, Record, ScopedId, Source, Spawn};

use super::actor::Actor;
use super::config::{names, tags};
use super::entry::Expected;
use super::state::state;
use super::whereabouts::{self, Parent};
use super::{departure, identity, rebuild, registry, reporting};
use crate::project::files;
use crate::project::markers::{self, MarkerKind};
use crate::snapshot::{Reach, Shared, Snapshot};

/// Notes the outermost scene file that has the actor, and its path there. Call this when the game
/// takes it from its parent, since that scene may be gone by the time that its record is taken.
pub fn note_source(actor: &Actor) {
    if actor.config().policy.spawned
        || actor.is_killed()
        || actor
            .extra(|extras| extras.source.as_ref().map(|_| ()))
            .is_some()
    {
        return;
    }
    let (mut scene, mut path) = match actor.placement().source {
        Some((owner, path)) => (owner.id(), path.to_string()),
        None => (actor.node, ".".to_owned()),
    };
    while let Some(outer) =
        ffi::get_owner(scene).filter(|outer| !ffi::get_scene_file_path(*outer).is_empty())
    {
        (scene, path) = (outer, format!("{}/{path}", engine::path_down(outer, scene)));
    }
    let file = Some(ffi::get_scene_file_path(scene)).filter(|file| !file.is_empty());
    actor.extras_mut().source = file.map(|file| (file, path));
}

/// Describes a placed actor that is not under its own parent.
pub fn describe(actor: &Actor) -> Option<Box<Spawn>> {
    let node = actor.node()?;
    let (parent, whereabouts) = whereabouts::note(&node, &actor.id.world)?;
    let Some((scene, path)) = actor.extra(|extras| extras.source.clone()) else {
        check_sceneless(actor);
        return None;
    };
    let regions = tags(&actor.config().inherited_regions);
    Some(Box::new(Spawn {
        scene: files::file_ref(&scene.to_string()),
        parent,
        name: actor.placement().name.to_string(),
        setup: Changes::new(),
        whereabouts,
        source: Some(Source { path, regions }),
        laid_out: None,
    }))
}

/// An actor that code built node by node can return only with the room in which it was built.
fn check_sceneless(actor: &Actor) {
    let rooms = actor.extra(|extras| extras.rooms);
    if rooms.is_some_and(|rooms| rooms.now != rooms.own) {
        engine::note_once(
            format!("moved {}", actor.id),
            format!(
                "{} was moved out of its room, but no scene file has it. It can return only with the room in \
                 which code made it. Instantiate it from a scene.",
                actor.path()
            ),
        );
    }
}

/// Takes the actor out of an instance of its room's scene, which never enters the tree.
pub fn build(id: &ScopedId, scene: &Gd<PackedScene>, source: &Source) -> Option<Gd<Node>> {
    let room = scene.instantiate()?;
    let node = room
        .get_node_or_null(&source.path)
        .filter(markers::is_actor);
    if let Some(node) = &node {
        expect_identities(id, node, (scene.get_path(), source.path.clone()), source);
    }
    if node.as_ref() != Some(&room) {
        if let Some((node, mut parent)) = node
            .as_ref()
            .and_then(|node| Some((node, node.get_parent()?)))
        {
            parent.remove_child(node);
        }
        room.free();
    }
    node
}

/// The IDs of the actor and of those under it differ from the scene's own keys by one prefix.
fn expect_identities(id: &ScopedId, node: &Gd<Node>, origin: (GString, String), source: &Source) {
    let component = |node| engine::node(markers::first(MarkerKind::Actor, node)?);
    let components: Vec<_> = ffi::branch(node.instance_id())
        .into_iter()
        .filter_map(component)
        .collect();
    let keys = identity::authored_ids(components.iter().cloned());
    let own_key = keys.first().cloned().flatten();
    let prefix = own_key.and_then(|own| id.key.strip_suffix(&*own.key));
    let mut origin = Some(origin);
    for (component, key) in components.iter().zip(keys) {
        let origin = origin.take();
        let nested_id = prefix
            .zip(key)
            .map(|(prefix, key)| ScopedId::new(id.world.clone(), format!("{prefix}{}", key.key)));
        let id = if origin.is_some() {
            Some(id.clone())
        } else {
            nested_id
        };
        if let Some((node, id)) = ffi::get_parent(component.instance_id()).zip(id) {
            let expected = Expected {
                identity: Identity {
                    id,
                    is_stable: true,
                    player: None,
                },
                spawned: false,
                regions: Some(names(&source.regions)),
                source: origin,
            };
            state(|state| state.expected.insert(node, expected));
        }
    }
}

/// Whether a reset or a load would put the actor back under a parent that is not loaded.
pub fn has_no_parent_to_return_to(actor: &Actor) -> bool {
    let has_parent = |actor: &Actor| {
        actor
            .placement()
            .parent
            .node()
            .is_some_and(|parent| engine::is_present(&parent))
    };
    // A parent that died in a loaded room may be re-created.
    let ancestors = || registry::select(|core| core.ancestors(actor.key()).collect());
    actor.is_moved()
        && !has_parent(actor)
        && !ancestors()
            .iter()
            .any(|above| above.is_dead() && has_parent(above))
}

/// Whether the record says that the actor stands in a room which is not loaded.
pub fn is_elsewhere(actor: &Actor, record: &Record) -> bool {
    let spawn = record.spawn.as_deref().filter(|_| record.is_moved());
    spawn.is_some_and(|spawn| {
        matches!(
            whereabouts::find_parent(spawn, &actor.id.world),
            Parent::Away
        ) && !whereabouts::is_lost(spawn)
    })
}

/// Removes an actor that has just arrived if its record says that it is not here. False if it stays.
pub fn remove_if_elsewhere(actor: &Actor, record: &Record) -> bool {
    let was_reset = !record.is_moved() && has_no_parent_to_return_to(actor);
    if !was_reset && !is_elsewhere(actor, record) {
        return false;
    }
    let policy = actor.config().policy.clone();
    departure::remove(actor, Ending::Unloaded);
    state(|state| {
        let since = state.core.ledger.clock();
        state.core.ledger.remember(
            &actor.id,
            Record {
                since,
                ..record.clone()
            },
            &policy,
        );
        state.awaiting_parent.insert(actor.id.clone());
    });
    true
}

/// The room of a moved actor has returned, with a second copy of it. The moved one takes that copy's
/// part in the room: its placement, its connections, and the variables that point at it.
pub fn replace_copy(holder: &Actor, copy: &Actor) {
    let (Some(node), Some(copy_node)) = (holder.node(), copy.node()) else {
        return;
    };
    copy.note_placement(&copy_node);
    let placement = copy.placement();
    holder.data().placement = placement;
    let config = copy.config();
    let Reach::Actor { paths, .. } = config.reach(true) else {
        return;
    };
    let reach = Reach::Actor {
        automatic: true,
        hooks: false,
        ready: true,
        paths,
    };
    let snapshot = Snapshot::capture(&copy_node, reach, &Shared::default());
    let connections = snapshot.outer_connections();
    let renewed = snapshot.counterparts_under(&node);
    for inner in registry::in_branch(copy.node) {
        departure::end(&inner, Ending::Unloaded);
    }
    engine::remove_quietly(&copy_node);
    for (old, new) in &renewed {
        Link::forward(*old, *new);
    }
    rebuild::repoint(&renewed.into_iter().collect());
    for connection in &connections {
        connection.connect();
    }
}

pub fn warn_of_missing(spawn: &Spawn) {
    reporting::warn(format!(
        "The saved actor {} is left out, since the game no longer has it in {}.",
        spawn.name, spawn.scene.path
    ));
}
