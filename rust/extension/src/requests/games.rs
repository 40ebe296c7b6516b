//! These requests start, continue and end a game, or begin its next cycle.

use godot::prelude::*;
use wsrf_core::ops::{Code, Kind, Opening, Problem, Request, SaveRoutes};
use wsrf_core::world::FileRef;

use super::{Payload, autosave, plain, refuse};
use crate::ops::{Ticket, machine};
use crate::project::{SaveMode, files, resources, settings};
use crate::{actors, saving};

const FIRST_SCENE: &str = "wsrf/game/first_scene";
const TITLE_SCENE: &str = "wsrf/game/title_scene";

pub fn start_game(slot: &str, scene_path: &str) -> Gd<Ticket> {
    let scene = find_scene(scene_path, settings::first_scene(), FIRST_SCENE);
    match saving::slot(slot) {
        Ok(slot) => open(Opening::Start, scene, Payload::Belong(slot)),
        Err(problem) => refuse(Kind::StartGame, None, 0, problem),
    }
}

pub fn continue_game(slot: &str) -> Gd<Ticket> {
    autosave::flush();
    let slot = (!slot.is_empty()).then(|| saving::slot(slot)).transpose();
    let slot = slot.and_then(|slot| match &slot {
        // A busy machine refuses first, and a save that is still to be written may be the one.
        _ if machine(|machine| machine.is_busy() || machine.will_save()) => Ok(slot),
        Some(named) => saving::require_save(named).map(|()| slot),
        None => saving::require_any_save().map(|()| slot),
    });
    let first_scene = find_scene("", settings::first_scene(), FIRST_SCENE).ok();
    match slot {
        Ok(slot) => plain(Request::Continue(first_scene), Payload::Continue(slot)),
        Err(problem) => refuse(Kind::Load, None, 0, problem),
    }
}

pub fn end_game(scene_path: &str) -> Gd<Ticket> {
    let scene = find_scene(scene_path, settings::title_scene(), TITLE_SCENE);
    let (routes, payload) = match autosave::slot_in_play() {
        Some(slot) if autosave::has_been_played() => {
            (SaveMode::current().routes(), autosave::payload_for(&slot))
        }
        _ => (SaveRoutes::default(), Payload::None),
    };
    open(Opening::End(routes), scene, payload)
}

pub fn new_game_plus(scene_path: &str, keep_sites: bool) -> Gd<Ticket> {
    let present = actors::current_world().and_then(|world| world.scene);
    let default = match (settings::first_scene(), present) {
        (first, Some(present)) if first.is_empty() => GString::from(&present.path),
        (first, _) => first,
    };
    let scene = find_scene(scene_path, default, FIRST_SCENE);
    open(Opening::NextCycle { keep_sites }, scene, Payload::None)
}

fn open(opening: Opening, scene: Result<FileRef, Problem>, payload: Payload) -> Gd<Ticket> {
    let scene = match scene {
        Ok(scene) => scene,
        Err(problem) => return refuse(opening.kind(), None, 0, problem),
    };
    if !matches!(opening, Opening::End(_)) {
        autosave::flush();
    }
    plain(Request::Open(opening, scene), payload)
}

/// Finds the scene that the call names or else `default`, which is the value of `setting`.
fn find_scene(named: &str, default: GString, setting: &str) -> Result<FileRef, Problem> {
    let default = default.to_string();
    let path = if named.is_empty() { &default } else { named };
    let found = resources::find(path).map(|path| files::file_ref(&path));
    found.ok_or_else(|| {
        let message = if path.is_empty() {
            format!("There is no scene to open. Set {setting}, or pass a scene's path.")
        } else if named.is_empty() {
            format!("{setting} is \"{path}\", but the game has no such scene.")
        } else {
            format!("The scene \"{path}\" is not in the game.")
        };
        Problem::new(Code::WorldMissing, message)
    })
}
