//! This module reads, writes and stores save files. `docs/save-format.md` describes their bytes.

mod disk;
mod flush;
mod folder;
mod format;
mod kept;
mod limits;
mod listing;
mod origin;
mod reader;
mod slot;
mod store;
mod text;
mod writer;

use std::sync::Arc;

use serde_json::value::RawValue;

use crate::ops::Progress;
use crate::world::{Ledger, Value};

pub use disk::{Disk, RealDisk, Source};
pub use folder::Folder;
pub use limits::too_deep;
pub use listing::{Listing, Locked, Survey};
pub use origin::{Content, NoSlot, Origin};
pub use reader::{FORMAT_VERSION, Head, Reading, read};
pub use serde_json::Value as Json;
pub use slot::Slot;
pub use store::{Fingerprint, Store};
pub use writer::Writer;

/// At most this many JSON arrays and objects may lie inside one another.
pub const MAX_NESTING: usize = 128;

/// At most this many collections and objects may lie inside one another. Each takes up to two
/// levels in the file, and the whole must also stay within the 100 levels that Godot copies and
/// stores.
pub const MAX_VALUE_DEPTH: usize = 40;

/// This is all that one save holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Save {
    /// The time is in milliseconds since 1970.
    pub saved_at: u64,
    pub game_version: String,
    pub ledger: Ledger,
    pub progress: Progress,
    pub quarantined: Vec<Quarantined>,
    pub preview: Preview,
}

/// The preview is the part of a save that only a slot screen uses. No load applies it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preview {
    /// This is the game's own dictionary. It holds only plain data.
    pub game: Option<Value>,
    /// This is a WebP file, or empty.
    pub screenshot: Vec<u8>,
}

/// A world that this version can't read is kept as its original text, and is written back
/// unchanged.
#[derive(Clone, Debug)]
pub struct Quarantined(Arc<RawValue>);

impl PartialEq for Quarantined {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

/// The summary holds what a slot screen shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// The time is in milliseconds since 1970.
    pub saved_at: u64,
    pub play_seconds: f64,
    pub deaths: u64,
    pub cycle: u64,
    pub game_version: String,
    pub world_name: String,
    pub site_name: String,
    pub thumbnail: String,
    pub preview: Preview,
}

impl Save {
    pub fn summary(&self) -> Summary {
        let site = self.progress.summary_site().cloned().unwrap_or_default();
        let world = self.progress.summary_world();
        Summary {
            saved_at: self.saved_at,
            play_seconds: self.progress.play_seconds,
            deaths: self.progress.deaths,
            cycle: self.progress.cycle,
            game_version: self.game_version.clone(),
            world_name: world.map(|world| world.name.clone()).unwrap_or_default(),
            site_name: site.display_name,
            thumbnail: site.thumbnail,
            preview: self.preview.clone(),
        }
    }
}
