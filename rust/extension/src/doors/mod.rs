//! This folder holds doors, and the spawn points that they lead to.

mod door;
mod spawn_point;
mod state;

use godot::prelude::*;

use door::Door;
use spawn_point::SpawnPoint;
pub use spawn_point::spawn_points_in;
use state::state;

/// This is Health Check's code for a mistake, and its message.
type Mistake = (&'static str, String);

/// Lists what is wrong with a door or a spawn point, as far as that node alone can tell.
pub fn mistakes(node: Gd<Node>) -> Vec<Mistake> {
    match node.try_cast::<Door>().map_err(Gd::try_cast::<SpawnPoint>) {
        Ok(door) => door.bind().mistakes(),
        Err(Ok(point)) => point.bind().mistakes(),
        Err(Err(_)) => Vec::new(),
    }
}

fn warnings(mistakes: Vec<Mistake>) -> PackedStringArray {
    let messages = mistakes.iter().map(|(_, message)| GString::from(message));
    messages.collect()
}
