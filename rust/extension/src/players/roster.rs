//! The roster gives each player an index, which it keeps even when it is re-created.

use std::collections::BTreeMap;

use engine::is_present;
use godot::prelude::*;
use wsrf_core::world::ScopedId;

use super::{cameras, group, state};
use crate::actors::{self, StateComponent};
use crate::ops;

type Players = BTreeMap<u32, Gd<Node>>;

#[derive(Default)]
pub struct Roster {
    /// These players were named by `WSRF.set_player`.
    assigned: BTreeMap<u32, InstanceId>,
    /// These players were found by `is_player` or by the player group.
    found: BTreeMap<u32, InstanceId>,
    /// This is the player that last had each index, however it was chosen.
    last: BTreeMap<u32, (InstanceId, Option<Handle>)>,
    /// This is the highest index that the game has used.
    highest: u32,
}

impl Roster {
    fn assign(&mut self, index: u32, node: Option<InstanceId>) {
        self.assigned
            .retain(|&at, other| at != index && Some(*other) != node);
        self.assigned.extend(node.map(|node| (index, node)));
    }

    fn note_found(&mut self, players: Vec<(u32, InstanceId)>) {
        self.found
            .retain(|_, old| players.iter().all(|(_, node)| node != old));
        self.found.extend(players);
    }

    fn replace(&mut self, old: InstanceId, new: InstanceId) {
        let nodes = self.assigned.values_mut().chain(self.found.values_mut());
        for node in nodes.filter(|node| **node == old) {
            *node = new;
        }
    }
}

/// A handle names a player to `actors`, and outlasts the player's node.
#[derive(Clone)]
pub enum Handle {
    /// This is the index that `actors` gave it, which ignores `set_player` and the bridge.
    Player(u32),
    /// The player is an actor without `is_player`.
    Actor(ScopedId),
}

impl Handle {
    fn of(node: &Gd<Node>) -> Option<Self> {
        let counted = actors::players()
            .into_iter()
            .find(|(_, player)| player.as_ref() == Some(node));
        counted
            .map(|(index, _)| Self::Player(index))
            .or_else(|| Some(Self::Actor(actors::identity(node)?.id)))
    }

    fn node(&self) -> Option<Gd<Node>> {
        match self {
            Self::Player(index) => actors::players().into_iter().find(|(at, _)| at == index)?.1,
            Self::Actor(id) => actors::find_actor(id),
        }
        .filter(is_present)
    }

    /// Tells whether the game freed the player, and a reset can bring it back.
    pub fn was_freed(&self) -> bool {
        match self {
            Self::Player(index) => actors::players().iter().any(|(at, node)| {
                at == index
                    && node
                        .as_ref()
                        .is_none_or(|node| node.is_queued_for_deletion())
            }),
            Self::Actor(id) => {
                actors::is_destroyed(id)
                    && (id.world.is_empty() || actors::find_world(&id.world).is_some())
            }
        }
    }
}

pub fn handle(index: u32) -> Option<Handle> {
    let last = state(|state| state.roster.last.get(&index).cloned());
    last.map_or(Some(Handle::Player(index)), |(_, handle)| handle)
}

/// Lists the players that are ordinary actors.
pub fn actor_ids() -> Vec<ScopedId> {
    let last = state(|state| state.roster.last.clone()).into_values();
    let ids = last.filter_map(|(_, handle)| match handle? {
        Handle::Actor(id) => Some(id),
        Handle::Player(_) => None,
    });
    ids.collect()
}

/// Lists every index that a player has had.
pub fn indexes() -> Vec<u32> {
    state(|state| state.roster.last.keys().copied().collect())
}

/// Returns how many players the bridge is asked about.
pub fn count() -> u32 {
    state(|state| state.roster.highest + 1)
}

pub fn expect(index: u32) {
    const MOST: u32 = 64;
    if index < MOST {
        state(|state| state.roster.highest = state.roster.highest.max(index));
    }
}

pub fn assign(node: Option<&Gd<Node>>, index: u32) {
    let id = node.map(Gd::instance_id);
    state(|state| state.roster.assign(index, id));
    ops::later(|| _ = super::all());
}

/// Lists the players in the tree. Assigned players, and then `named` ones, replace found ones.
pub fn current(named: Vec<(u32, InstanceId)>) -> Players {
    follow_recreations();
    let mut players = found();
    let assigned = state(|state| state.roster.assigned.clone());
    for (index, node) in present(assigned.into_iter().chain(named)) {
        players.retain(|_, other| *other != node);
        players.insert(index, node);
    }
    players
}

fn present(
    ids: impl IntoIterator<Item = (u32, InstanceId)>,
) -> impl Iterator<Item = (u32, Gd<Node>)> {
    ids.into_iter()
        .filter_map(|(index, id)| Some((index, engine::node(id).filter(is_present)?)))
}

fn found() -> Players {
    // `actors` also lists the players that it was only asked to watch, which have no component.
    let has_component = |node: &Gd<Node>| {
        engine::children(node)
            .into_iter()
            .any(|child| child.try_cast::<StateComponent>().is_ok())
    };
    let actors = actors::players()
        .into_iter()
        .filter_map(|(index, node)| Some((index, node.filter(has_component)?.instance_id())));
    let numbered = present(actors.chain(state(|state| state.roster.found.clone())));
    let members = group::members().into_iter().filter(is_present);
    let mut players = Players::new();
    for (wanted, node) in numbered.chain(members.map(|node| (0, node))) {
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
        .map(|(&index, node)| (index, node.instance_id()))
        .collect();
    state(|state| state.roster.note_found(ids));
    players
}

fn follow_recreations() {
    for (old, handle) in state(|state| state.roster.last.clone()).into_values() {
        if engine::node(old).is_none_or(|node| node.is_queued_for_deletion())
            && let Some(new) = handle.and_then(|handle| handle.node())
        {
            let new = new.instance_id();
            state(|state| state.roster.replace(old, new));
        }
    }
}

/// Notes, on first sight of a player, what WSRF needs in order to re-create it and to place it.
pub fn note_player(node: &Gd<Node>, index: u32) {
    let id = node.instance_id();
    if state(|state| Some(state.roster.last.get(&index)?.0)) == Some(id) {
        return;
    }
    if !node.is_node_ready() {
        return ops::later(|| _ = super::all());
    }
    actors::watch_player(node, index);
    cameras::note_pivots(node);
    let handle = Handle::of(node);
    state(|state| state.roster.last.insert(index, (id, handle)));
}

/// A player that WSRF has made counts, even if it is in no group.
pub fn add_made(node: InstanceId, index: u32) {
    state(|state| state.roster.found.insert(index, node));
}
