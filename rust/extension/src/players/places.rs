//! This file notes where each player last stood in a level.
//!
//! A save may come when no level is there: between two scenes, or on the title screen. So the place
//! is also noted when a player is first seen in a level, and when the player or the level leaves.

use std::collections::BTreeMap;

use godot::prelude::*;
use wsrf_core::ops::{Place, Pose};

use super::{FIND_HOOK, all, pose_of, roster, state};
use crate::actors::{self, World};
use crate::ops::{bridge, machine};
use crate::project::{files, settings};

#[derive(Default)]
pub struct Watch {
    /// The node that was last seen as each player.
    players: BTreeMap<u32, InstanceId>,
    /// The level in which each player was last seen. While that leaves, it can't be looked up.
    levels: BTreeMap<u32, World>,
    /// WSRF hears when these players and levels leave the tree.
    connected: Vec<InstanceId>,
    /// Each player stood here when the progress was replaced. Until it moves, that is a place of
    /// the game before.
    outdated: BTreeMap<InstanceId, Pose>,
    is_new_world: bool,
}

/// Writes into the site table where each player stands now. This may run game code.
pub fn note_places() {
    let players = all();
    players.values().for_each(super::cameras::note_view);
    note_all(players);
}

/// Call this when a load or a new game replaces the progress.
pub fn forget_places() {
    let poses = watched().filter_map(|(_, player)| Some((player.instance_id(), pose_of(&player)?)));
    let poses = poses.collect();
    state(|state| state.watch.outdated = poses);
}

/// Tells whether a load that opens no level leaves the game without the player that it needs.
pub fn is_expected() -> bool {
    machine(|machine| !machine.sites.progress().players.is_empty())
        || !settings::player_scene().is_empty()
        || actors::current_scene().as_ref().is_some_and(is_interface)
}

/// Tells whether a player stands in a level, and not on a screen such as the title.
pub fn is_in_a_level() -> bool {
    let world = actors::current_world();
    let is_in = |index, player: &_| world.iter().any(|world| is_level(world, index, player));
    watched().any(|(index, player)| player.is_inside_tree() && is_in(index, &player))
}

pub fn begin_world() {
    state(|state| state.watch.is_new_world = true);
}

/// Looks for the players in a new world, and in each frame for as long as there is none.
pub fn end_frame() {
    if !notice_new_world() && !watched().any(|(_, player)| player.is_inside_tree()) {
        note_all(roster::current(Vec::new()));
    }
}

/// Returns false unless a world has begun since the last call.
pub fn notice_new_world() -> bool {
    let is_new = state(|state| std::mem::take(&mut state.watch.is_new_world));
    if is_new {
        note_all(unasked());
    }
    is_new
}

/// Looks for a player who has joined the others.
pub fn notice_newcomers() {
    let mut players = unasked();
    players.retain(|&index, player| last_seen(index).as_ref() != Some(player));
    note_all(players);
}

/// The bridge is asked only during a game's call, since it may expect a level. So its last answers
/// stand.
fn unasked() -> BTreeMap<u32, Gd<Node>> {
    let named = watched().filter(|_| bridge::has(FIND_HOOK));
    let named = named.map(|(index, player)| (index, player.instance_id()));
    roster::current(named.collect())
}

/// Returns the node that was last seen as this player. It runs no game code.
pub fn last_seen(index: u32) -> Option<Gd<Node>> {
    engine::node(state(|state| state.watch.players.get(&index).copied())?)
}

pub fn level_of(index: u32) -> Option<World> {
    state(|state| state.watch.levels.get(&index).cloned())
}

fn note_all(players: BTreeMap<u32, Gd<Node>>) {
    for (index, player) in players {
        if last_seen(index).as_ref() != Some(&player) {
            super::arrival::note_appearing(index, &player);
        }
        state(|state| {
            state.watch.players.insert(index, player.instance_id());
            state.watch.outdated.remove(&player.instance_id());
        });
        hear_exit_of(player.instance_id());
        if let Some(level) = actors::current_world().filter(|world| is_level(world, index, &player))
        {
            hear_exit_of(level.root);
            note(index, &player, &level);
            state(|state| state.watch.levels.insert(index, level));
            super::ground::begin_track(index);
        }
    }
}

pub fn watched() -> impl Iterator<Item = (u32, Gd<Node>)> {
    let players = state(|state| state.watch.players.clone());
    players
        .into_iter()
        .filter_map(|(index, id)| Some((index, engine::node(id)?)))
}

fn hear_exit_of(id: InstanceId) {
    let is_new = state(|state| {
        let connected = &mut state.watch.connected;
        let is_new = !connected.contains(&id);
        if is_new {
            connected.retain(|other| other.lookup_validity());
            connected.push(id);
        }
        is_new
    });
    if let Some(mut node) = engine::node(id).filter(|_| is_new) {
        let on_exit = Callable::from_fn("wsrf_last_place", move |_| exiting(id));
        node.connect("tree_exiting", &on_exit);
    }
}

/// A player or a level is leaving the tree.
fn exiting(node: InstanceId) {
    for (index, player) in watched() {
        let id = player.instance_id();
        let outdated = state(|state| state.watch.outdated.get(&id).copied());
        // The place where a player was killed is no place to come back to.
        if player.is_queued_for_deletion() || pose_of(&player) == outdated {
            continue;
        }
        if let Some(level) = state(|state| state.watch.levels.get(&index).cloned())
            && (node == id || node == level.root)
            && engine::node(level.root).is_some_and(|root| root.is_inside_tree())
        {
            note(index, &player, &level);
        }
    }
}

/// A player that lives outside the levels is also there between them: in a main scene that holds
/// no level just now, or behind a title screen.
fn is_level(world: &World, index: u32, player: &Gd<Node>) -> bool {
    let Some(root) = engine::node(world.root) else {
        return false;
    };
    let is_main_scene = machine(|machine| {
        let progress = machine.sites.progress();
        let place = progress.players.get(&index)?.place.as_ref()?;
        let main = progress.routes.get(&place.world)?.main_scene()?;
        Some(world.scene.as_ref() == Some(main))
    });
    is_main_scene != Some(true) && (root.is_ancestor_of(player) || !is_interface(&root))
}

pub fn is_interface(scene: &Gd<Node>) -> bool {
    scene.is_class("Control") || scene.is_class("CanvasLayer")
}

fn note(index: u32, player: &Gd<Node>, level: &World) {
    let Some(pose) = pose_of(player) else { return };
    let world = level.id.clone();
    let (route, scene) = (actors::route_to(level), files::scene_of(player));
    // A level that is about to be freed may have made way already, which hides where it was.
    let is_leaving = actors::root_of(level).is_none();
    machine(|machine| {
        let known = machine.sites.progress().routes.get(&world);
        let route = known.filter(|_| is_leaving).cloned().unwrap_or(route);
        let place = Place { world, pose };
        machine.sites.note_player(index, place, route, scene);
    });
}
