//! From the bytes of a file, which may be anything, to a [`Save`].

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::format::{FileSave, FileSummary, FileWorld, WORLD_VERSION, Whole, WorldHead};
use super::{Quarantined, Save, Summary, text};
use crate::ops::{Code, Problem};
use crate::world::{WorldId, WorldMemory};

/// Turns a file of one format into one of the next.
type Migration = fn(&mut serde_json::Value) -> Result<(), String>;

/// The first leads from format 1 to 2. Adding one raises [`FORMAT_VERSION`].
const MIGRATIONS: &[Migration] = &[];

pub const FORMAT_VERSION: u64 = MIGRATIONS.len() as u64 + 1;

#[derive(Debug)]
pub struct Reading {
    pub save: Save,
    pub warnings: Vec<String>,
}

/// A problem's message is a clause that begins with "it", for the caller to name the source.
pub fn read(bytes: &[u8], max_bytes: u64) -> Result<Reading, Problem> {
    text::check_limits(bytes, max_bytes)?;
    let (text, is_whole) = text::decode(bytes);
    if text
        .trim_matches(|c: char| c == '\0' || c.is_whitespace())
        .is_empty()
        && is_whole
    {
        return Err(damaged("it is empty"));
    }
    if !is_whole {
        let line = text.split('\n').count();
        return Err(damaged(format!("line {line} is neither UTF-8 nor UTF-16")));
    }
    let text = migrate(&text, MIGRATIONS)?;
    let mut file: FileSave = parse(&text).map_err(damaged)?;
    let worlds = std::mem::take(&mut file.worlds);
    let roll_backs = std::mem::take(&mut file.roll_backs);
    let mut reading = Reading {
        save: file.into_save(),
        warnings: Vec::new(),
    };
    worlds
        .into_iter()
        .for_each(|world| reading.add_world(world));
    for roll_back in roll_backs {
        roll_back.add_to(&mut reading.save);
    }
    Ok(reading)
}

fn damaged(why: impl fmt::Display) -> Problem {
    Problem::new(Code::CorruptSave, format!("it is damaged ({why:.300})"))
}

/// The nesting was checked before, by a limit that is not serde's.
pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    let mut json = serde_json::Deserializer::from_str(text);
    json.disable_recursion_limit();
    let parsed = T::deserialize(&mut json).and_then(|parsed| json.end().map(|()| parsed));
    parsed.map_err(|why| why.to_string())
}

fn migrate<'a>(text: &'a str, migrations: &[Migration]) -> Result<Cow<'a, str>, Problem> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: Whole<usize>,
    }
    let version = parse::<Versioned>(text).map_err(damaged)?.format_version.0;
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
    (due.iter().try_for_each(|migration| migration(&mut file))).map_err(damaged)?;
    Ok(file.to_string().into())
}

impl Reading {
    fn add_world(&mut self, raw: &RawValue) {
        match read_world(raw.get()) {
            // A world is there twice if it was played while its first entry was in quarantine.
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
        parse(text).map_err(|why| format!("A world can't be read ({why:.300})"))?;
    let name = head.id.0;
    if head.version.0 > WORLD_VERSION {
        return Err(format!(
            "The world \"{name:.200}\" is from a newer version of the game"
        ));
    }
    (parse(text).and_then(FileWorld::into_memory))
        .map_err(|why| format!("The world \"{name:.200}\" can't be read ({why:.300})"))
}

/// The part of a file that a listing needs.
#[derive(Default)]
pub struct Head {
    version: Option<u64>,
    summary: Option<Summary>,
    ran_out: bool,
}

impl Head {
    /// Reads as far as the summary, so `start` may be the mere beginning of a file.
    pub fn read(start: &[u8]) -> Self {
        let mut head = Self::default();
        let text = text::decode(start).0;
        // Stopping early is an error to the parser too, so only what was found counts.
        let parsed = serde_json::Deserializer::from_str(&text).deserialize_map(&mut head);
        // A number that is cut in two is reported as bad syntax, at the very end.
        let end = (
            text.split('\n').count(),
            text.rsplit('\n').next().map_or(0, str::len),
        );
        head.ran_out = parsed.is_err_and(|why| why.is_eof() || (why.line(), why.column()) >= end);
        head
    }

    /// Whether the text was good as far as it went, and ended before the summary.
    pub fn wants_more(&self) -> bool {
        self.ran_out && !self.is_whole()
    }

    fn is_whole(&self) -> bool {
        self.version.is_some() && self.summary.is_some()
    }

    pub fn is_future(&self) -> bool {
        self.version.is_some_and(|version| version > FORMAT_VERSION)
    }

    /// `None` for a file that is no save. A newer format may have no summary that this one knows.
    pub fn summary(&self) -> Option<Summary> {
        (self.is_whole() || self.is_future()).then(|| self.summary.clone().unwrap_or_default())
    }
}

impl<'de> Visitor<'de> for &mut Head {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a save")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<(), A::Error> {
        while !self.is_whole()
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

    fn mark(file: &mut serde_json::Value, step: &str) -> Result<(), String> {
        let steps = file["steps"].as_str().ok_or("no steps")?;
        file["steps"] = format!("{steps}{step}").into();
        Ok(())
    }

    #[test]
    fn a_file_goes_through_the_migrations_after_its_format() {
        let migrations: [Migration; 2] = [|file| mark(file, "a"), |file| mark(file, "b")];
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
