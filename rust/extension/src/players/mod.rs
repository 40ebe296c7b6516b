//! The local players: who they are, where they stand, and how they are moved.

mod arrival;
mod ghosts;
mod group;
mod placing;
mod pose;
mod roster;
mod stillness;

use std::collections::BTreeMap;

use engine::shared;
use godot::prelude::*;
use wsrf_core::ops::{Place, Pose, Presence};

use super::{bridge, machine, worlds};
use crate::actors;
use crate::project::{files, resources, settings};

pub use arrival::{has_just_arrived, place, place_all};
pub use ghosts::Ghosts;
pub use pose::{distance, pose_for, pose_of};
pub use roster::{Handle, assign, handle};
pub use stillness::end_skipped_step;

shared! {
    /// Where each player first stood in the current world.
    fn starts() -> BTreeMap<u32, Pose>
}

/// The bridge's answer, or else whom WSRF finds. May run game code, as all that uses it may.
pub fn find(index: u32) -> Option<Gd<Node>> {
    all().remove(&index)
}

pub fn all() -> BTreeMap<u32, Gd<Node>> {
    let players = roster::current(named_by_bridge());
    (players.iter()).for_each(|(&index, node)| roster::introduce(node, index));
    players
}

fn named_by_bridge() -> Vec<(u32, InstanceId)> {
    const HOOK: &str = "_get_player";
    // Asking for a player that the game never had would overrun its list of them.
    let count = roster::count();
    let mut named = Vec::new();
    for index in 0..count {
        let Some(answer) = bridge::ask(HOOK, vslice![index]) else {
            break;
        };
        // A bridge may well give its one player for any index.
        let is_new = |id: &InstanceId| named.iter().all(|(_, other)| other != id);
        named.extend(
            answer
                .object_id_unchecked()
                .filter(is_new)
                .map(|id| (index, id)),
        );
    }
    named
}

/// The index of the player that `node` is, or is a part of.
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

/// Like [`find`], for a player that the game has asked about by its index.
pub fn ask_for(index: u32) -> Option<Gd<Node>> {
    roster::expect(index);
    find(index)
}

/// Whether the game freed a player that can be re-created as an actor is.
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
    roster::enlist(id, index);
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

/// Writes into the site table where each player stands now.
pub fn note_places() {
    let players = all();
    let Some(world) = actors::current_world() else {
        return;
    };
    for (index, player) in players {
        let Some(pose) = pose_of(&player) else {
            continue;
        };
        let place = Place {
            world: world.id.clone(),
            pose,
        };
        let (route, scene) = (worlds::route_to(&world), files::scene_of(&player));
        machine(|machine| machine.sites.note_player(index, place, route, scene));
    }
}

pub fn start(index: u32) -> Option<Pose> {
    starts(|starts| starts.get(&index).copied())
}

/// Another level has come in.
pub fn begin_world() {
    starts(BTreeMap::clear);
    note_starts(roster::current(Vec::new()));
}

/// A player that comes from outside a level has no start in it but where it is put.
fn note_arrival(index: u32, player: InstanceId, pose: Pose) {
    if engine::node(player).and_then(|player| actors::world_of(&player)) != actors::current_world()
    {
        starts(|starts| starts.insert(index, pose));
    }
}

pub fn end_frame() {
    arrival::end_frame();
    if settings::start_is_checkpoint() {
        note_starts(all());
    }
}

fn note_starts(players: BTreeMap<u32, Gd<Node>>) {
    for (index, player) in players {
        if let Some(pose) = pose_of(&player) {
            starts(|starts| _ = starts.entry(index).or_insert(pose));
        }
    }
}
