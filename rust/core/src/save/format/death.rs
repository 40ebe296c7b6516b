//! These types are the file's form of a player's death and drop.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::progress::FilePlace;
use super::scalars::{FileName, Text, is_default, read_number, write_numbers};
use crate::ops::{Amount, Death, DropRecord};

#[derive(Serialize, Deserialize)]
pub struct FileDeath {
    #[serde(skip_serializing_if = "Option::is_none")]
    ground: Option<FilePlace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<FilePlace>,
    #[serde(default, skip_serializing_if = "is_default")]
    dropped: bool,
}

#[derive(Serialize, Deserialize)]
pub struct FileDrop {
    place: FilePlace,
    amounts: BTreeMap<Text, FileAmount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<FileName>,
}

/// An amount is written as text, such as `int:70`, since a JSON tool would change a number's type.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct FileAmount(Amount);

impl From<FileAmount> for String {
    fn from(amount: FileAmount) -> Self {
        match amount.0 {
            Amount::Whole(number) => format!("int:{number}"),
            Amount::Real(number) => format!("float:{}", write_numbers(&[number])),
        }
    }
}

impl TryFrom<String> for FileAmount {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.split_once(':') {
            Some(("int", number)) => Some(Amount::Whole(read_number(number)?)),
            Some(("float", number)) => {
                let number: f64 = read_number(number)?;
                number.is_finite().then_some(Amount::Real(number))
            }
            _ => None,
        }
        .map(Self)
        .ok_or_else(|| "an amount is `int:` or `float:`, and a finite number".to_owned())
    }
}

impl From<&Death> for FileDeath {
    fn from(death: &Death) -> Self {
        Self {
            ground: death.ground.as_ref().map(Into::into),
            start: death.start.as_ref().map(Into::into),
            dropped: death.has_dropped,
        }
    }
}

impl From<FileDeath> for Death {
    fn from(death: FileDeath) -> Self {
        Self {
            ground: death.ground.map(Into::into),
            start: death.start.map(Into::into),
            has_dropped: death.dropped,
        }
    }
}

impl From<&DropRecord> for FileDrop {
    fn from(drop: &DropRecord) -> Self {
        let amounts = drop.amounts.iter();
        Self {
            place: (&drop.place).into(),
            amounts: amounts
                .map(|(path, amount)| (Text::new(path), FileAmount(*amount)))
                .collect(),
            scene: drop.scene.as_ref().map(Into::into),
        }
    }
}

impl From<FileDrop> for DropRecord {
    fn from(drop: FileDrop) -> Self {
        let amounts = drop.amounts.into_iter();
        Self {
            place: drop.place.into(),
            amounts: amounts.map(|(path, amount)| (path.0, amount.0)).collect(),
            scene: drop.scene.map(Into::into),
        }
    }
}
