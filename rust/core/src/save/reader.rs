//! The reader turns the bytes of a file, which may be anything, into a [`Save`].

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::format::{FileSave, FileSummary, FileWorld, WORLD_VERSION, Whole, WorldHead};
use super::{Quarantined, Save, Summary, limits, text};
use crate::ops::{Code, Problem};
use crate::world::{WorldId, WorldMemory};

/// A migration turns a file of one format into a file of the next.
type Migration = fn(&mut serde_json::Value) -> Result<(), String>;

/// The first migration leads from format 1 to 2. Adding one raises [`FORMAT_VERSION`].
const MIGRATIONS: &[Migration] = &[];

pub const FORMAT_VERSION: u64 = MIGRATIONS.len() as u64 + 1;

/// Messages name the encodings that a save may have in these words.
const ENCODINGS: &str = "UTF-8, or UTF-16 with a byte order mark";

#[derive(Debug)]
pub struct Reading {
    pub save: Save,
    pub warnings: Vec<String>,
    /// The slot's file was damaged, and this is its backup.
    pub is_backup: bool,
}

/// Reads a save. A problem's message is a clause that begins with "it", so that the caller can name
/// the file in front of it.
pub fn read(bytes: &[u8], max_bytes: u64) -> Result<Reading, Problem> {
    limits::check_size(bytes.len() as u64, max_bytes)?;
    let decoded = text::decode(bytes);
    limits::check_values(&decoded.text, max_bytes)?;
    let text = decoded.valid_start();
    if decoded.has_errors {
        let line = text.split('\n').count();
        return Err(damaged(format!("line {line} is not {ENCODINGS}")));
    }
    if text.chars().all(|c| c == '\0' || c.is_whitespace()) {
        return Err(damaged("it is empty"));
    }
    let text = migrate(text, MIGRATIONS)?;
    let mut file: FileSave = parse(&text).map_err(damaged)?;
    let worlds = std::mem::take(&mut file.worlds);
    let roll_backs = std::mem::take(&mut file.roll_backs);
    let mut reading = Reading {
        save: file.into_save(),
        warnings: Vec::new(),
        is_backup: false,
    };
    for world in worlds {
        reading.add_world(world);
    }
    for roll_back in roll_backs {
        roll_back.add_to(&mut reading.save);
    }
    Ok(reading)
}

fn damaged(why: impl fmt::Display) -> Problem {
    let why = why.to_string();
    Problem::new(Code::CorruptSave, format!("it is damaged ({why:.300})"))
}

/// A file in another encoding shows as bad syntax, so the message for that names the encodings.
fn unparsable(why: serde_json::Error) -> Problem {
    if why.is_syntax() {
        damaged(format!("{why}; a save must be JSON in {ENCODINGS}"))
    } else {
        damaged(why)
    }
}

/// Parses JSON without serde's limit on nesting, since the caller has checked WSRF's own.
pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    let mut json = serde_json::Deserializer::from_str(text);
    json.disable_recursion_limit();
    let parsed = T::deserialize(&mut json)?;
    json.end()?;
    Ok(parsed)
}

fn migrate<'a>(text: &'a str, migrations: &[Migration]) -> Result<Cow<'a, str>, Problem> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: Whole<usize>,
    }
    let Versioned {
        format_version: Whole(version),
    } = parse(text).map_err(unparsable)?;
    let done = version
        .checked_sub(1)
        .ok_or_else(|| damaged("there is no format 0"))?;
    let Some(due) = migrations.get(done..) else {
        let newest = migrations.len() + 1;
        let message = format!(
            "it is from a newer version of the game (format {version}; this one reads up to {newest})"
        );
        return Err(Problem::new(Code::FutureVersion, message));
    };
    if due.is_empty() {
        return Ok(text.into());
    }
    let mut file = parse(text).map_err(damaged)?;
    for migration in due {
        migration(&mut file).map_err(damaged)?;
    }
    Ok(file.to_string().into())
}

