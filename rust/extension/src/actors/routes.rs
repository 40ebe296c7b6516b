//! These queries tell which worlds are present, and how to find a world or an actor again later.

use engine::is_present;
use godot::prelude::*;
use wsrf_core::ops::{Host, Route};
use wsrf_core::world::{FileRef, WorldId};

use super::{World, loaded_worlds};
use crate::project::files;

/// Lists the worlds that are in the tree, and not about to be freed.
pub fn present_worlds() -> impl Iterator<Item = World> {
    loaded_worlds()
        .into_iter()
        .filter(|world| root_of(world).is_some_and(|root| !super::is_abandoned(&root)))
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
        parameters: world.parameters.clone(),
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

/// Returns an actor's path in its world, and its room. The room is the nearest scene that code has
/// added or, with none, the outermost scene that the level's file holds.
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
    let room = rooms
        .iter()
        .find(|room| room.get_owner().is_none())
        .or(rooms.last());
    (
        top.get_path_to(actor).to_string(),
        room.and_then(files::scene_of),
    )
}

pub fn current_scene() -> Option<Gd<Node>> {
    engine::tree()?.get_current_scene()
}

/// Returns `None` once the world is about to be freed.
pub fn root_of(world: &World) -> Option<Gd<Node>> {
    engine::node(world.root).filter(is_present)
}

/// Returns the present world with this ID.
pub fn find_world(id: &WorldId) -> Option<World> {
    present_worlds().filter(|world| world.id == *id).last()
}
