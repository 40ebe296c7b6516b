//! Remembers where inner classes are declared, which takes a search of the project's scripts.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::ScriptRef;

engine::shared!(pub fn inner_class_names() -> FxHashMap<InstanceId, Option<ScriptRef>>);
