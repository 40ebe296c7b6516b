//! Changes the world: as the current scene, inside a main scene, or through the bridge.

use godot::classes::PackedScene;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wsrf_core::ops::{Code, Host, Problem, Route};
use wsrf_core::world::{FileRef, WorldId};

use super::succession::Succession;
use super::{current_scene, notice_change, root_of};
use crate::actors;
use crate::ops::bridge;
use crate::ops::players::{self, Ghosts};
use crate::ops::pump::{Errand, wait};
use crate::project::loading::Loading;
use crate::project::{files, redirects, resources};

const HOOK: &str = "_change_world";

/// The scenes of a world that is about to be entered.
pub struct Fetched {
    level: Gd<PackedScene>,
    /// The main scene that holds it, unless that is the current scene already.
    main: Option<Gd<PackedScene>>,
}

/// Loads all that entering the world will need. The old world is not touched.
pub async fn fetch(world: &WorldId, route: &Route, errand: &Errand) -> Result<(), Problem> {
    let level = scene_path(world, route);
    if bridge::has(HOOK) {
        // A scene manager may well know a level that has no file.
        return route.scene.as_ref().map_or(Ok(()), |_| level.map(drop));
    }
    let level = level?;
    let main = route.main_scene().map(|file| locate(file, "main scene"));
    let main = (main.transpose()?).filter(|path| current_scene_from(path).is_none());
    // The main scene's share of the progress.
    let share = if main.is_some() { 0.5 } else { 0.0 };
    let main = match main {
        Some(path) => Some(load(path, |part| errand.show_progress(part * share)).await?),
        None => None,
    };
    let show = |part: f64| errand.show_progress(share + part * (1.0 - share));
    let level = load(level, show).await?;
    errand.fetched.set(Some(Fetched { level, main }));
    Ok(())
}

/// The current scene, if it is of this file.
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

/// The file that the world's ID names, or else the one it was last seen in, or else one that a
/// redirect says it is.
fn scene_path(world: &WorldId, route: &Route) -> Result<String, Problem> {
    let path = resources::find(world)
        .or_else(|| files::locate(route.scene.as_ref()?))
        .or_else(|| {
            redirects()
                .leading_to(world)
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

pub async fn enter(world: &WorldId, route: &Route, errand: &Errand) -> Result<(), Problem> {
    errand.company.replace(players::all().into_keys().collect());
    if errand.has_lost_its_scene() {
        return Err(Problem::scene_changed());
    }
    errand.ghosts.set(Some(Ghosts::default()));
    let main = route.main_scene().and_then(files::locate);
    let stays = main.and_then(|path| current_scene_from(&path));
    errand.expect_change(stays.map(|scene| scene.instance_id()));
    match errand.fetched.take() {
        Some(fetched) => swap(fetched, world, route.host.as_ref()).await?,
        None => ask_bridge(world, route).await?,
    }
    // The game may have changed the scene again, from the new level's `_ready`.
    let arrived = actors::current_world().filter(|world| root_of(world).is_some());
    let arrived = arrived.ok_or_else(Problem::scene_changed)?;
    errand.watch_scene();
    errand.show_progress(1.0);
    notice_change();
    if arrived.id != *world && redirects().resolve(&arrived.id)? != *world {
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

async fn ask_bridge(world: &WorldId, route: &Route) -> Result<(), Problem> {
    let old = actors::current_world().map(|world| world.root);
    let path = scene_path(world, route).unwrap_or_else(|_| world.to_string());
    bridge::run(HOOK, &[path.to_variant()], Code::HookFailed).await?;
    // `change_scene_to_file` returns before the scene has changed.
    wait::until(|| {
        actors::current_world().filter(|new| Some(new.root) != old && root_of(new).is_some())
    })
    .await;
    Ok(())
}

async fn swap(fetched: Fetched, world: &WorldId, host: Option<&Host>) -> Result<(), Problem> {
    let level = Unplaced::new(&fetched.level)?;
    let Some(host) = host else {
        replace_scene(level);
        return Ok(());
    };
    if let Some(main) = &fetched.main {
        replace_scene(Unplaced::new(main)?);
        wait::settled().await;
        // The level that the main scene starts with may be the very one.
        if super::find(world).is_some() {
            return Ok(());
        }
    }
    replace_level(level, host);
    Ok(())
}

/// As `change_scene_to_packed` does, but at once, so that no frame shows the players out of place.
fn replace_scene(scene: Unplaced) {
    let old_scene = current_scene().map(|scene| scene.instance_id());
    let old_level = actors::current_world().map(|world| world.root);
    for old in old_scene.into_iter().chain(old_level) {
        engine::node(old).inspect(actors::unload);
    }
    let (Some(mut tree), Some(mut root), Some(mut scene)) =
        (engine::tree(), engine::root(), scene.node())
    else {
        return;
    };
    // It must be the current scene by the time that the nodes under it enter, and can't be before.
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
    let succession =
        (old.as_ref()).map_or_else(Succession::default, |old| Succession::to(old, &parent));
    let parent = parent.instance_id();
    old.inspect(actors::unload);
    if let (Some(mut parent), Some(new)) = (engine::node(parent), level.node()) {
        succession.hand_over(&new);
        parent.add_child_ex(&new).force_readable_name(true).done();
        level.node().inspect(|new| succession.take_place(new));
    }
}

/// The node that held it before or, if that is gone, the one that holds the `old` level now.
fn parent_for_level(host: &Host, old: Option<&Gd<Node>>) -> Option<Gd<Node>> {
    let top = match host.scene {
        Some(_) => current_scene(),
        None => engine::root(),
    };
    let known = (top.as_ref()).and_then(|top| top.get_node_or_null(&host.parent));
    let olds = || old.filter(|old| Some(*old) != top.as_ref())?.get_parent();
    known.or_else(olds).or(top)
}

/// A new scene, which is freed unless it finds a parent.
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
        // One that is ready has been in the tree, and is the game's to free.
        if let Some(node) = self
            .node()
            .filter(|node| node.get_parent().is_none() && !node.is_node_ready())
        {
            node.free();
        }
    }
}
