//! This file changes the world: as the current scene, inside a main scene, or through the bridge.

use godot::classes::PackedScene;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wsrf_core::ops::{Code, Host, Kind, Problem, Route};
use wsrf_core::world::{FileRef, WorldId, split_world_id};

use super::notice_change;
use super::own_screen::OwnScreen;
use super::succession::Succession;
use crate::actors::{self, Coming, World, current_scene, root_of};
use crate::ops::{bridge, machine, wait};
use crate::players::{self, CollisionOff};
use crate::project::loading::Loading;
use crate::project::markers::{self, MarkerKind};
use crate::project::{files, redirects, resources};
use crate::pump::OperationContext;

pub const HOOK: &str = "_change_world";

/// These are the loaded scenes of a world that is about to be entered.
pub struct Fetched {
    pub level: Gd<PackedScene>,
    /// The main scene that holds the level is `None` if it is the current scene already.
    pub main: Option<Gd<PackedScene>>,
}

/// Lets a change of scene that the game has begun come to its end.
pub async fn await_level(context: &OperationContext) {
    wait::a_few_frames_for(|| actors::current_world().as_ref().and_then(root_of).is_some()).await;
    wait::settled().await;
    context.scene.watch();
    notice_change();
}

/// Loads all that entering the world will need. The old world is not touched.
pub async fn fetch(
    world: &WorldId,
    route: &Route,
    context: &OperationContext,
) -> Result<(), Problem> {
    let level = scene_path(world, route);
    if bridge::has(HOOK) {
        // The game's scene manager may know a level that has no file.
        return route.scene.as_ref().map_or(Ok(()), |_| level.map(drop));
    }
    let level = level?;
    let main = route.main_scene().map(|file| locate(file, "main scene"));
    let main = main
        .transpose()?
        .filter(|path| current_scene_from(path).is_none());
    // Loading the main scene makes up this share of the progress.
    let share = if main.is_some() { 0.5 } else { 0.0 };
    let main = match main {
        Some(path) => Some(load(path, |part| context.show_progress(part * share)).await?),
        None => None,
    };
    let show = |part: f64| context.show_progress(share + part * (1.0 - share));
    let level = load(level, show).await?;
    context.fetched.set(Some(Fetched { level, main }));
    Ok(())
}

/// Returns the current scene if it comes from this file.
fn current_scene_from(path: &str) -> Option<Gd<Node>> {
    current_scene().filter(|scene| scene.get_scene_file_path() == path)
}

async fn load(path: String, show: impl Fn(f64)) -> Result<Gd<PackedScene>, Problem> {
    let mut loading = Loading::begin(path);
    wait::until(|| {
        let scene = loading.poll();
        show(loading.progress);
        scene
    })
    .await
}

/// Returns the file that the world's ID names, or else the file in which the world was last seen,
/// or else a file that is redirected to it.
fn scene_path(world: &WorldId, route: &Route) -> Result<String, Problem> {
    let level = WorldId::from(split_world_id(world).0);
    let path = resources::find(&level)
        .or_else(|| files::locate(route.scene.as_ref()?))
        .or_else(|| {
            redirects()
                .leading_to(&level)
                .find_map(|old| resources::find(old))
        });
    match (path, &route.scene) {
        (Some(path), _) => Ok(path),
        (None, Some(file)) => locate(file, "level"),
        (None, None) => Err(Problem::new(
            Code::WorldMissing,
            format!("The world \"{world}\" has no scene file. Load it in the bridge's {HOOK}."),
        )),
    }
}

fn locate(file: &FileRef, what: &str) -> Result<String, Problem> {
    files::locate(file).ok_or_else(|| {
        let message = format!(
            "The {what} \"{}\" is not in the game. If another has taken its place, say so in \
             wsrf/worlds/redirects.",
            file.path
        );
        Problem::new(Code::WorldMissing, message)
    })
}

pub async fn enter(
    world: &WorldId,
    route: &Route,
    context: &OperationContext,
) -> Result<(), Problem> {
    context.party.replace(players::all().into_keys().collect());
    if context.scene.is_lost() {
        return Err(Problem::scene_changed());
    }
    context.collision_off.set(Some(CollisionOff::default()));
    let main = route.main_scene().and_then(files::locate);
    let stays = main.and_then(|path| current_scene_from(&path));
    context
        .scene
        .expect_change(stays.map(|scene| scene.instance_id()));
    let coming = Coming::announce(world, scene_path(world, route).ok(), route);
    match context.fetched.take() {
        Some(fetched) => swap(fetched, world, route.host.as_ref()).await?,
        None => ask_bridge(world, route).await?,
    }
    drop(coming);
    // The game may have changed the scene again, from the new level's `_ready`.
    let arrived = actors::current_world().filter(|world| root_of(world).is_some());
    let arrived = arrived.ok_or_else(Problem::scene_changed)?;
    context.scene.watch();
    context.show_progress(1.0);
    notice_change();
    if !is_expected(&arrived, world, route)? {
        let message = format!(
            "The world \"{world}\" was expected, but the level that came in is \"{}\". If its ID has \
             changed, say so in wsrf/worlds/redirects. A main scene's levels each need a WSRFWorld, \
             and a bridge's {HOOK} must await the level itself.",
            arrived.id
        );
        return Err(Problem::new(Code::WorldMismatch, message));
    }
    wait::settled().await;
    Ok(())
}

