//! The local players: who they are, where they stand, and how they are moved.

mod arrival;
mod ghosts;
mod placing;
mod pose;
mod roster;

use std::collections::BTreeMap;

use godot::classes::{PackedScene, ResourceLoader};
use godot::prelude::*;
use wsrf_core::ops::{Place, Pose, Presence};

use super::{bridge, is_present, machine, worlds};
use crate::state::shared;
use crate::{engine, files, settings, world};

pub use arrival::{has_just_arrived, place, place_all};
pub use ghosts::Ghosts;
pub use pose::{distance, pose_for, pose_of};
pub use roster::assign;

shared! {
    /// Where each player first stood in the current world.
    fn starts() -> BTreeMap<u32, Pose>
}

/// The bridge's answer, or else whom WSRF finds. May run game code, as all that uses it may.
pub fn find(index: u32) -> Option<Gd<Node>> {
    named_by_bridge(index).or_else(|| roster::current().remove(&index))
}

pub fn all() -> BTreeMap<u32, Gd<Node>> {
    /// A bridge may well give its one player for any index, so it is not asked for ever.
    const MOST: u32 = 16;
    let mut named = Vec::new();
    while let Some(node) = named_by_bridge(named.len() as u32).map(|node| node.instance_id()) {
        if named.contains(&node) || named.len() as u32 == MOST {
            break;
        }
        named.push(node);
    }
    let mut players = roster::current();
    players.retain(|_, node| !named.contains(&node.instance_id()));
    players.extend(
        (0..)
            .zip(named)
            .filter_map(|(index, id)| Some((index, engine::node(id)?))),
    );
    players
}

fn named_by_bridge(index: u32) -> Option<Gd<Node>> {
    let node = bridge::ask("_get_player", vslice![index])?
        .try_to()
        .ok()
        .filter(is_present)?;
    roster::introduce(&node, index);
    Some(node)
}

/// The index of the player that `node` is, or is a part of.
pub fn index_of(node: &Gd<Node>) -> Option<u32> {
    let lineage: Vec<_> = engine::lineage(node)
        .map(|node| node.instance_id())
        .collect();
    roster::learn_spelling(node);
    let players = all();
    let index = |id| {
        players
            .iter()
            .find(|(_, player)| player.instance_id() == id)
    };
    lineage.into_iter().find_map(index).map(|(&index, _)| index)
}

/// Whether the game freed a player that can be re-created as an actor is.
pub fn was_freed(index: u32) -> bool {
    let is_freed = |node: &Option<Gd<Node>>| node.as_ref().is_none_or(engine::is_leaving);
    (world::players().iter()).any(|(at, node)| *at == index && is_freed(node))
}

pub fn presence(index: u32) -> Presence {
    if find(index).is_some() || (roster::search() && find(index).is_some()) {
        Presence::Here
    } else if was_freed(index) || scene_of(index).is_some() {
        Presence::Gone
    } else {
        Presence::Unknown
    }
}

/// Adds a player to a level that has none.
pub fn make(index: u32) {
    let scene = scene_of(index).and_then(|path| ResourceLoader::singleton().load(&path));
    let player = scene.and_then(|scene| scene.try_cast::<PackedScene>().ok()?.instantiate());
    let Some(player) = player else { return };
    let level = world::current_world().and_then(|world| engine::node(world.root));
    let Some(mut level) = level.or_else(engine::root) else {
        return player.free();
    };
    let id = player.instance_id();
    level.add_child_ex(&player).force_readable_name(true).done();
    engine::node(id).inspect(|player| roster::introduce(player, index));
}

fn scene_of(index: u32) -> Option<String> {
    let setting = settings::player_scene().to_string();
    if setting.is_empty() {
        let last = machine(|machine| machine.book.journey().players.get(&index)?.scene.clone());
        return files::locate(&last?);
    }
    files::locate(&files::file_ref(&setting)).or_else(|| {
        engine::error(format!(
            "wsrf/player/scene is \"{setting}\", but the game has no such scene. Name the player's \
             scene, or clear the setting."
        ));
        None
    })
}

/// Writes into the book where each player stands now.
pub fn note_places() {
    let players = all();
    let Some(world) = world::current_world() else {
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
        let (route, scene) = (worlds::route_to(&world), worlds::scene_of(&player));
        machine(|machine| machine.book.note_player(index, place, route, scene));
    }
}

pub fn start(index: u32) -> Option<Pose> {
    starts(|starts| starts.get(&index).copied())
}

/// Another level has come in.
pub fn begin_world() {
    starts(BTreeMap::clear);
    note_starts(roster::current());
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
