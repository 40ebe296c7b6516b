//! Loads what a setting or a scene names. A wrong path prints nothing here: the caller says why.

use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;

pub fn load(path: &str) -> Option<Gd<Resource>> {
    let mut loader = ResourceLoader::singleton();
    loader.exists(path).then(|| loader.load(path))?
}

/// `script.new()`. Runs game code.
pub fn new_object(script: Gd<Resource>) -> Option<Variant> {
    let script = script.try_cast::<Script>().ok();
    let mut script = script.filter(|script| script.can_instantiate())?;
    let object = script.try_call("new", &[]).ok();
    object.filter(|object| !object.is_nil())
}
