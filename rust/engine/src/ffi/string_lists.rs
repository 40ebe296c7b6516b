//! Makes each constant list of strings once, so that components share their default reasons.
//!
//! The lists are behind a lock, because a game may instantiate a level on any thread.

use std::sync::{Mutex, PoisonError};

use godot::prelude::*;

struct List(&'static [&'static str], PackedStringArray);

// SAFETY: the array is only ever copied, and the engine counts copies atomically.
unsafe impl Send for List {}

static MADE: Mutex<Vec<List>> = Mutex::new(Vec::new());

pub fn list(names: &'static [&'static str]) -> PackedStringArray {
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(List(_, list)) = made.iter().find(|List(known, _)| *known == names) {
        return list.clone();
    }
    let list: PackedStringArray = names.iter().map(|name| GString::from(*name)).collect();
    made.push(List(names, list.clone()));
    list
}

/// Call this before the engine ends.
pub fn release() {
    MADE.lock().unwrap_or_else(PoisonError::into_inner).clear();
}
