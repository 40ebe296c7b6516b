//! This folder knows who the local players are and where they stand, and moves them.

pub mod areas;
mod arrival;
mod cameras;
mod collision_off;
mod crowding;
mod death;
mod first_poses;
pub mod ground;
mod group;
mod late_starts;
mod places;
mod placing;
mod pose;
mod roster;
mod settling;
mod state;
pub mod triggers;

use std::collections::BTreeMap;

use godot::prelude::*;
use wsrf_core::ops::{Pose, Presence};

use crate::actors;
use crate::ops::{bridge, machine};
use crate::project::{files, resources, settings};

pub use arrival::{PLACE_HOOK, check_pose, has_just_arrived, move_to, place, put_back};
pub use collision_off::CollisionOff;
pub use crowding::let_players_overlap;
pub use death::{death_settings, index_of_actor, is_dead};
pub use first_poses::return_to_first_poses;
pub use places::{forget_places, is_expected, is_in_a_level, is_interface, last_seen, note_places};
pub use pose::{Transform, distance, pose_for, pose_of};
pub use roster::{Handle, actor_ids, assign, handle};
pub use settling::have_settled;
use state::state;

const FIND_HOOK: &str = "_get_player";

/// Returns the bridge's answer, or else the player that WSRF finds. This may run game code.
pub fn find(index: u32) -> Option<Gd<Node>> {
    all().remove(&index)
}

pub fn all() -> BTreeMap<u32, Gd<Node>> {
    let players = roster::current(named_by_bridge());
    for (&index, node) in &players {
        roster::note_player(node, index);
    }
    players
}

fn named_by_bridge() -> Vec<(u32, InstanceId)> {
    // Asking the bridge for a player that the game never had would overrun its list of players.
    let count = roster::count();
    let mut named = Vec::new();
    for index in 0..count {
        let Some(answer) = bridge::ask(FIND_HOOK, vslice![index]) else {
            break;
        };
        // A bridge may give its only player for every index.
        let is_new = |id: &InstanceId| named.iter().all(|(_, other)| other != id);
        let player = answer.object_id_unchecked().filter(is_new);
        named.extend(player.map(|id| (index, id)));
    }
    named
}

/// Returns the index of the player that `node` is, or is a part of.
pub fn index_of(node: &Gd<Node>) -> Option<u32> {
    let lineage: Vec<_> = engine::lineage(node)
        .map(|node| node.instance_id())
        .collect();
    group::learn_from(engine::lineage(node));
    let players = all();
    let index = |id| {
        players
            .iter()
            .find(|(_, player)| player.instance_id() == id)
    };
    lineage.into_iter().find_map(index).map(|(&index, _)| index)
}

/// Finds a player that the game has named by its index, which the bridge is then asked about too.
pub fn ask_for(index: u32) -> Option<Gd<Node>> {
    roster::expect(index);
    find(index)
}

/// Tells whether the game freed the player, and WSRF can re-create it as it does an actor.
pub fn was_freed(index: u32) -> bool {
    handle(index).is_some_and(|handle| handle.was_freed())
}

pub fn presence(index: u32) -> Presence {
    if ask_for(index).is_some() {
        Presence::Here
    } else if was_freed(index) {
        Presence::Gone
    } else if group::learn_from(engine::root().iter().flat_map(engine::branch))
        && find(index).is_some()
    {
        Presence::Here
    } else if scene_of(index).is_some() {
        Presence::Gone
    } else {
        Presence::Unknown
    }
}

/// Adds a player to a level that has none.
pub fn make(index: u32) {
    let scene = scene_of(index).and_then(|path| resources::load(&path));
    let player = scene.and_then(|scene| scene.try_cast::<PackedScene>().ok()?.instantiate());
    let Some(player) = player else { return };
    let level = actors::current_world().and_then(|world| engine::node(world.root));
    let Some(mut level) = level.or_else(engine::root) else {
        return player.free();
    };
    let id = player.instance_id();
    level.add_child_ex(&player).force_readable_name(true).done();
    roster::add_made(id, index);
}

fn scene_of(index: u32) -> Option<String> {
    let setting = settings::player_scene().to_string();
    if setting.is_empty() {
        let last = machine(|machine| machine.sites.progress().players.get(&index)?.scene.clone());
        return files::locate(&last?);
    }
    resources::find(&setting).or_else(|| {
        engine::error(format!(
            "wsrf/player/scene is \"{setting}\", but the game has no such scene. Name the player's \
             scene, or clear the setting."
        ));
        None
    })
}

pub fn start(index: u32) -> Option<Pose> {
    state(|state| state.starts.get(&index).copied())
}

/// Call this when another level has come in.
pub fn begin_world() {
    state(|state| state.starts.clear());
    let players = roster::current(Vec::new());
    late_starts::begin_world(&players);
    note_starts(players);
    for (index, pose) in state(|state| state.starts.clone()) {
        arrival::note(index, pose, None);
    }
    places::begin_world();
    first_poses::note();
}

/// A player that lives outside the level has no start position in it, so use the place where it
/// arrives.
fn note_arrival(index: u32, player: InstanceId, pose: Pose) {
    if engine::node(player).and_then(|player| actors::world_of(&player)) != actors::current_world()
    {
        state(|state| state.starts.insert(index, pose));
    }
}

pub fn end_frame() {
    arrival::end_frame();
    places::end_frame();
    triggers::end_frame();
    late_starts::end_frame();
    settling::end_frame();
    crowding::end_frame();
    if settings::start_is_checkpoint() {
        note_starts(all());
    }
}

fn note_starts(players: BTreeMap<u32, Gd<Node>>) {
    for (index, player) in players {
        if let Some(pose) = pose_of(&player) {
            state(|state| _ = state.starts.entry(index).or_insert(pose));
        }
    }
}
