//! Remembers what is slow to find out about the project.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use wsrf_core::world::FileRef;

engine::shared! {
    /// Finding a file's UID may read the file. The UID does not change while the game runs.
    pub fn files_by_path() -> FxHashMap<String, FileRef>
}
engine::shared! {
    /// The UID of each path, as the export lists it.
    pub fn exported_uids() -> FxHashMap<String, String>
}
engine::shared! {
    /// The path of each scene that a key names by UID, in this run or in a save that was read.
    pub fn scenes_in_keys() -> BTreeMap<String, String>
}
engine::shared! {
    /// The path of each script file. It is `None` until the folders are listed.
    pub fn script_paths() -> Option<BTreeSet<String>>
}
