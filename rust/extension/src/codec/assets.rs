//! Assets and scripts, which a record only names. Nothing loads that does not ship with the game.

use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::{FileRef, ScriptRef};

use crate::project::files;

#[derive(Default)]
struct Names {
    scripts: FxHashMap<InstanceId, Option<ScriptRef>>,
    script_paths: Option<Vec<String>>,
}

engine::shared!(fn names() -> Names);

/// `None` for a resource that was made in play, or loaded from outside the game.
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

/// `None` for a script that was made in play.
pub fn name_script(script: &Gd<Script>) -> Option<ScriptRef> {
    if let Some(file) = name_asset(&script.clone().upcast()) {
        let inner = Vec::new();
        return Some(ScriptRef { file, inner });
    }
    let id = script.instance_id();
    names(|names| names.scripts.get(&id).cloned()).unwrap_or_else(|| {
        let name = name_inner_class(script);
        names(|names| names.scripts.insert(id, name.clone()));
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
    let paths = names(|names| {
        let paths = &mut names.script_paths;
        paths.get_or_insert_with(|| scripts_in("res://")).clone()
    });
    let in_files = (paths.iter()).filter_map(|path| {
        ResourceLoader::singleton()
            .get_cached_ref(path)?
            .try_cast()
            .ok()
    });
    let built_in = (engine::root().into_iter())
        .flat_map(|root| engine::branch(&root))
        .filter_map(|node| script_of(&node.upcast()));
    in_files.chain(built_in).find_map(|outer: Gd<Script>| {
        let inner = route(&outer, wanted, &mut Vec::new())?;
        let file = name_asset(&outer.upcast())?;
        Some(ScriptRef { file, inner })
    })
}

/// The names that lead from `outer` to `wanted`. A constant may name a class a second time.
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
        script
            .get_path()
            .is_empty()
            .then(|| (name.to_string(), script))
    })
}

fn scripts_in(folder: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for name in ResourceLoader::singleton()
        .list_directory(folder)
        .as_slice()
    {
        let path = format!("{folder}{name}");
        if path.ends_with(".gd") {
            paths.push(path);
        } else if path.ends_with('/') && !name.begins_with(".") {
            paths.extend(scripts_in(&path));
        }
    }
    paths
}
