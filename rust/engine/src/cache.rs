//! The caches of this crate. Each has its own cell, because one may be borrowed inside another.

use godot::classes::GDScript;
use godot::meta::ClassId;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ffi::Class;
use crate::link::Links;
use crate::shared;

shared!(pub fn classes() -> FxHashMap<ClassId, Class>);
shared!(pub fn empty_array() -> Option<AnyArray>);
shared!(pub fn links() -> Links);
shared!(pub fn noted() -> FxHashSet<String>);
shared!(pub fn stopped_mark() -> Option<Callable>);
shared!(pub fn instance_maker() -> Option<Gd<GDScript>>);

/// Gives a `StringName` that is made only once, for code that runs for every actor. Use it only on
/// the main thread.
#[macro_export]
macro_rules! name {
    ($text:expr) => {{
        $crate::shared!(fn made() -> Option<StringName>);
        made(|made| made.get_or_insert_with(|| $text.into()).clone())
    }};
}
