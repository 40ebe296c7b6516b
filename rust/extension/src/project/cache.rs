//! Remembers what is slow to find out about the project.

use rustc_hash::FxHashMap;
use wsrf_core::world::FileRef;

engine::shared! {
    /// Finding a file's UID may read the file. The UID does not change while the game runs.
    pub fn files_by_path() -> FxHashMap<String, FileRef>
}
