//! From bytes to text, in the encodings that editors leave, and the limits that come before parsing.

use std::borrow::Cow;

use super::MAX_NESTING;
use crate::ops::{Code, Problem};

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// With no byte order mark, the zero half of the first character tells.
    fn of(start: &[u8]) -> Self {
        match start {
            [0xff, 0xfe, ..] | [1..=127, 0, ..] => Self::Utf16Le,
            [0xfe, 0xff, ..] | [0, 1..=127, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    fn units(self, bytes: &[u8]) -> impl Iterator<Item = u16> {
        bytes.as_chunks().0.iter().map(move |pair| match self {
            Self::Utf16Be => u16::from_be_bytes(*pair),
            _ => u16::from_le_bytes(*pair),
        })
    }
}

/// The text up to the first bytes that are none, and whether that is all of it.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let encoding = Encoding::of(bytes);
    if encoding == Encoding::Utf8 {
        let (text, is_whole) = match str::from_utf8(bytes) {
            Ok(text) => (text, true),
            Err(_) => (bytes.utf8_chunks().next().map_or("", |c| c.valid()), false),
        };
        return (text.trim_start_matches('\u{feff}').into(), is_whole);
    }
    let mut is_whole = true;
    let text = char::decode_utf16(encoding.units(bytes))
        .map_while(|c| c.inspect_err(|_| is_whole = false).ok())
        .skip_while(|c| *c == '\u{feff}')
        .collect();
    (text, is_whole)
}

/// Follows the nesting of a JSON text that comes in pieces of even length.
#[derive(Default)]
pub struct Nesting {
    encoding: Option<Encoding>,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    pub fn feed(&mut self, piece: &[u8]) -> Result<(), Problem> {
        let fits = match *self.encoding.get_or_insert(Encoding::of(piece)) {
            Encoding::Utf8 => piece.iter().all(|byte| self.step(*byte)),
            utf16 => (utf16.units(piece)).all(|unit| self.step(unit.try_into().unwrap_or(0))),
        };
        if fits { Ok(()) } else { Err(too_deep()) }
    }

    fn step(&mut self, byte: u8) -> bool {
        match (self.in_string, byte) {
            (true, _) if self.escaped => self.escaped = false,
            (true, b'\\') => self.escaped = true,
            (_, b'"') => self.in_string = !self.in_string,
            (false, b'[' | b'{') => self.depth += 1,
            (false, b']' | b'}') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.depth <= MAX_NESTING
    }
}

pub fn too_deep() -> Problem {
    let message = format!("it is nested more than {MAX_NESTING} levels deep");
    Problem::new(Code::SaveTooLarge, message)
}

pub fn check_size(bytes: u64, max_bytes: u64) -> Result<(), Problem> {
    if bytes <= max_bytes {
        return Ok(());
    }
    let (size, limit) = (bytes.div_ceil(1 << 20), max_bytes >> 20);
    let message = format!("it takes {size} MB, and wsrf/save/max_megabytes allows {limit}");
    Err(Problem::new(Code::SaveTooLarge, message))
}

pub fn check_limits(bytes: &[u8], max_bytes: u64) -> Result<(), Problem> {
    check_size(bytes.len() as u64, max_bytes)?;
    Nesting::default().feed(bytes)
}
