//! Names the game's own files by both UID and path, so that either may change.

use godot::classes::{ResourceLoader, ResourceUid};
use godot::prelude::*;
use wsrf_core::world::FileRef;

use super::cache::files_by_path;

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
    let uid =
        ResourceUid::singleton().id_to_text(ResourceLoader::singleton().get_resource_uid(file));
    let uid = uid.to_string();
    // A file copied outside the editor carries the original's UID.
    let is_own = path_of(&uid).is_some_and(|owner| owner == file);
    FileRef {
        uid: if is_own { uid } else { String::new() },
        path,
    }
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
