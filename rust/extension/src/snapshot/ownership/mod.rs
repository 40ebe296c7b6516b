//! Whose a collection or an object is. Both are called data here.
//!
//! What the game has asked to keep is the actor's, whoever else holds it. Other data is the actor's
//! only if it made that data or was given it alone. Counting references shows that nobody else holds
//! most data, and the whole game is searched only for the holders of the rest.

mod early;
mod graph;
mod handed_on;
mod held;
mod holders;
mod judging;
mod tables;

pub use early::{Moment, Notes, forget_early_notes, note_early, was_given};
pub use handed_on::Copies;
pub use held::{AllHeld, Held, has_other_holders};
pub use holders::Shared;
pub use judging::Doubted;
pub use tables::{FirstSights, Tables, find_entry, forget_tables, name_entry, note_tables};
