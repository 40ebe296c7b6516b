//! Reads GDScript source to find the values that a game rolls at the start, and the starts that await.

mod expression;
mod late_connections;
mod outline;
mod rolls;
mod tokens;
mod waits;

pub use outline::{Literal, Outline};
pub use rolls::{Class, Origin, Program, Receiver, Rolls, Write};
pub use waits::{Callee, Invocation};
