//! The machine, driven by a small game with a fake clock.

mod interruptions;
mod order;
mod rig;
