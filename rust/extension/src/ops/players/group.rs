//! The player group, in any letter case. The engine can't list its groups, so spellings are learnt.

use std::collections::BTreeSet;

use godot::prelude::*;

use super::pose_of;
use crate::state::shared;
use crate::{engine, settings};

shared!(fn spellings() -> BTreeSet<String>);

/// Its 2D and 3D nodes, in tree order.
pub fn members() -> Vec<Gd<Node>> {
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
    let mut names = spellings(|spellings| spellings.clone());
    names.extend(likely.iter().map(GString::to_string));
    let mut members: Vec<_> = (names
        .iter()
        .filter(|name| group.nocasecmp_to(*name).is_eq()))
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

/// True if one of the nodes is in the group.
pub fn learn_from(nodes: impl IntoIterator<Item = Gd<Node>>) -> bool {
    let group = settings::player_group();
    let names: Vec<_> = (nodes.into_iter())
        .flat_map(|node| node.get_groups().iter_shared().collect::<Vec<_>>())
        .map(|name| name.to_string())
        .filter(|name| group.nocasecmp_to(name).is_eq())
        .collect();
    let found = !names.is_empty();
    spellings(|spellings| spellings.extend(names));
    found
}
