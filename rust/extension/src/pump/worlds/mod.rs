//! This module changes the world, loads the rooms at a destination, and notices each change.

mod change;
mod destination;
mod opening;
mod own_screen;
mod spawn_points;
mod succession;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::state;
use crate::{actors, ops, players};

pub use change::{Fetched, await_level, enter, fetch};
pub use destination::{DestinationRooms, await_ground, find_site, prepare};
pub use opening::{is_playable, leave_for, leave_for_scene, open_scene};
pub use spawn_points::{find_spawn_point, wants_player};

pub fn start() {
    // The first level has a physics step before its first frame ends.
    if let Some(mut tree) = engine::tree() {
        let notice = Callable::from_fn("wsrf_first_world", |_| notice_change());
        tree.connect_flags("physics_frame", &notice, ConnectFlags::ONE_SHOT);
    }
}

/// Tells the game when another world has become current, whoever changed it.
pub fn notice_change() {
    let Some(world) = actors::current_world() else {
        return;
    };
    let last = state(|state| state.last_world.replace((world.root, world.id.clone())));
    if last.as_ref().is_none_or(|(root, _)| *root != world.root) {
        players::begin_world();
    }
    if last.is_none_or(|(_, id)| id != world.id) {
        ops::later(move || engine::announce("world_changed", vslice![&*world.id]));
    }
}
