//! Which world a node is in, and which world is the current one.

use engine::ffi;
use godot::prelude::*;
use wsrf_core::world::{FileRef, Parameters, WorldId, world_id};

use super::classes::WorldMarker;
use super::state::state;
use crate::project::files;
use crate::project::markers::{self, MarkerKind};

/// A loaded level.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    pub id: WorldId,
    /// Its `display_name`, or empty.
    pub name: String,
    pub root: InstanceId,
    pub scene: Option<FileRef>,
    pub parameters: Option<Parameters>,
}

fn loaded<R>(borrow: impl FnOnce(&mut Vec<World>) -> R) -> R {
    state(|state| borrow(&mut state.worlds))
}

/// The level that a node is in. It is `None` in the game-wide world, whose ID is empty.
pub fn world_of(node: &Gd<Node>) -> Option<World> {
    let root = ffi::lineage(node.instance_id()).find(|node| is_root(*node))?;
    let known = loaded(|loaded| loaded.iter().find(|world| world.root == root).cloned());
    known.or_else(|| Some(enter(&engine::node(root)?)))
}

/// Like [`world_of`], but also for a level that has left the tree and still exists.
pub fn last_world_of(node: &Gd<Node>) -> Option<World> {
    ffi::lineage(node.instance_id())
        .find_map(|above| loaded(|loaded| loaded.iter().find(|world| world.root == above).cloned()))
}

/// The loaded world that entered last.
pub fn current_world() -> Option<World> {
    let scene = engine::tree()?
        .get_current_scene()
        .map(|scene| scene.instance_id());
    let is_level = |world: &&World| {
        Some(world.root) == scene || markers::first(MarkerKind::World, world.root).is_some()
    };
    loaded(|loaded| {
        loaded
            .iter()
            .rev()
            .filter(is_level)
            .find(|world| is_in_tree(world))
            .cloned()
    })
}

pub fn find(id: &WorldId) -> Option<Gd<Node>> {
    let is_wanted = |world: &&World| world.id == *id && is_in_tree(world);
    let root = loaded(|loaded| loaded.iter().rfind(is_wanted).map(|world| world.root));
    engine::node(root?).filter(|root| !super::is_abandoned(root))
}

pub fn loaded_worlds() -> Vec<World> {
    loaded(|loaded| {
        loaded
            .iter()
            .filter(|world| is_in_tree(world))
            .cloned()
            .collect()
    })
}

/// Call this when a child of the tree's root, or the parent of a `WSRFWorld`, enters the tree.
pub fn entered(node: InstanceId) {
    if let Some(root) = engine::node(node).filter(|_| is_root(node)) {
        enter(&root);
        super::laid_out::begin_visit();
        super::arrival::look_for_spawned();
    }
}

fn enter(root: &Gd<Node>) -> World {
    let mut world = describe(root);
    world.parameters = super::generated::parameters_for(&world);
    world.id = world_id(&world.id, world.parameters.as_ref());
    // A level that is restarted while its old copy is still there takes over that copy's records.
    let is_old_copy = |known: &&World| known.id == world.id && known.root != world.root;
    let old_roots: Vec<_> = loaded(|loaded| {
        loaded
            .iter()
            .filter(is_old_copy)
            .map(|old| old.root)
            .collect()
    });
    for old in old_roots
        .into_iter()
        .filter_map(engine::node)
        .filter(|old| !engine::is_present(old))
    {
        super::departure::note_unloading(&old);
    }
    loaded(|loaded| {
        loaded.retain(|known| known.root != world.root && known.root.lookup_validity());
        loaded.push(world.clone());
    });
    super::departure::watch_unloading(root);
    world
}

/// Describes the level of which this node is the root, without parameters. It need not be in the tree.
pub fn describe(root: &Gd<Node>) -> World {
    let scene = files::scene_of(root);
    let marker = markers::first(MarkerKind::World, root.instance_id());
    let marker = marker.and_then(|id| Gd::<WorldMarker>::try_from_instance_id(id).ok());
    let name = marker
        .as_ref()
        .map(|marker| marker.get("display_name").to_string());
    let id = match marker.map(|marker| marker.get("world_id").to_string()) {
        Some(id) if !id.trim().is_empty() => id.trim().to_owned(),
        _ => scene
            .clone()
            .map_or_else(|| root.get_name().to_string(), files::stable_name_of),
    };
    World {
        id: id.into(),
        name: name.unwrap_or_default(),
        root: root.instance_id(),
        scene,
        parameters: None,
    }
}

/// A game may add its level to the root first, and call it the current scene only afterwards.
fn is_root(node: InstanceId) -> bool {
    if markers::first(MarkerKind::World, node).is_some() {
        return true;
    }
    let is_top = ffi::lineage(node).take(3).count() == 2;
    let is_level = |node: Gd<Node>| {
        let is_current = || {
            engine::tree()
                .and_then(|tree| tree.get_current_scene())
                .as_ref()
                == Some(&node)
        };
        let is_scene = || {
            !node.get_scene_file_path().is_empty()
                && !markers::is_actor(&node)
                && !engine::is_autoload(&node)
        };
        node.is_inside_tree() && (is_current() || is_scene())
    };
    is_top && engine::node(node).is_some_and(is_level)
}

/// Whether the node is a world's root, or was one until it left the tree.
pub fn was_root(node: InstanceId) -> bool {
    loaded(|loaded| loaded.iter().any(|world| world.root == node))
}

pub fn is_remembered(world: &WorldId) -> bool {
    state(|state| state.core.ledger.worlds.contains_key(world))
}

fn is_in_tree(world: &World) -> bool {
    engine::node(world.root).is_some_and(|root| root.is_inside_tree())
}
