//! This file finds the spawn point of a `go_to`, also in a room that is not loaded yet.

use std::collections::BTreeSet;

use godot::classes::InstancePlaceholder;
use godot::prelude::*;
use wsrf_core::ops::{Code, Pose, Presence, Problem, Reply, Spot};
use wsrf_core::world::WorldId;

use super::{DestinationRooms, await_ground};
use crate::players::{self, pose_of};
use crate::{actors, doors, streaming};

/// With no spawn point, a `go_to` may lead to the credits, or be that of a game without a player.
pub fn wants_player(spawn_point: &str, player: u32) -> bool {
    let level = actors::current_world().and_then(|world| engine::node(world.root));
    !spawn_point.is_empty()
        || (!level.as_ref().is_some_and(players::is_interface)
            && players::presence(player) != Presence::Unknown)
}

pub async fn find_spawn_point(
    world: Option<WorldId>,
    name: &str,
    rooms: &DestinationRooms,
) -> Result<Reply, Problem> {
    if name.is_empty() {
        await_ground_of_players(rooms).await?;
        return Ok(Reply::Done);
    }
    let world = world.or_else(|| Some(actors::current_world()?.id));
    let world = world.ok_or_else(Problem::scene_changed)?;
    if !bring_in(&world, name, rooms).await? {
        await_ground_of_players(rooms).await?;
    }
    await_ground(&Spot::Pose(locate(&world, name)?), rooms).await?;
    // The point may be on a lift, which has moved meanwhile.
    locate(&world, name).map(Reply::SpawnPoint)
}

async fn await_ground_of_players(rooms: &DestinationRooms) -> Result<(), Problem> {
    let poses: Vec<_> = players::all().values().filter_map(pose_of).collect();
    for pose in poses {
        await_ground(&Spot::Pose(pose), rooms).await?;
    }
    Ok(())
}

/// Returns false if the world has no such point, not even in a room.
async fn bring_in(world: &WorldId, name: &str, rooms: &DestinationRooms) -> Result<bool, Problem> {
    let is_there = || named(world, name).next().is_some();
    let mut opened = BTreeSet::new();
    // Each round opens one more cell or placeholder on the way down to the point.
    while !rooms.await_in(world, is_there).await {
        let next = closed_rooms(world).into_iter().find(|room| {
            !opened.contains(&room.scene_path)
                && actors::spawn_ids_in(&room.scene_path).contains(name)
        });
        let Some(room) = next else { return Ok(false) };
        if room.is_cell {
            rooms.hold(vec![room.node]).await?;
        } else {
            rooms.open(room.node).await?;
        }
        opened.insert(room.scene_path);
    }
    Ok(true)
}

fn named(world: &WorldId, name: &str) -> impl Iterator<Item = Gd<Node>> {
    let points = doors::spawn_points_in(world).into_iter();
    points.filter_map(move |(id, point)| (id == name).then_some(point))
}

fn locate(world: &WorldId, name: &str) -> Result<Pose, Problem> {
    let mut points = named(world, name);
    let point = points.next().ok_or_else(|| missing(world, name))?;
    let path = engine::describe(&point);
    if let Some(other) = points.next().as_ref().map(engine::describe) {
        engine::note_once(
            format!("spawn point {other}"),
            format!(
                "{path} and {other} both have the spawn_id \"{name}\", and the first is used. Give \
                 each its own."
            ),
        );
    }
    point
        .get_parent()
        .as_ref()
        .and_then(pose_of)
        .ok_or_else(|| {
            let message = format!("{path} has no place to stand. Put it under a 2D or 3D node.");
            Problem::new(Code::NoPlace, message)
        })
}

fn missing(world: &WorldId, name: &str) -> Problem {
    let loaded = doors::spawn_points_in(world).into_iter().map(|(id, _)| id);
    let in_rooms = closed_rooms(world)
        .into_iter()
        .flat_map(|room| actors::spawn_ids_in(&room.scene_path));
    let names: BTreeSet<_> = loaded.chain(in_rooms).collect();
    let names: Vec<_> = names.iter().map(|name| format!("\"{name}\"")).collect();
    let remedy = if names.is_empty() {
        "It has none. Add a WSRFSpawnPoint with that spawn_id".to_owned()
    } else {
        format!("It has {}", names.join(", "))
    };
    let scene = actors::find_world(world).and_then(|world| world.scene);
    let level = scene.map_or(world.to_string(), |scene| scene.path);
    let message = format!("The level \"{level}\" has no spawn point \"{name}\". {remedy}.");
    Problem::new(Code::SpawnPointMissing, message)
}

/// This is a stream cell whose room is not loaded, or a placeholder.
struct ClosedRoom {
    node: InstanceId,
    is_cell: bool,
    scene_path: String,
}

fn closed_rooms(world: &WorldId) -> Vec<ClosedRoom> {
    let Some(root) = actors::find_world(world).and_then(|world| engine::node(world.root)) else {
        return Vec::new();
    };
    let cells = streaming::closed_cells()
        .into_iter()
        .filter(|(cell, _)| root.is_ancestor_of(cell))
        .map(|(cell, scene_path)| ClosedRoom {
            node: cell.instance_id(),
            is_cell: true,
            scene_path,
        });
    let placeholders = engine::branch(&root)
        .into_iter()
        .filter_map(|node| node.try_cast::<InstancePlaceholder>().ok())
        .map(|placeholder| ClosedRoom {
            node: placeholder.instance_id(),
            is_cell: false,
            scene_path: placeholder.get_instance_path().to_string(),
        });
    cells.chain(placeholders).collect()
}
