//! These tests drive the machine from a small game with a fake clock.

mod deaths;
mod doors;
mod games;
mod in_flight;
mod interruptions;
mod order;
mod rig;
