//! These types write text, numbers and file names in forms that survive any JSON tool.

use std::fmt::{Debug, Write};
use std::str::FromStr;
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::tag::Tag;
use crate::world::FileRef;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// This type holds any text. Godot's JSON can't read back some control characters, and its UTF-8
/// reader drops a leading byte order mark, so those are written as `␛` and four hex digits.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Text(pub String);

const ESCAPE: char = '␛';

fn needs_escape(c: char) -> bool {
    matches!(c, ESCAPE | '\u{feff}') || (c.is_ascii_control() && !matches!(c, '\n' | '\t'))
}

impl Text {
    pub fn new(text: impl ToString) -> Self {
        Self(text.to_string())
    }

    pub fn unescaped(written: &str) -> Self {
        let mut parts = written.split(ESCAPE);
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let escaped = part.split_at_checked(4).and_then(|(code, rest)| {
                Some((char::from_u32(u32::from_str_radix(code, 16).ok()?)?, rest))
            });
            let (c, rest) = escaped.unwrap_or((ESCAPE, part));
            text.push(c);
            text.push_str(rest);
        }
        Self(text)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.0.contains(needs_escape) {
            return serializer.serialize_str(&self.0);
        }
        let mut written = String::new();
        for c in self.0.chars() {
            if needs_escape(c) {
                _ = write!(written, "{ESCAPE}{:04x}", u32::from(c));
            } else {
                written.push(c);
            }
        }
        serializer.serialize_str(&written)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|written| Self::unescaped(&written))
    }
}

impl From<Text> for Arc<str> {
    fn from(text: Text) -> Self {
        text.0.into()
    }
}

impl From<Text> for Tag {
    fn from(text: Text) -> Self {
        Tag::new(&text.0)
    }
}

/// This type holds a count, which a JSON tool may have rewritten from `3` to `3.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Whole<T = u64>(pub T);

impl<'de, T: TryFrom<u64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(deserializer)?;
        let as_float = || u64::try_from(as_integer(number.as_f64()?)?).ok();
        let whole = number.as_u64().or_else(as_float);
        whole
            .and_then(|whole| T::try_from(whole).ok())
            .map(Self)
            .ok_or_else(|| D::Error::custom(format!("{number} is not a count")))
    }
}

/// Returns the integer that equals `number` exactly, if there is one.
pub fn as_integer(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() <= 2f64.powi(53)).then_some(number as i64)
}

/// These numbers are written as text that reads back to the same bits.
pub trait Number: Copy + Debug + FromStr {
    fn write(self, text: &mut String) {
        _ = write!(text, "{self:?}");
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }
}

impl Number for i32 {}
impl Number for i64 {}

macro_rules! floats {
    ($($Float:ident $Bits:ident)*) => {$(
        impl Number for $Float {
            fn write(self, text: &mut String) {
                _ = if self.is_nan() {
                    write!(text, "nan#{:x}", self.to_bits())
                } else {
                    write!(text, "{self:?}")
                };
                if text.ends_with(".0") {
                    text.truncate(text.len() - 2);
                }
            }

            fn read(text: &str) -> Option<Self> {
                match text.strip_prefix("nan#") {
                    Some(bits) => $Bits::from_str_radix(bits, 16).ok().map(Self::from_bits),
                    None => text.parse().ok(),
                }
            }
        }
    )*};
}
floats!(f32 u32 f64 u64);

pub fn write_numbers<T: Number>(numbers: &[T]) -> String {
    let mut text = String::new();
    for (at, number) in numbers.iter().enumerate() {
        if at > 0 {
            text.push(',');
        }
        number.write(&mut text);
    }
    text
}

pub fn read_number<T: Number>(text: &str) -> Result<T, String> {
    T::read(text.trim()).ok_or_else(|| format!("\"{text:.40}\" is not a number of its type"))
}

pub fn read_numbers<T: Number>(text: &str) -> Result<Vec<T>, String> {
    text.split_terminator(',').map(read_number).collect()
}

/// This names one of the game's own files, such as a scene.
#[derive(Default, Serialize, Deserialize)]
pub struct FileName {
    path: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    uid: Text,
}

impl From<&FileRef> for FileName {
    fn from(file: &FileRef) -> Self {
        Self {
            path: Text::new(&file.path),
            uid: Text::new(&file.uid),
        }
    }
}

impl From<FileName> for FileRef {
    fn from(file: FileName) -> Self {
        Self {
            path: file.path.0,
            uid: file.uid.0,
        }
    }
}
