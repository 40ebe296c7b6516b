//! Stream cells load and unload the rooms of a world.

mod cell;
mod rooms;
mod state;

pub use rooms::{KeepLoaded, cells_along, cells_in_range_of, closed_cells, end_frame};
