//! Gives each player an index, which it keeps for as long as it is there.

use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;

use super::{placing, pose_of};
use crate::ops::is_present;
use crate::state::shared;
use crate::{engine, settings, world};

#[derive(Default)]
struct Roster {
    /// By `WSRF.set_player`.
    assigned: BTreeMap<u32, InstanceId>,
    seen: BTreeMap<u32, InstanceId>,
    /// The unusual letter cases in which the player group was met.
    spellings: BTreeSet<String>,
}

shared!(fn roster() -> Roster);

pub fn assign(node: Option<&Gd<Node>>, index: u32) {
    roster(|roster| {
        let id = node.map(Gd::instance_id);
        roster
            .assigned
            .retain(|&at, other| at != index && Some(*other) != id);
        roster.assigned.extend(id.map(|id| (index, id)));
    });
    current();
}

/// The players in the tree, but for the bridge's say.
pub fn current() -> BTreeMap<u32, Gd<Node>> {
    let (assigned, seen) = roster(|roster| (roster.assigned.clone(), roster.seen.clone()));
    let alive = |(index, id)| (index, engine::node(id));
    let numbered = (assigned.into_iter().map(alive))
        .chain(world::players())
        .chain(seen.into_iter().map(alive))
        .filter_map(|(index, node)| Some((Some(index), node?)));
    let members = group_members().into_iter().map(|node| (None, node));
    let mut players = BTreeMap::<u32, Gd<Node>>::new();
    for (index, node) in numbered.chain(members).filter(|(_, node)| is_present(node)) {
        // A hitbox in the player group is a part of its player.
        let is_kin = |other: &Gd<Node>| *other == node || other.is_ancestor_of(&node);
        if !players.values().any(is_kin) {
            let free = (index.into_iter().chain(0..)).find(|index| !players.contains_key(index));
            players.extend(free.map(|index| (index, node)));
        }
    }
    players
        .iter()
        .for_each(|(&index, node)| introduce(node, index));
    players
}

/// Notes, the first time, what WSRF needs in order to bring this player back and to place it.
pub fn introduce(node: &Gd<Node>, index: u32) {
    let id = node.instance_id();
    let is_new = roster(|roster| roster.seen.insert(index, id)) != Some(id);
    if is_new {
        roster(|roster| roster.seen.retain(|&at, other| at == index || *other != id));
        world::watch_player(node, index);
        placing::note_pivots(node);
    }
}

/// In tree order. The engine can't list its groups, so the likely spellings are tried.
fn group_members() -> Vec<Gd<Node>> {
    let Some(tree) = engine::tree() else {
        return Vec::new();
    };
    let group = settings::player_group();
    let likely = [
        group.to_lower(),
        group.to_upper(),
        group.capitalize(),
        group.clone(),
    ];
    let mut names = roster(|roster| roster.spellings.clone());
    names.extend(likely.iter().map(GString::to_string));
    let mut members: Vec<_> = (names.iter().filter(|name| is_player_group(name, &group)))
        .flat_map(|name| {
            tree.get_nodes_in_group(name)
                .iter_shared()
                .collect::<Vec<_>>()
        })
        .filter(|node| pose_of(node).is_some())
        .collect();
    members.sort_by(|a, b| a.is_greater_than(b).cmp(&b.is_greater_than(a)));
    members
}

/// Looks through the whole tree for another spelling of the player group. True if there is one.
pub fn search() -> bool {
    let nodes = engine::root().map_or_else(Vec::new, |root| engine::branch(&root));
    learn_from(nodes.into_iter())
}

pub fn learn_spelling(node: &Gd<Node>) {
    learn_from(engine::lineage(node));
}

fn learn_from(nodes: impl Iterator<Item = Gd<Node>>) -> bool {
    let group = settings::player_group();
    let names: Vec<_> = nodes
        .flat_map(|node| node.get_groups().iter_shared().collect::<Vec<_>>())
        .map(|name| name.to_string())
        .filter(|name| is_player_group(name, &group))
        .collect();
    let found = !names.is_empty();
    roster(|roster| roster.spellings.extend(names));
    found
}

fn is_player_group(name: &str, group: &GString) -> bool {
    group.nocasecmp_to(name).is_eq()
}
