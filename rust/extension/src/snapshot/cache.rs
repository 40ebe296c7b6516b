//! What is worked out once for many actors. Each cache has its own cell, since borrows may nest.

use std::rc::Rc;

use engine::shared;
use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::script::Outline;
use wsrf_core::world::Finale;

use super::layout::Varieties;
use super::ownership::AllHeld;
use super::part_values::Reading;
use super::rolled::Analyses;
use super::shared_parts::SharedParts;

// The key is a class and a script.
shared!(pub fn layouts() -> FxHashMap<(GString, Option<InstanceId>), Varieties>);
// The key is the path of a scene.
shared!(pub fn shared_parts() -> FxHashMap<GString, SharedParts>);
// Every part that has not been read shares this.
shared!(pub fn no_reading() -> Rc<Reading>);
// The key is the hash of a node's list of groups. The entry holds that list and its captured value.
shared!(pub fn group_lists() -> FxHashMap<u32, (AnyArray, Variant)>);
// The outer option is empty until the file is read, and the inner one if there is no file.
shared!(pub fn scripts_with_pending_work() -> Option<Option<FxHashSet<String>>>);
// The key is the path of a script. The option is empty until the file is read.
shared!(pub fn finales() -> Option<FxHashMap<String, Finale>>);
shared!(pub fn analyses() -> Analyses);
// The key is a script, which the entry holds. A script in another language has no outline.
shared!(pub fn outlines() -> FxHashMap<InstanceId, (Gd<Script>, Option<Rc<Outline>>)>);
// The key is the path of a script. The option is empty until the export's file is read.
shared!(pub fn exported_outlines() -> Option<FxHashMap<String, String>>);
shared!(pub fn held() -> AllHeld);
// The key is a script. The names are those of its static variables and constants.
shared!(pub fn static_names() -> FxHashMap<InstanceId, Rc<[StringName]>>);
