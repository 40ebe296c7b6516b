//! These requests name a world, where the others name a site.

use godot::prelude::*;
use wsrf_core::ops::{Code, Destination, Kind, Problem, Request};
use wsrf_core::world::{WorldId, split_world_id};

use super::{for_player, refuse};
use crate::ops::{self, Ticket, bridge, machine};
use crate::project::{files, resources};
use crate::{actors, codec};

pub fn go_to(
    scene_path: &GString,
    parameters: Option<&AnyDictionary>,
    spawn_point: &GString,
    player: i64,
) -> Gd<Ticket> {
    match destination(&scene_path.to_string(), parameters, spawn_point.to_string()) {
        Ok(destination) => for_player(Kind::GoTo, Request::GoTo(destination), player),
        Err(problem) => refuse(Kind::GoTo, None, player, problem),
    }
}

fn destination(
    name: &str,
    parameters: Option<&AnyDictionary>,
    spawn_point: String,
) -> Result<Destination, Problem> {
    let stays = name.is_empty() && (parameters.is_some() || !spawn_point.is_empty());
    let mut destination = match actors::current_world().filter(|_| stays) {
        Some(world) => Destination {
            level: world.scene.clone().map_or_else(
                || split_world_id(&world.id).0.to_owned(),
                files::stable_name_of,
            ),
            scene: world.scene,
            parameters: world.parameters,
            ..Destination::default()
        },
        None => level_named(name)?,
    };
    destination.spawn_point = spawn_point;
    if let Some(parameters) = parameters {
        destination.parameters = codec::parameters::encode(parameters).map_err(|why| {
            let message = format!(
                "{why}. A level's parameters are saved, so they must be plain data: numbers, text, \
                 vectors, arrays and dictionaries. For a resource, pass its path."
            );
            Problem::new(Code::InvalidParameters, message)
        })?;
    }
    Ok(destination)
}

fn level_named(name: &str) -> Result<Destination, Problem> {
    let scene = resources::find(name).map(|path| files::file_ref(&path));
    // The game's scene manager may know a level that has no file.
    let is_managed = !name.is_empty() && !name.contains("://") && bridge::has("_change_world");
    if scene.is_none() && !is_managed {
        let message = format!(
            "The game has no scene \"{name}\". Give the path of a level, such as res://crypt.tscn."
        );
        return Err(Problem::new(Code::WorldMissing, message));
    }
    Ok(Destination {
        level: scene.clone().map_or(name.to_owned(), files::stable_name_of),
        scene,
        ..Destination::default()
    })
}

pub fn forget_world(name: &str) -> Gd<Ticket> {
    match known_world(name) {
        Ok(world) => for_player(Kind::ForgetWorld, Request::ForgetWorld(world), 0),
        Err(problem) => refuse(Kind::ForgetWorld, None, 0, problem),
    }
}

/// Returns the ID of the world with this ID or scene.
fn known_world(name: &str) -> Result<WorldId, Problem> {
    if name.is_empty() {
        let message = "forget_world needs a world's ID. To forget everything, call new_game.";
        return Err(Problem::new(Code::NotAllowed, message));
    }
    let mut routes = machine(|machine| machine.sites.progress().routes.clone());
    routes.extend(actors::present_worlds().map(|it| (it.id.clone(), actors::route_to(&it))));
    let path = resources::find(name);
    let of_scene = routes.iter().find(|(_, route)| {
        let scene = route.scene.as_ref().filter(|_| route.parameters.is_none());
        path.is_some() && scene.and_then(files::locate) == path
    });
    let world = match (of_scene, path.as_deref()) {
        (Some((world, _)), _) => world.clone(),
        (None, path) => path.map_or(name.to_owned(), files::stable_name).into(),
    };
    // A load or a trip that is under way may still bring the world.
    if routes.contains_key(&world) || actors::is_remembered(&world) || ops::is_busy() {
        return Ok(world);
    }
    let message = format!("Nothing is remembered of a world \"{name}\".");
    Err(Problem::new(Code::AlreadyInState, message))
}
