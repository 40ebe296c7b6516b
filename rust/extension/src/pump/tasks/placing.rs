//! This task takes the players to their spots.

use std::collections::BTreeMap;

use wsrf_core::ops::{Problem, Spot};

use crate::ops::{self, bridge, wait};
use crate::players::{self, CollisionOff};
use crate::sites;

/// The players' collision stays off until the last of them has been moved. The task ends when
/// they have settled, so that the fade-in shows them.
pub async fn place_all(
    spots: BTreeMap<u32, Spot>,
    others: Option<Spot>,
    collision_off: Option<CollisionOff>,
) -> Result<(), Problem> {
    let has_changed_world = collision_off.is_some();
    let mut collision_off = collision_off.unwrap_or_default();
    let mut moves = Vec::new();
    for (index, player) in players::all() {
        if let Some(spot) = spots.get(&index).or(others.as_ref()) {
            let pose = players::check_pose(&player, sites::locate(spot)?)?;
            if bridge::has(players::PLACE_HOOK) {
                collision_off.hand_over(&player);
            }
            moves.push((index, player.instance_id(), pose, spot.site().cloned()));
        }
    }
    for (index, player, pose, site) in moves {
        players::move_to(index, player, pose, site, has_changed_world).await?;
    }
    players::let_players_overlap();
    drop(collision_off);
    wait::until(|| (players::have_settled() || ops::is_quitting()).then_some(())).await;
    Ok(())
}
