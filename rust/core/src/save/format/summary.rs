//! These types are the file's form of the summary, which is all that a listing reads.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::or_default;
use super::scalars::{Text, Whole, is_default};
use super::value::FileValue;
use crate::save::{Preview, Summary};
use crate::world::{Value, WorldId};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FileSummary {
    #[serde(deserialize_with = "or_default")]
    saved_at: f64,
    #[serde(deserialize_with = "or_default")]
    play_seconds: f64,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_default")]
    deaths: Whole,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_default")]
    cycle: Whole,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_default")]
    game_version: Text,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_default")]
    world_name: Text,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_default")]
    site_name: Text,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_default")]
    thumbnail: Text,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_default")]
    game: FileGameSummary,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_default")]
    screenshot: FileScreenshot,
}

/// Times are kept to the millisecond, and within what any JSON tool can carry.
fn milliseconds(seconds: f64) -> u64 {
    ((seconds * 1000.0).round() as u64).min(99_999_999_999_999)
}

fn seconds(milliseconds: u64) -> f64 {
    milliseconds as f64 / 1000.0
}

impl From<Summary> for FileSummary {
    fn from(summary: Summary) -> Self {
        Self {
            saved_at: seconds(summary.saved_at),
            play_seconds: seconds(milliseconds(summary.play_seconds)),
            deaths: Whole(summary.deaths),
            cycle: Whole(summary.cycle),
            game_version: Text(summary.game_version),
            world_name: Text(summary.world_name),
            site_name: Text(summary.site_name),
            thumbnail: Text(summary.thumbnail),
            game: FileGameSummary(summary.preview.game),
            screenshot: FileScreenshot(summary.preview.screenshot),
        }
    }
}

impl From<FileSummary> for Summary {
    fn from(summary: FileSummary) -> Self {
        Self {
            saved_at: milliseconds(summary.saved_at),
            play_seconds: seconds(milliseconds(summary.play_seconds)),
            deaths: summary.deaths.0,
            cycle: summary.cycle.0,
            game_version: summary.game_version.0,
            world_name: summary.world_name.0,
            site_name: summary.site_name.0,
            thumbnail: summary.thumbnail.0,
            preview: Preview {
                game: summary.game.0,
                screenshot: summary.screenshot.0,
            },
        }
    }
}

#[derive(Default, PartialEq)]
struct FileGameSummary(Option<Value>);

impl Serialize for FileGameSummary {
    fn serialize<S: Serializer>(&self, file: S) -> Result<S::Ok, S::Error> {
        let value = self.0.as_ref().unwrap_or(&Value::Nil);
        FileValue::new(value, &WorldId::default()).serialize(file)
    }
}

impl<'de> Deserialize<'de> for FileGameSummary {
    /// Only plain data is taken, so that listing saves loads no file and runs no script.
    fn deserialize<D: Deserializer<'de>>(file: D) -> Result<Self, D::Error> {
        let value = FileValue::deserialize(file)?.into_value(&WorldId::default());
        Ok(Self(value.ok().filter(Value::is_plain)))
    }
}

#[derive(Default, PartialEq)]
struct FileScreenshot(Vec<u8>);

impl Serialize for FileScreenshot {
    fn serialize<S: Serializer>(&self, file: S) -> Result<S::Ok, S::Error> {
        file.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for FileScreenshot {
    fn deserialize<D: Deserializer<'de>>(file: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(file)?);
        bytes.map(Self).map_err(Error::custom)
    }
}
