//! From a [`Save`] to the text of its file.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use serde_json::value::{RawValue, to_raw_value};

use super::format::{FileSave, FileWorld};
use super::{Json, Save, reader, text};
use crate::ops::{Code, Problem};
use crate::world::{WorldId, WorldMemory};

/// Remembers the text of each world, since an unloaded one is the same from save to save.
#[derive(Default)]
pub struct Writer {
    /// Held weakly, or the game would have to copy a world in order to change it.
    worlds: BTreeMap<WorldId, (Weak<WorldMemory>, Box<RawValue>)>,
}

impl Writer {
    /// Refuses what the reader would. A problem's message is a clause that begins with "it".
    pub fn write(&mut self, save: &Save, max_bytes: u64) -> Result<String, Problem> {
        let text = self.encode(save).map_err(unencodable)?;
        text::check_limits(text.as_bytes(), max_bytes)?;
        Ok(text)
    }

    /// What [`Self::write`] gives, as a tree.
    pub fn write_tree(&mut self, save: &Save, max_bytes: u64) -> Result<Json, Problem> {
        reader::parse(&self.write(save, max_bytes)?).map_err(unencodable)
    }

    fn encode(&mut self, save: &Save) -> serde_json::Result<String> {
        let mut earlier = std::mem::take(&mut self.worlds);
        for (id, memory) in &save.ledger.worlds {
            let text = match earlier.remove(id) {
                Some((same, text)) if same.as_ptr() == Arc::as_ptr(memory) => text,
                _ => to_raw_value(&FileWorld::new(id, memory))?,
            };
            self.worlds
                .insert(id.clone(), (Arc::downgrade(memory), text));
        }
        // The quarantined come first: should they be readable one day, what was played since wins.
        let quarantined = save.quarantined.iter().map(|world| &*world.0);
        let worlds = quarantined.chain(self.worlds.values().map(|(_, text)| &**text));
        serde_json::to_string(&FileSave::new(save, worlds.collect()))
    }
}

fn unencodable(why: impl std::fmt::Display) -> Problem {
    Problem::new(Code::SaveFailed, format!("it can't be encoded ({why})"))
}
