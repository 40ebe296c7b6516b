//! Gives a generated level its parameters as it enters the tree.

use wsrf_core::ops::Route;
use wsrf_core::world::{Parameters, WorldId, split_world_id};

use super::state::state;
use super::{World, current_scene, current_world, root_of, world_of};
use crate::project::markers::{self, MarkerKind};

#[derive(Clone)]
pub struct NextWorld {
    level: String,
    scene_path: Option<String>,
    parameters: Option<Parameters>,
}

/// While this lives, WSRF or the bridge is bringing a world in.
pub struct Coming;

impl Coming {
    pub fn announce(world: &WorldId, scene_path: Option<String>, route: &Route) -> Self {
        let next = NextWorld {
            level: split_world_id(world).0.to_owned(),
            scene_path,
            parameters: route.parameters.clone(),
        };
        state(|state| state.next_world = Some(next));
        Self
    }
}

impl Drop for Coming {
    fn drop(&mut self) {
        state(|state| state.next_world = None);
    }
}

/// Returns the parameters of a level that is entering the tree.
pub fn parameters_for(level: &World) -> Option<Parameters> {
    let path = level.scene.as_ref().map(|scene| &scene.path);
    let is_this_level = |next: &NextWorld| {
        next.level == *level.id || (path.is_some() && next.scene_path.as_ref() == path)
    };
    if let Some(next) = state(|state| state.next_world.clone()).filter(is_this_level) {
        return next.parameters;
    }
    let known = state(|state| state.worlds.clone());
    // A level that the game restarts, as with `reload_current_scene`, is the same world again.
    let restarted = known
        .last()
        .filter(|last| path.is_some() && last.scene == level.scene && root_of(last).is_none());
    let same = known.iter().find(|world| world.root == level.root);
    same.or(restarted)?.parameters.clone()
}

/// Returns the parameters of the world that is coming in, or else of the current one.
pub fn world_parameters() -> Option<Parameters> {
    if let Some(next) = state(|state| state.next_world.clone()) {
        return next.parameters;
    }
    let present = || current_world().filter(|world| root_of(world).is_some());
    if present().is_none_or(|world| engine::node(world.root) == current_scene()) {
        notice_entering_level();
    }
    present()?.parameters
}

/// The `_enter_tree` of a level's root runs before WSRF hears of that level.
fn notice_entering_level() {
    let marked = markers::marked(MarkerKind::World).into_iter();
    let roots = current_scene()
        .into_iter()
        .chain(marked.filter_map(engine::node));
    for root in roots.filter(|root| root.is_inside_tree()) {
        world_of(&root);
    }
}
