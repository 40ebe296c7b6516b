//! A player that lives outside the levels outlasts a game. The next game begins where it first stood.

use super::{all, place, pose_of, roster, state};
use crate::actors;

/// Notes where each player stands that was not seen before.
pub fn note() {
    state(|state| state.first_poses.retain(|node, _| node.lookup_validity()));
    for player in roster::current(Vec::new()).into_values() {
        if let Some(pose) = pose_of(&player) {
            let node = player.instance_id();
            state(|state| _ = state.first_poses.entry(node).or_insert(pose));
        }
    }
}

/// Moves the players that don't go with their level. This runs game code.
pub fn return_to_first_poses() {
    for (index, player) in all() {
        let pose = state(|state| {
            state
                .first_poses
                .get(&player.instance_id_unchecked())
                .copied()
        });
        if let Some(pose) = pose.filter(|_| player.is_instance_valid())
            && !actors::is_abandoned(&player)
        {
            place(index, pose);
        }
    }
}
