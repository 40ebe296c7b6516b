//! Finds and loads what a setting or a scene names. The caller reports a wrong path.

use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;
use wsrf_core::world::FileRef;

use super::files;

/// Returns the present path of the game's file with this path or UID.
pub fn find(name: &str) -> Option<String> {
    let (uid, path) = (name.to_owned(), name.to_owned());
    files::locate(&FileRef { uid, path })
}

pub fn load(path: &str) -> Option<Gd<Resource>> {
    let mut loader = ResourceLoader::singleton();
    loader.exists(path).then(|| loader.load(path))?
}

/// Calls `script.new()`, which runs game code.
pub fn new_object(script: Gd<Resource>) -> Option<Variant> {
    let script = script.try_cast::<Script>().ok();
    let mut script = script.filter(|script| script.can_instantiate())?;
    let object = script.try_call("new", &[]).ok();
    object.filter(|object| !object.is_nil())
}
