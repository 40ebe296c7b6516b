//! The player group may be in any letter case. The engine can't list its groups, so each spelling
//! is learnt from a node that has it.

use godot::prelude::*;

use super::{pose_of, state};
use crate::project::settings;

/// Lists the group's 2D and 3D nodes in tree order.
pub fn members() -> Vec<Gd<Node>> {
    let Some(tree) = engine::tree() else {
        return Vec::new();
    };
    let group = settings::player_group();
    let mut names = state(|state| state.group_spellings.clone());
    let likely = [
        group.to_lower(),
        group.to_upper(),
        group.capitalize(),
        group,
    ];
    names.extend(likely.iter().map(StringName::from));
    names.retain(settings::is_player_group);
    let mut members = Vec::new();
    for name in &names {
        members.extend(tree.get_nodes_in_group(name).iter_shared());
    }
    members.retain(|node| pose_of(node).is_some());
    members.sort_by(|a, b| a.is_greater_than(b).cmp(&b.is_greater_than(a)));
    members
}

/// Returns true if one of the nodes is in the group.
pub fn learn_from(nodes: impl IntoIterator<Item = Gd<Node>>) -> bool {
    let names: Vec<_> = nodes
        .into_iter()
        .flat_map(|node| settings::player_groups_of(&node))
        .collect();
    let found = !names.is_empty();
    state(|state| state.group_spellings.extend(names));
    found
}
