//! Names the game's own files by both UID and path, so that either may change.

use godot::classes::{FileAccess, ResourceLoader, ResourceUid};
use godot::prelude::*;
use wsrf_core::world::FileRef;

use super::cache::{exported_uids, files_by_path, scenes_in_keys};

/// An export of Godot 4.5 can find a file by its UID, but not the UID of a file. So the export
/// plugin lists them here, each as a line with the UID, a space and the path.
pub const UID_LIST: &str = "res://addons/wsrf/uids.txt";

/// Returns the scene of which `node` is the root.
pub fn scene_of(node: &Gd<Node>) -> Option<FileRef> {
    let path = Some(node.get_scene_file_path()).filter(|path| !path.is_empty())?;
    Some(file_ref(&path.to_string()))
}

/// `path` is a `res://` or `uid://` path, with `::id` after it for a resource inside the file.
pub fn file_ref(path: &str) -> FileRef {
    if !engine::is_playing() {
        return look_up(path);
    }
    files_by_path(|files| files.get(path).cloned()).unwrap_or_else(|| {
        let file = look_up(path);
        // A pack that is mounted later may bring a missing file.
        if locate(&file).is_some() {
            files_by_path(|files| files.insert(path.to_owned(), file.clone()));
        }
        file
    })
}

fn look_up(path: &str) -> FileRef {
    let path = path_of(path).unwrap_or_else(|| path.to_owned());
    let file = split(&path).0;
    // No file has this UID, and the engine would print an error if it were asked about it.
    if file.starts_with("uid://") {
        return FileRef {
            uid: String::new(),
            path,
        };
    }
    let id = ResourceLoader::singleton().get_resource_uid(file);
    // A file copied outside the editor carries the original's UID.
    let is_own = |uid: &String| path_of(uid).is_some_and(|owner| owner == file);
    let uid = Some(ResourceUid::singleton().id_to_text(id).to_string())
        .filter(is_own)
        .or_else(|| listed_uid(file).filter(is_own));
    FileRef {
        uid: uid.unwrap_or_default(),
        path,
    }
}

fn listed_uid(file: &str) -> Option<String> {
    let known = || exported_uids(|uids| uids.get(file).cloned());
    known().or_else(|| {
        // A pack that is mounted later brings its own list.
        let list = FileAccess::file_exists(UID_LIST)
            .then(|| FileAccess::get_file_as_string(UID_LIST).to_string())?;
        let entries = list.lines().filter_map(|line| line.split_once(' '));
        exported_uids(|uids| uids.extend(entries.map(|(uid, path)| (path.into(), uid.into()))));
        known()
    })
}

/// Returns the file's UID, which survives a move, or its path if it has no UID.
pub fn stable_name(path: &str) -> String {
    stable_name_of(file_ref(path))
}

pub fn stable_name_of(file: FileRef) -> String {
    if file.uid.is_empty() {
        file.path
    } else {
        file.uid
    }
}

/// Returns the name of a scene for an actor's key, and notes it for [`named_scenes`].
pub fn name_for_key(scene: FileRef) -> String {
    if scene.uid.is_empty() {
        return scene.path;
    }
    scenes_in_keys(|scenes| scenes.insert(scene.uid.clone(), scene.path));
    scene.uid
}

/// Returns the scenes that keys name by UID. A save lists them, in case one of them loses its UID.
pub fn named_scenes() -> Vec<FileRef> {
    let scenes = scenes_in_keys(|scenes| scenes.clone()).into_iter();
    scenes.map(|(uid, path)| FileRef { uid, path }).collect()
}

/// Takes the list of [`named_scenes`] from a save.
pub fn note_named_scenes(saved: Vec<FileRef>) {
    for scene in saved {
        let path = locate(&scene).unwrap_or(scene.path);
        scenes_in_keys(|scenes| _ = scenes.entry(scene.uid).or_insert(path));
    }
}

/// Returns today's name of the scene that a key names, unless the game has no such scene.
pub fn present_name(name: &str) -> Option<String> {
    let path = scenes_in_keys(|scenes| scenes.get(name).cloned());
    let (uid, path) = (name.to_owned(), path.unwrap_or_else(|| name.to_owned()));
    locate(&FileRef { uid, path }).map(|path| name_for_key(file_ref(&path)))
}

/// Returns the file's present path, provided that it ships with the game.
pub fn locate(file: &FileRef) -> Option<String> {
    let (written, inner) = split(&file.path);
    let ships = |path: &String| {
        path.starts_with("res://")
            && !path.split(['/', '\\']).any(|part| part == "..")
            && ResourceLoader::singleton().exists(path)
    };
    let found = path_of(&file.uid)
        .into_iter()
        .chain([written.to_owned()])
        .find(ships)?;
    Some(found + inner)
}

fn path_of(uid: &str) -> Option<String> {
    let uids = ResourceUid::singleton();
    let id = uids.text_to_id(uid);
    uids.has_id(id).then(|| uids.get_id_path(id).to_string())
}

fn split(path: &str) -> (&str, &str) {
    path.split_at(path.find("::").unwrap_or(path.len()))
}
