//! These types mirror the save file. They are separate from the types used in play, so that those
//! can change without changing the format.
//!
//! A save must read the same after Godot's JSON or a formatter has rewritten it. So nothing depends
//! on the order of keys, and a JSON number is only used where 14 digits are enough.

mod death;
mod progress;
mod roll_back;
mod scalars;
mod summary;
mod value;
mod world;

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::{FORMAT_VERSION, Json, Save, Summary};
use crate::ops::Progress;
use crate::world::{Ledger, LoggedReset};
use progress::{FilePlayer, FileRoute, FileSite};
use roll_back::FileRollBack;
use scalars::FileName;
use world::FileReset;

pub use scalars::{Text, Whole};
pub use summary::FileSummary;
pub use world::{FileWorld, WORLD_VERSION, WorldHead};

/// This is the top level of the file. The summary comes early, so that a listing reads little.
#[derive(Serialize, Deserialize)]
pub struct FileSave<'a> {
    format_version: Whole,
    summary: FileSummary,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    players: Vec<FilePlayer>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sites: Vec<FileSite>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    routes: BTreeMap<Text, FileRoute>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    regions: Vec<Text>,
    #[serde(
        default,
        skip_serializing_if = "Vec::is_empty",
        deserialize_with = "or_default"
    )]
    scenes: Vec<FileName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    resets: Vec<FileLoggedReset>,
    /// Each world is parsed by itself, so that one can fail without the others.
    #[serde(borrow)]
    pub worlds: Vec<&'a RawValue>,
    #[serde(
        default,
        skip_serializing_if = "Vec::is_empty",
        deserialize_with = "or_default"
    )]
    pub roll_backs: Vec<FileRollBack>,
}

/// Reads a field that a save can do without. A wrong type there must not fail the whole load.
fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<T, D::Error> {
    Json::deserialize(field).map(|json| T::deserialize(json).unwrap_or_default())
}

#[derive(Serialize, Deserialize)]
struct FileLoggedReset {
    at: Whole,
    reset: FileReset,
}

fn write_resets(ledger: &Ledger) -> Vec<FileLoggedReset> {
    let logged = |logged: &LoggedReset| FileLoggedReset {
        at: Whole(logged.at),
        reset: (&logged.request).into(),
    };
    ledger.resets.iter().map(logged).collect()
}

fn read_resets(resets: Vec<FileLoggedReset>) -> Vec<LoggedReset> {
    let logged = |logged: FileLoggedReset| LoggedReset {
        at: logged.at.0,
        request: logged.reset.into(),
    };
    let mut resets: Vec<_> = resets.into_iter().map(logged).collect();
    resets.sort_by_key(|reset| reset.at);
    resets
}

impl<'a> FileSave<'a> {
    pub fn new(save: &Save, worlds: Vec<&'a RawValue>) -> Self {
        let Save {
            ledger, progress, ..
        } = save;
        Self {
            format_version: Whole(FORMAT_VERSION),
            summary: save.summary().into(),
            players: progress.players.iter().map(Into::into).collect(),
            sites: progress.sites.iter().map(Into::into).collect(),
            routes: progress
                .routes
                .iter()
                .map(|(world, route)| (Text::new(world), route.into()))
                .collect(),
            regions: ledger.regions.iter().map(Text::new).collect(),
            scenes: progress.scenes.iter().map(Into::into).collect(),
            resets: write_resets(ledger),
            worlds,
            roll_backs: FileRollBack::all_of(save),
        }
    }

    /// Converts all but the worlds and the roll backs, which the reader adds afterwards.
    pub fn into_save(self) -> Save {
        let summary = Summary::from(self.summary);
        Save {
            saved_at: summary.saved_at,
            game_version: summary.game_version,
            ledger: Ledger {
                worlds: BTreeMap::new(),
                resets: read_resets(self.resets),
                regions: self.regions.into_iter().map(Into::into).collect(),
            },
            progress: Progress {
                cycle: summary.cycle,
                sites: self.sites.into_iter().map(Into::into).collect(),
                players: self.players.into_iter().map(Into::into).collect(),
                routes: self
                    .routes
                    .into_iter()
                    .map(|(world, route)| (world.into(), route.into()))
                    .collect(),
                scenes: self.scenes.into_iter().map(Into::into).collect(),
                play_seconds: summary.play_seconds,
                deaths: summary.deaths,
            },
            quarantined: Vec::new(),
            preview: summary.preview,
        }
    }
}
