//! This file leaves the level of one game, and opens the first scene of the next.
//!
//! That scene may be a level, a main scene that brings its own level, or a title screen. So unlike
//! a trip, it expects no particular world.

use godot::classes::{PackedScene, SceneState};
use godot::prelude::*;
use wsrf_core::ops::{Code, Host, Kind, Problem, Route};
use wsrf_core::world::{FileRef, WorldId};

use super::change::{Fetched, HOOK, swap};
use super::notice_change;
use super::own_screen::OwnScreen;
use crate::actors::{self, Coming, current_scene, root_of};
use crate::ops::{bridge, machine, wait};
use crate::pump::OperationContext;
use crate::{players, sites};

/// Abandons the scenes that entering this route will replace.
pub fn leave_for(route: &Route, context: &OperationContext) {
    let scene = current_scene().map(|scene| scene.instance_id());
    let replaces_scene = with_fetched(context, |fetched| {
        route.host.is_none() || fetched.main.is_some()
    });
    // The bridge may keep the current scene, so only another copy of it is sure to replace it.
    let level = actors::current_world().filter(|level| {
        Some(level.root) != scene || (route.host.is_none() && level.scene == route.scene)
    });
    let scene = scene.filter(|_| replaces_scene == Some(true));
    for root in level.map(|level| level.root).into_iter().chain(scene) {
        if let Some(root) = engine::node(root) {
            actors::abandon(&root);
        }
    }
    sites::unregister_abandoned();
    // The menu that paused the game goes with it, and could never end that pause.
    if let Some(mut tree) = engine::tree() {
        tree.set_pause(false);
    }
}

pub fn leave_for_scene(scene: FileRef, context: &OperationContext) {
    let route = Route {
        host: host_for(&scene, context),
        scene: Some(scene),
        ..Route::default()
    };
    leave_for(&route, context);
}

pub async fn open_scene(scene: &FileRef, context: &OperationContext) -> Result<(), Problem> {
    players::return_to_first_poses();
    if context.scene.is_lost() {
        return Err(Problem::scene_changed());
    }
    let host = host_for(scene, context);
    context.scene.expect_change(None);
    // The level must not get the parameters of a generated one that it replaces.
    let world = WorldId::from(scene.path.as_str());
    let coming = Coming::announce(&world, Some(scene.path.clone()), &Route::default());
    match context.fetched.take() {
        Some(fetched) => swap(fetched, &world, host.as_ref()).await?,
        None => ask_bridge(&world).await?,
    }
    drop(coming);
    notice_change();
    wait::settled().await;
    // A first scene may go on to another at once, which is no failure. So it is watched only now.
    context.scene.watch();
    Ok(())
}

/// Tells whether the scene that was opened is a level, which needs the player if the game has one.
pub fn is_playable(player: u32) -> bool {
    !is_title() && current_scene().is_some() && super::wants_player("", player)
}

fn is_title() -> bool {
    matches!(machine(|it| it.lock_holder()), Some((_, Kind::EndGame)))
}

async fn ask_bridge(path: &WorldId) -> Result<(), Problem> {
    let old_world = actors::current_world();
    let old = old_world.as_ref().map(|world| world.root);
    let _own_screen = OwnScreen::watch(path, path);
    bridge::run(HOOK, vslice![&**path], Code::HookFailed).await?;
    let has_come = || {
        actors::current_world().is_some_and(|new| Some(new.root) != old && root_of(&new).is_some())
    };
    // A title screen need not be a world of its own.
    if is_title() {
        wait::a_few_frames_for(has_come).await;
    } else {
        wait::until(|| has_come().then_some(())).await;
    }
    wait::settled().await;
    // A level that could not be abandoned has gone on in the new game, until the bridge replaced it.
    if let Some(old) = old_world.filter(|old| actors::find_world(&old.id).is_none()) {
        actors::forget(&old.id);
    }
    Ok(())
}

/// A level takes the place of the level in a main scene. Any other scene becomes the current one.
fn host_for(scene: &FileRef, context: &OperationContext) -> Option<Host> {
    let host = actors::route_to(&actors::current_world()?).host?;
    let is_level = with_fetched(context, |fetched| has_world_node(&fetched.level))?;
    (is_level && host.scene.as_ref() != Some(scene)).then_some(host)
}

/// Returns `None` if the bridge changes the world, since nothing was loaded then.
fn with_fetched<T>(context: &OperationContext, ask: impl FnOnce(&Fetched) -> T) -> Option<T> {
    let fetched = context.fetched.take();
    let answer = fetched.as_ref().map(ask);
    context.fetched.set(fetched);
    answer
}

/// Reads the file, since making the scene would run its scripts before the new game is in place.
fn has_world_node(scene: &Gd<PackedScene>) -> bool {
    let Some(state) = scene.get_state() else {
        return false;
    };
    let is_child = |&node: &i32| state.get_node_path(node).get_name_count() == 2;
    let mut children = (1..state.get_node_count()).filter(is_child);
    let inherited = state.get_node_instance(0);
    children.any(|node| is_world_node(&state, node))
        || inherited.is_some_and(|base| has_world_node(&base))
}

fn is_world_node(state: &Gd<SceneState>, node: i32) -> bool {
    let instance = state.get_node_instance(node);
    match instance.and_then(|scene| scene.get_state()) {
        Some(inner) => is_world_node(&inner, 0),
        None => state.get_node_type(node) == "WSRFWorld",
    }
}