impl Reading {
    fn add_world(&mut self, raw: &RawValue) {
        match read_world(raw.get()) {
            // A world is listed twice if it was played while its first entry was in quarantine.
            Ok((id, later)) => {
                let memory = Arc::make_mut(self.save.ledger.worlds.entry(id).or_default());
                memory.scene = later.scene.or(memory.scene.take());
                memory.records.extend(later.records);
            }
            Err(why) => {
                let warning = format!("{why}. It was not applied, and stays in the save as it is.");
                self.warnings.push(warning);
                self.save
                    .quarantined
                    .push(Quarantined(raw.to_owned().into()));
            }
        }
    }
}

fn read_world(text: &str) -> Result<(WorldId, WorldMemory), String> {
    let head: WorldHead =
        parse(text).map_err(|why| format!("A world can't be read ({:.300})", why.to_string()))?;
    let name = head.id.0;
    if head.version.0 > WORLD_VERSION {
        return Err(format!(
            "The world \"{name:.200}\" is from a newer version of the game"
        ));
    }
    parse(text)
        .map_err(|why| why.to_string())
        .and_then(FileWorld::into_memory)
        .map_err(|why| format!("The world \"{name:.200}\" can't be read ({why:.300})"))
}

/// The head is the part of a file that a listing needs: its format version and its summary.
#[derive(Default)]
pub struct Head {
    version: Option<u64>,
    summary: Option<Summary>,
    ended_early: bool,
}

impl Head {
    /// Reads only as far as the summary, so `start` need not be the whole file.
    pub fn read(start: &[u8]) -> Self {
        let mut head = Self::default();
        let decoded = text::decode(start);
        let text = decoded.valid_start();
        // The parser also reports an error when the visitor stops early, so its result can't tell
        // success.
        let parsed = serde_json::Deserializer::from_str(text).deserialize_map(&mut head);
        // A number that is cut in two is reported as bad syntax, at the very end.
        let end = (
            text.split('\n').count(),
            text.rsplit('\n').next().map_or(0, str::len),
        );
        head.ended_early =
            parsed.is_err_and(|why| why.is_eof() || (why.line(), why.column()) >= end);
        head
    }

    /// Tells whether the text was valid as far as it went, but ended before the summary.
    pub fn wants_more(&self) -> bool {
        self.ended_early && !self.is_complete()
    }

    fn is_complete(&self) -> bool {
        self.version.is_some() && self.summary.is_some()
    }

    pub fn is_future(&self) -> bool {
        self.version.is_some_and(|version| version > FORMAT_VERSION)
    }

    /// Returns `None` for a file that is no save. A file of a newer format gets an empty summary if
    /// it has none that this version can read.
    pub fn summary(&self) -> Option<Summary> {
        (self.is_complete() || self.is_future()).then(|| self.summary.clone().unwrap_or_default())
    }
}

impl<'de> Visitor<'de> for &mut Head {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a save")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<(), A::Error> {
        while !self.is_complete()
            && let Some(key) = keys.next_key::<String>()?
        {
            match &*key {
                "format_version" => self.version = Some(keys.next_value::<Whole>()?.0),
                "summary" => self.summary = Some(keys.next_value::<FileSummary>()?.into()),
                _ => _ = keys.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn append_step(file: &mut serde_json::Value, step: &str) -> Result<(), String> {
        let steps = file["steps"].as_str().ok_or("no steps")?;
        file["steps"] = format!("{steps}{step}").into();
        Ok(())
    }

    #[test]
    fn a_file_goes_through_the_migrations_after_its_format() {
        let migrations: [Migration; 2] =
            [|file| append_step(file, "a"), |file| append_step(file, "b")];
        let check = |version, steps| {
            let text = format!(r#"{{"format_version": {version}, "steps": {steps}}}"#);
            let migrated = migrate(&text, &migrations).map_err(|problem| problem.code)?;
            Ok(parse::<serde_json::Value>(&migrated).unwrap()["steps"].take())
        };
        assert_eq!(check("1", r#""""#), Ok("ab".into()));
        assert_eq!(check("2.0", r#""""#), Ok("b".into()));
        assert_eq!(check("3", r#""""#), Ok("".into()));
        assert_eq!(check("4", r#""""#), Err(Code::FutureVersion));
        assert_eq!(check("0", r#""""#), Err(Code::CorruptSave));
        assert_eq!(check("1", "null"), Err(Code::CorruptSave));
    }
}
