//! These tests reach the save format and the store through the crate's public API.
#![cfg(test)]

mod any;
mod disk;
mod faults;
mod format;
mod locks;
mod names;
mod store;
#[cfg(windows)]
mod windows;
