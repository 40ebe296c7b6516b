//! The writer turns a [`Save`] into the text of its file.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Weak};

use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::value::RawValue;

use super::format::{FileSave, FileWorld};
use super::{Json, Save, limits, reader};
use crate::ops::{Code, Problem};
use crate::world::{WorldId, WorldMemory};

/// The writer remembers the text of each world, since an unloaded world is the same in every save.
#[derive(Default)]
pub struct Writer {
    /// Each world is held weakly. Otherwise the game would have to copy a world in order to change
    /// it.
    worlds: BTreeMap<WorldId, (Weak<WorldMemory>, Box<RawValue>)>,
}

impl Writer {
    /// Returns the file's text, unless the reader would refuse it. A problem's message is a clause
    /// that begins with "it".
    pub fn write(&mut self, save: &Save, max_bytes: u64) -> Result<String, Problem> {
        let text = self.encode(save).map_err(unencodable)?;
        limits::check_size(text.len() as u64, max_bytes)?;
        limits::check_values(&text, max_bytes)?;
        Ok(text)
    }

    /// Returns what [`Self::write`] does, as a tree of JSON values.
    pub fn write_tree(&mut self, save: &Save, max_bytes: u64) -> Result<Json, Problem> {
        reader::parse(&self.write(save, max_bytes)?).map_err(unencodable)
    }

    fn encode(&mut self, save: &Save) -> serde_json::Result<String> {
        let mut earlier = std::mem::take(&mut self.worlds);
        for (id, memory) in &save.ledger.worlds {
            let text = match earlier.remove(id) {
                Some((same, text)) if same.as_ptr() == Arc::as_ptr(memory) => text,
                _ => RawValue::from_string(to_text(&FileWorld::new(id, memory))?)?,
            };
            self.worlds
                .insert(id.clone(), (Arc::downgrade(memory), text));
        }
        // Quarantined worlds come first. If a later version can read them, what was played since
        // wins.
        let quarantined = save.quarantined.iter().map(|world| &*world.0);
        let worlds = quarantined.chain(self.worlds.values().map(|(_, text)| &**text));
        to_text(&FileSave::new(save, worlds.collect()))
    }
}

fn to_text(value: &impl Serialize) -> serde_json::Result<String> {
    let mut bytes = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut bytes, Ascii,
    ))?;
    String::from_utf8(bytes).map_err(serde::ser::Error::custom)
}

/// This formatter escapes all but ASCII, so that no editor can misread or normalize the text.
struct Ascii;

impl Formatter for Ascii {
    fn write_string_fragment<W: io::Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.is_ascii() {
            return out.write_all(text.as_bytes());
        }
        text.encode_utf16()
            .try_for_each(|unit| match u8::try_from(unit) {
                Ok(byte) if byte.is_ascii() => out.write_all(&[byte]),
                _ => write!(out, "\\u{unit:04x}"),
            })
    }
}

fn unencodable(why: impl std::fmt::Display) -> Problem {
    Problem::new(Code::SaveFailed, format!("it can't be encoded ({why})"))
}