/// A `go_to` names a scene, and can't know the `world_id` that the level gives itself.
fn is_by_scene() -> bool {
    matches!(machine(|it| it.lock_holder()), Some((_, Kind::GoTo)))
}

fn is_expected(arrived: &World, world: &WorldId, route: &Route) -> Result<bool, Problem> {
    // The scene may be a main scene, which brings a level of its own.
    let main = current_scene().as_ref().and_then(files::scene_of);
    let is_its_scene = route.scene.is_some() && [&arrived.scene, &main].contains(&&route.scene);
    Ok(arrived.id == *world
        || (is_its_scene && is_by_scene())
        || redirects().resolve(&arrived.id)? == *world)
}

async fn ask_bridge(world: &WorldId, route: &Route) -> Result<(), Problem> {
    let old = actors::current_world().map(|world| world.root);
    let path = scene_path(world, route).unwrap_or_else(|_| split_world_id(world).0.to_owned());
    let _own_screen = OwnScreen::watch(world, &path);
    bridge::run(HOOK, &[path.to_variant()], Code::HookFailed).await?;
    // `change_scene_to_file` returns before the scene has changed.
    wait::until(|| {
        actors::current_world().filter(|new| Some(new.root) != old && root_of(new).is_some())
    })
    .await;
    Ok(())
}

pub async fn swap(fetched: Fetched, world: &WorldId, host: Option<&Host>) -> Result<(), Problem> {
    let level = Unplaced::new(&fetched.level)?;
    let Some(host) = host else {
        replace_scene(level);
        return Ok(());
    };
    if is_by_scene() && markers::first(MarkerKind::World, level.0).is_none() {
        let message = format!(
            "The level \"{}\" would go under a main scene, where it needs a WSRFWorld. Add one to \
             its root.",
            fetched.level.get_path()
        );
        return Err(Problem::new(Code::WorldMismatch, message));
    }
    if let Some(main) = &fetched.main {
        replace_scene(Unplaced::new(main)?);
        wait::settled().await;
        // The main scene may start with the wanted level.
        if actors::find_world(world).is_some() {
            return Ok(());
        }
    }
    replace_level(level, host);
    Ok(())
}

/// Works as `change_scene_to_packed` does, but at once, so that no frame shows a misplaced player.
fn replace_scene(scene: Unplaced) {
    let old_scene = current_scene().map(|scene| scene.instance_id());
    let old_level = actors::current_world().map(|world| world.root);
    for old in old_scene.into_iter().chain(old_level) {
        if let Some(old) = engine::node(old) {
            actors::unload(&old);
        }
    }
    let (Some(mut tree), Some(mut root), Some(mut scene)) =
        (engine::tree(), engine::root(), scene.node())
    else {
        return;
    };
    // The scene must be current when the nodes under it enter, but can't be until it is in the tree.
    let make_current =
        Callable::from_object_method(&tree, "set_current_scene").bind(vslice![scene]);
    scene.connect_flags("tree_entered", &make_current, ConnectFlags::ONE_SHOT);
    root.add_child(&scene);
    tree.emit_signal("scene_changed", &[]);
}

fn replace_level(level: Unplaced, host: &Host) {
    let old = actors::current_world().and_then(|world| engine::node(world.root));
    let Some(parent) = parent_for_level(host, old.as_ref()) else {
        return;
    };
    let old = old.filter(|old| *old != parent && !old.is_ancestor_of(&parent));
    let succession = old.as_ref().map(|old| Succession::to(old, &parent));
    let parent = parent.instance_id();
    if let Some(old) = old {
        actors::unload(&old);
    }
    if let (Some(mut parent), Some(new)) = (engine::node(parent), level.node()) {
        if let Some(succession) = &succession {
            succession.hand_over(&new);
        }
        parent.add_child_ex(&new).force_readable_name(true).done();
        if let Some((succession, new)) = succession.zip(level.node()) {
            succession.take_place(&new);
        }
    }
}

/// Returns the node that held the level before or, if that is gone, the parent of the `old` level.
fn parent_for_level(host: &Host, old: Option<&Gd<Node>>) -> Option<Gd<Node>> {
    let top = match host.scene {
        Some(_) => current_scene(),
        None => engine::root(),
    };
    let known = top
        .as_ref()
        .and_then(|top| top.get_node_or_null(&host.parent));
    let olds = || old.filter(|old| Some(*old) != top.as_ref())?.get_parent();
    known.or_else(olds).or(top)
}

/// This holds a new scene, and frees it unless it has been given a parent.
struct Unplaced(InstanceId);

impl Unplaced {
    fn new(scene: &Gd<PackedScene>) -> Result<Self, Problem> {
        let root = scene.instantiate().ok_or_else(|| {
            let message = format!("The scene \"{}\" can't be instantiated.", scene.get_path());
            Problem::new(Code::WorldMissing, message)
        })?;
        Ok(Self(root.instance_id()))
    }

    fn node(&self) -> Option<Gd<Node>> {
        engine::node(self.0)
    }
}

impl Drop for Unplaced {
    fn drop(&mut self) {
        // A scene that is ready has been in the tree, and is the game's to free.
        if let Some(node) = self
            .node()
            .filter(|node| node.get_parent().is_none() && !node.is_node_ready())
        {
            node.free();
        }
    }
}
