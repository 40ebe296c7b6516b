//! Names and loads assets and scripts, which a record does not copy. Only the game's own files load.

use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;
use wsrf_core::world::{FileRef, ScriptRef};

use super::cache;
use crate::project::{files, scripts};

/// Returns `None` for a resource that was made in play, or loaded from outside the game.
pub fn name_asset(resource: &Gd<Resource>) -> Option<FileRef> {
    let path = resource.get_path().to_string();
    path.starts_with("res://").then(|| files::file_ref(&path))
}

pub fn load_asset(file: &FileRef) -> Result<Gd<Resource>, String> {
    let missing = || format!("{} is not a file of this game", file.path);
    let path = files::locate(file).ok_or_else(missing)?;
    let mut loader = ResourceLoader::singleton();
    if let Some(loaded) = loader.get_cached_ref(&path) {
        return Ok(loaded);
    }
    // A resource inside a file is in the cache for as long as that file is held.
    let _outer = loader.load(path.split("::").next().unwrap_or(&path));
    loader.get_cached_ref(&path).ok_or_else(missing)
}

/// Returns `None` for a script that was made in play.
pub fn name_script(script: &Gd<Script>) -> Option<ScriptRef> {
    if let Some(file) = name_asset(&script.clone().upcast()) {
        let inner = Vec::new();
        return Some(ScriptRef { file, inner });
    }
    let id = script.instance_id();
    cache::inner_class_names(|names| names.get(&id).cloned()).unwrap_or_else(|| {
        let name = name_inner_class(script);
        cache::inner_class_names(|names| names.insert(id, name.clone()));
        name
    })
}

pub fn load_script(name: &ScriptRef) -> Result<Gd<Script>, String> {
    let path = &name.file.path;
    let outer = load_asset(&name.file)?.try_cast::<Script>();
    let outer = outer.map_err(|_| format!("{path} is not a script"))?;
    name.inner.iter().try_fold(outer, |outer, inner| {
        let found = inner_classes(&outer).find(|(name, _)| name == inner);
        let (_, script) = found.ok_or_else(|| format!("{path} has no class {inner}"))?;
        Ok(script)
    })
}

pub fn script_of(object: &Gd<Object>) -> Option<Gd<Script>> {
    object.get("script").try_to().ok()
}

/// An inner class does not tell where it is declared, so the loaded scripts are searched.
fn name_inner_class(wanted: &Gd<Script>) -> Option<ScriptRef> {
    let in_files = scripts::loaded().into_iter();
    let built_in = engine::root()
        .into_iter()
        .flat_map(|root| engine::branch(&root))
        .filter_map(|node| script_of(&node.upcast()));
    in_files.chain(built_in).find_map(|outer: Gd<Script>| {
        let inner = route(&outer, wanted, &mut Vec::new())?;
        let file = name_asset(&outer.upcast())?;
        Some(ScriptRef { file, inner })
    })
}

/// Returns the names of the inner classes that lead from `outer` to `wanted`. `seen` ends the loops
/// that arise where a constant names a class a second time.
fn route(
    outer: &Gd<Script>,
    wanted: &Gd<Script>,
    seen: &mut Vec<InstanceId>,
) -> Option<Vec<String>> {
    if outer == wanted {
        return Some(Vec::new());
    }
    if seen.contains(&outer.instance_id()) {
        return None;
    }
    seen.push(outer.instance_id());
    inner_classes(outer).find_map(|(name, inner)| {
        let mut names = route(&inner, wanted, seen)?;
        names.insert(0, name);
        Some(names)
    })
}

fn inner_classes(outer: &Gd<Script>) -> impl Iterator<Item = (String, Gd<Script>)> + use<> {
    let constants = outer.clone().get_script_constant_map();
    let constants: Vec<_> = constants.iter_shared().collect();
    constants.into_iter().filter_map(|(name, value)| {
        let script = value.try_to::<Gd<Script>>().ok()?;
        let is_inner = script.get_path().is_empty();
        is_inner.then(|| (name.to_string(), script))
    })
}
