//! Reads an actor's policy from the scene files, for a level that is not loaded.

mod outline;

use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::PackedScene;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::tag::Tag;
use wsrf_core::world::{FileRef, Policy, Record};

use super::cache::authored_scenes;
use super::classes::{StateComponent, inherited_regions};
use super::config::{self, ActorConfig, Origin};
use super::identity::{self, Keys};
use crate::project::{files, markers, resources};
use outline::Outline;

/// What one scene file says. Its keys begin at its own root.
#[derive(Default)]
pub struct AuthoredScene {
    actors: FxHashMap<String, Rc<Policy>>,
    /// The root's policy, if the root is an actor.
    root: Option<Rc<Policy>>,
    /// The regions that a node inherits if code adds it to the root.
    regions: Vec<Tag>,
    rooms: Vec<Room>,
    /// The paths of the scenes that its nodes hold, in order to instantiate them.
    held: Vec<String>,
    spawn_ids: Vec<String>,
}

/// The room of a stream cell, which is read only if a key leads into it.
struct Room {
    /// The keys of its actors begin with this.
    prefix: String,
    path: String,
    regions: Vec<Tag>,
}

/// The policy of the actor with this key and record. It loads each scene once, and instantiates none.
pub fn policy(level: Option<&FileRef>, key: &str, record: &Record) -> Option<Policy> {
    match &record.spawn {
        Some(spawn) if !record.is_moved() => {
            read(&files::locate(&spawn.scene)?).root.as_deref().cloned()
        }
        _ => find(&files::stable_name_of(level?.clone()), key),
    }
}

/// The IDs of the spawn points in a scene, and in the rooms of its stream cells.
pub fn spawn_ids_in(path: &str) -> BTreeSet<String> {
    let (mut ids, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let mut paths = vec![path.to_owned()];
    while let Some(path) = paths.pop() {
        if seen.insert(path.clone()) {
            let scene = read(&path);
            ids.extend(scene.spawn_ids.iter().cloned());
            paths.extend(scene.rooms.iter().map(|room| room.path.clone()));
        }
    }
    ids
}

fn find(path: &str, key: &str) -> Option<Policy> {
    let scene = read(path);
    if let Some(policy) = scene.actors.get(key) {
        return Some(Policy::clone(policy));
    }
    let in_room = |room: &Room| {
        let policy = find(&room.path, key.strip_prefix(&room.prefix)?)?;
        Some(inheriting(policy, &room.regions))
    };
    let in_added_scene = || {
        let (path, key) = split_at_added_scene(key)?;
        find(path, key)
    };
    // A node with an assigned ID names no scene, but a `stable_id` is in one scene only.
    let in_held_scene = || {
        let (_, key) = key.rsplit_once('#')?.1.split_once('/')?;
        let mut held = scene.held.iter().filter(|_| !key.ends_with('.'));
        held.find_map(|path| find(path, key))
    };
    scene.rooms.iter().find_map(in_room).or_else(|| {
        let policy = in_added_scene().or_else(in_held_scene)?;
        Some(inheriting(policy, &scene.regions))
    })
}

/// A scene that code added is `file:name` in a key. Gives the last such file, and the key within it.
fn split_at_added_scene(key: &str) -> Option<(&str, &str)> {
    const SCHEME: usize = "res://".len();
    let start = key.rfind("res://").max(key.rfind("uid://"))?;
    let end = start + SCHEME + key[start + SCHEME..].find(':')?;
    Some((&key[start..end], key[end..].split_once('/')?.1))
}

fn inheriting(mut policy: Policy, regions: &[Tag]) -> Policy {
    if policy.regions.is_empty() {
        policy.regions = regions.to_vec();
    }
    policy
}

/// `name` is a path or a UID. A file that is no scene of the game has no actors.
fn read(name: &str) -> Rc<AuthoredScene> {
    authored_scenes(|scenes| scenes.get(name).cloned()).unwrap_or_else(|| {
        let resource =
            files::present_name(name).and_then(|name| resources::load(&resources::find(&name)?));
        let scene = resource.and_then(|resource| resource.try_cast::<PackedScene>().ok());
        let outline = scene.and_then(|scene| Outline::of(&scene));
        let scene = Rc::new(outline.as_ref().map(describe).unwrap_or_default());
        authored_scenes(|scenes| scenes.insert(name.to_owned(), scene.clone()));
        scene
    })
}

fn describe(outline: &Outline) -> AuthoredScene {
    let root = &outline.root;
    let keys = Keys { root };
    let mut scene = AuthoredScene {
        regions: config::tags(&inherited_regions(root)),
        held: outline.held.iter().cloned().collect(),
        ..AuthoredScene::default()
    };
    for node in engine::branch(root) {
        if node.is_class(outline::STREAM_CELL) {
            scene.rooms.extend(room_of(&node, &keys));
        } else if node.is_class(outline::SPAWN_POINT) {
            scene.spawn_ids.push(node.get("spawn_id").to_string());
        } else if let Ok(component) = node.clone().try_cast::<StateComponent>()
            && let Some(actor) = node.get_parent().filter(markers::is_actor)
        {
            let settings = component.bind().settings();
            let scope = keys.of_actor(&actor, settings.origin);
            let config = ActorConfig::shared(settings, inherited_regions(&actor), false);
            let key = keys.of_component(&node, &scope, &node.get("stable_id").to_string());
            scene.actors.extend(key.zip(Some(config.policy.clone())));
            if actor == *root {
                scene.root = Some(config.policy.clone());
            }
        }
    }
    scene
}

/// Puts an empty node where the cell would put its room, to learn that room's scope and regions.
fn room_of(cell: &Gd<Node>, keys: &Keys) -> Option<Room> {
    let mut parent = cell.get_parent()?;
    let room = Node::new_alloc();
    identity::assign_id(&room, &identity::room_id(cell));
    parent.add_child(&room);
    Some(Room {
        prefix: format!("{}/", keys.of_actor(&room, Origin::Auto)?),
        path: cell.get("scene_path").to_string(),
        regions: config::tags(&inherited_regions(&room)),
    })
}
