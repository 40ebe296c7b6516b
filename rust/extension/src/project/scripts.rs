//! The game's script files.

use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;

use super::cache::script_paths;

/// These scripts hold no data of the game's. Asking after them would be much of a small level's start.
const EDITOR_ADDON: &str = "res://addons/wsrf/editor/";

/// Lists the scripts that are loaded. One that is not has not run.
pub fn loaded() -> Vec<Gd<Script>> {
    let loader = ResourceLoader::singleton();
    script_paths(|paths| {
        let paths = paths.get_or_insert_with(|| paths_in("res://").into_iter().collect());
        let loaded = paths.iter().filter_map(|path| loader.get_cached_ref(path));
        loaded.filter_map(|script| script.try_cast().ok()).collect()
    })
}

/// A script that is not listed shows that a pack was mounted, so the files are listed again.
pub fn note_in_use(script: &Gd<Script>) {
    let path = script.get_path().to_string();
    if path.starts_with("res://") && path.ends_with(".gd") {
        script_paths(|paths| {
            if let Some(paths) = paths.as_mut().filter(|paths| !paths.contains(&path)) {
                paths.extend(paths_in("res://"));
                paths.insert(path);
            }
        });
    }
}

fn paths_in(folder: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let names = ResourceLoader::singleton().list_directory(folder);
    for name in names.as_slice() {
        let path = format!("{folder}{name}");
        if path.ends_with(".gd") {
            paths.push(path);
        } else if path.ends_with('/') && !name.begins_with(".") && path != EDITOR_ADDON {
            paths.extend(paths_in(&path));
        }
    }
    paths
}
