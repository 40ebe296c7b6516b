//! The player group, in any letter case. The engine can't list its groups, so spellings are learnt.

use engine::shared;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::pose_of;
use crate::project::settings;

shared!(fn spellings() -> FxHashSet<StringName>);

/// Its 2D and 3D nodes, in tree order.
pub fn members() -> Vec<Gd<Node>> {
    let Some(tree) = engine::tree() else {
        return Vec::new();
    };
    let group = settings::player_group();
    let mut names = spellings(|spellings| spellings.clone());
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

/// True if one of the nodes is in the group.
pub fn learn_from(nodes: impl IntoIterator<Item = Gd<Node>>) -> bool {
    let names: Vec<_> = (nodes.into_iter())
        .flat_map(|node| settings::player_groups_of(&node))
        .collect();
    let found = !names.is_empty();
    spellings(|spellings| spellings.extend(names));
    found
}
