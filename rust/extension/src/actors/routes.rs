//! Worlds as places to go to: the way into each, changing them, and streaming their rooms.

mod cell;
mod change;
mod ground;
mod succession;

use engine::{is_present, shared};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wsrf_core::ops::{Host, Route};
use wsrf_core::world::{FileRef, WorldId};

use super::{players, pump};
use crate::actors::{self, World};
use crate::project::{files, loading};

pub use change::{Fetched, enter, fetch};
pub use ground::{Ground, await_ground, find_site, prepare};

shared!(fn last_world() -> Option<(InstanceId, WorldId)>);

pub fn start() {
    // The first level has a physics step before its first frame ends.
    if let Some(mut tree) = engine::tree() {
        let notice = Callable::from_fn("wsrf_first_world", |_| notice_change());
        tree.connect_flags("physics_frame", &notice, ConnectFlags::ONE_SHOT);
    }
}

pub fn end_frame() {
    notice_change();
    loading::end_frame();
    cell::end_frame();
}

/// Tells the game when another world has become current, whoever changed it.
fn notice_change() {
    let Some(world) = actors::current_world() else {
        return;
    };
    let last = last_world(|last| last.replace((world.root, world.id.clone())));
    if last.as_ref().is_none_or(|(root, _)| *root != world.root) {
        players::begin_world();
    }
    if last.is_none_or(|(_, id)| id != world.id) {
        pump::later(move || engine::announce("world_changed", vslice![&*world.id]));
    }
}

/// The worlds that are in the tree, and not on their way out.
pub fn loaded() -> impl Iterator<Item = World> {
    (actors::loaded_worlds().into_iter()).filter(|world| root_of(world).is_some())
}

pub fn route_to(world: &World) -> Route {
    let root = engine::node(world.root);
    let unnamed = root.as_ref().filter(|_| world.name.is_empty());
    Route {
        name: unnamed.map_or_else(
            || world.name.clone(),
            |root| root.get_name().capitalize().to_string(),
        ),
        scene: world.scene.clone(),
        host: root.as_ref().and_then(host_of),
    }
}

fn host_of(level: &Gd<Node>) -> Option<Host> {
    let main = current_scene();
    if main.as_ref() == Some(level) {
        return None;
    }
    let main = main.filter(|main| main.is_ancestor_of(level));
    let top = main.clone().or_else(engine::root)?;
    Some(Host {
        scene: main.as_ref().and_then(files::scene_of),
        parent: top.get_path_to(&level.get_parent()?).to_string(),
    })
}

/// An actor's path in its world, and the room that holds it: the nearest scene that code has
/// added or, with none, the outermost one that the level's file holds.
pub fn address(actor: &Gd<Node>, world: Option<&World>) -> (String, Option<FileRef>) {
    let Some(top) = world
        .and_then(|world| engine::node(world.root))
        .or_else(engine::root)
    else {
        return Default::default();
    };
    let above = engine::lineage(actor)
        .take_while(|node| *node != top)
        .skip(1);
    let rooms: Vec<_> = above
        .filter(|node| !node.get_scene_file_path().is_empty())
        .collect();
    let room = (rooms.iter().find(|room| room.get_owner().is_none())).or(rooms.last());
    (
        top.get_path_to(actor).to_string(),
        room.and_then(files::scene_of),
    )
}

pub fn current_scene() -> Option<Gd<Node>> {
    engine::tree()?.get_current_scene()
}

/// `None` once the world is on its way out.
fn root_of(world: &World) -> Option<Gd<Node>> {
    engine::node(world.root).filter(is_present)
}

/// The world with this ID, if it is loaded.
pub fn find(id: &WorldId) -> Option<World> {
    loaded().filter(|world| world.id == *id).last()
}
