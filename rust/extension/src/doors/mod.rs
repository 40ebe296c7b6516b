//! This folder holds doors, and the spawn points that they lead to.

mod spawn_point;
mod state;

pub use spawn_point::spawn_points_in;
use state::state;
