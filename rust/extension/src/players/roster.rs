//! Gives each player an index, which it keeps for as long as it is there, re-created or not.

use std::collections::BTreeMap;

use engine::{is_present, shared};
use godot::prelude::*;
use wsrf_core::world::ScopedId;

use super::{group, placing};
use crate::actors::{self, StateComponent};
use crate::ops::{pump, worlds};

type Players = BTreeMap<u32, Gd<Node>>;

#[derive(Default)]
struct Roster {
    /// By `WSRF.set_player`.
    assigned: BTreeMap<u32, InstanceId>,
    /// By `is_player` or the group.
    found: BTreeMap<u32, InstanceId>,
    /// Who last had each index, by whichever way.
    last: BTreeMap<u32, (InstanceId, Option<Handle>)>,
    /// The highest index that the game has used.
    highest: u32,
}

shared!(fn roster() -> Roster);

/// How world state knows a player, which outlasts its node.
#[derive(Clone)]
pub enum Handle {
    /// By its own count of players, which knows nothing of `set_player` or the bridge.
    Player(u32),
    /// An actor without `is_player`.
    Actor(ScopedId),
}

impl Handle {
    fn of(node: &Gd<Node>) -> Option<Self> {
        let counted = actors::players()
            .into_iter()
            .find(|(_, player)| player.as_ref() == Some(node));
        (counted.map(|(index, _)| Self::Player(index)))
            .or_else(|| Some(Self::Actor(actors::identity(node)?.id)))
    }

    fn node(&self) -> Option<Gd<Node>> {
        match self {
            Self::Player(index) => actors::players().into_iter().find(|(at, _)| at == index)?.1,
            Self::Actor(id) => actors::find_actor(id),
        }
        .filter(is_present)
    }

    /// Whether the game freed it, and a reset can bring it back.
    pub fn was_freed(&self) -> bool {
        match self {
            Self::Player(index) => (actors::players().iter()).any(|(at, node)| {
                at == index
                    && node
                        .as_ref()
                        .is_none_or(|node| node.is_queued_for_deletion())
            }),
            Self::Actor(id) => {
                actors::is_destroyed(id)
                    && (id.world.is_empty() || worlds::find(&id.world).is_some())
            }
        }
    }
}

pub fn handle(index: u32) -> Option<Handle> {
    let last = roster(|roster| roster.last.get(&index).cloned());
    last.map_or(Some(Handle::Player(index)), |(_, handle)| handle)
}

/// How many players the bridge is asked about.
pub fn count() -> u32 {
    roster(|roster| roster.highest + 1)
}

pub fn expect(index: u32) {
    const MOST: u32 = 64;
    if index < MOST {
        roster(|roster| roster.highest = roster.highest.max(index));
    }
}

pub fn assign(node: Option<&Gd<Node>>, index: u32) {
    roster(|roster| {
        let id = node.map(Gd::instance_id);
        roster
            .assigned
            .retain(|&at, other| at != index && Some(*other) != id);
        roster.assigned.extend(id.map(|id| (index, id)));
    });
    pump::later(|| _ = super::all());
}

/// The players in the tree. Those that were assigned, and then `named`, take the place of others.
pub fn current(named: Vec<(u32, InstanceId)>) -> Players {
    follow_recreations();
    let mut players = found();
    let assigned = roster(|roster| roster.assigned.clone());
    for (index, node) in present(assigned.into_iter().chain(named)) {
        players.retain(|_, other| *other != node);
        players.insert(index, node);
    }
    players
}

fn present(
    ids: impl IntoIterator<Item = (u32, InstanceId)>,
) -> impl Iterator<Item = (u32, Gd<Node>)> {
    (ids.into_iter()).filter_map(|(index, id)| Some((index, engine::node(id).filter(is_present)?)))
}

fn found() -> Players {
    // World state also counts the players that it was only asked to watch.
    let has_component = |node: &Gd<Node>| {
        (engine::children(node).into_iter()).any(|child| child.try_cast::<StateComponent>().is_ok())
    };
    let actors = (actors::players().into_iter())
        .filter_map(|(index, node)| Some((index, node.filter(has_component)?.instance_id())));
    let numbered = present(actors.chain(roster(|roster| roster.found.clone())));
    let members = group::members()
        .into_iter()
        .filter(is_present)
        .map(|node| (0, node));
    let mut players = Players::new();
    for (wanted, node) in numbered.chain(members) {
        // A hitbox in the player group is a part of its player.
        if !players
            .values()
            .any(|other| *other == node || other.is_ancestor_of(&node))
        {
            let free = (wanted..).find(|index| !players.contains_key(index));
            players.extend(free.map(|index| (index, node)));
        }
    }
    let ids = players
        .iter()
        .map(|(&index, node)| (index, node.instance_id()));
    roster(|roster| {
        roster
            .found
            .retain(|_, id| players.values().all(|node| node.instance_id() != *id));
        roster.found.extend(ids);
    });
    players
}

fn follow_recreations() {
    for (old, handle) in roster(|roster| roster.last.clone()).into_values() {
        if engine::node(old).is_none_or(|node| node.is_queued_for_deletion())
            && let Some(new) = handle.and_then(|handle| handle.node())
        {
            roster(|roster| {
                let ids = roster
                    .assigned
                    .values_mut()
                    .chain(roster.found.values_mut());
                ids.filter(|id| **id == old)
                    .for_each(|id| *id = new.instance_id());
            });
        }
    }
}

/// Notes, the first time, what WSRF needs in order to bring this player back and to place it.
pub fn introduce(node: &Gd<Node>, index: u32) {
    let id = node.instance_id();
    if roster(|roster| roster.last.get(&index).is_some_and(|(last, _)| *last == id)) {
        return;
    }
    if !node.is_node_ready() {
        return pump::later(|| _ = super::all());
    }
    actors::watch_player(node, index);
    placing::note_pivots(node);
    let handle = Handle::of(node);
    roster(|roster| roster.last.insert(index, (id, handle)));
}

/// A player that WSRF has made counts, even if it is in no group.
pub fn enlist(node: InstanceId, index: u32) {
    roster(|roster| roster.found.insert(index, node));
}
