//! These queries concern a player's death.

use wsrf_core::world::ScopedId;
use wsrf_core::world::actors::Identity;

use super::{Handle, handle, roster};
use crate::actors::{self, DeathSettings};
use crate::ops::machine;

/// Tells whether the player is between its reported death and its respawn.
pub fn is_dead(index: u32) -> bool {
    machine(|machine| machine.death_of(index)).is_some()
}

/// Returns the settings of the player's component, also if the game has freed the player.
pub fn death_settings(index: u32) -> DeathSettings {
    let settings = actor_id(index).and_then(|id| actors::death_settings(&id));
    settings.unwrap_or_default()
}

/// Returns the index of the player that is this actor, living or freed. This may run game code.
pub fn index_of_actor(id: &ScopedId) -> Option<u32> {
    let present = super::all().into_keys();
    // A player that was freed before WSRF ever looked for it has the index that `actors` gave it.
    let counted = actors::players().into_iter().map(|(index, _)| index);
    let mut indexes = present.chain(roster::indexes()).chain(counted);
    indexes.find(|&index| actor_id(index).as_ref() == Some(id))
}

fn actor_id(index: u32) -> Option<ScopedId> {
    Some(match handle(index)? {
        Handle::Player(index) => Identity::of_player(index).id,
        Handle::Actor(id) => id,
    })
}
