//! These types are the file's form of the game's own summary and of the screenshot.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::value::FileValue;
use crate::world::{Value, WorldId};

#[derive(Default, PartialEq)]
pub struct FileGameSummary(pub Option<Value>);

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
pub struct FileScreenshot(pub Vec<u8>);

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
