//! Reads GDScript source to find the values that a game rolls at the start.

mod expression;
mod outline;
mod rolls;
mod tokens;

pub use outline::{Literal, Outline};
pub use rolls::{Class, Origin, Program, Receiver, Rolls, Write};
