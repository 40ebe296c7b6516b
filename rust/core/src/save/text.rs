//! This module turns a file's bytes into text, and checks the limits that come before parsing.
//!
//! A file is UTF-8, unless it starts with the byte order mark of UTF-16.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::UTF_8;

use super::MAX_NESTING;
use crate::ops::{Code, Problem};

/// This much of a file is read at a time. A listing usually needs only the first piece.
pub const PIECE_BYTES: u64 = 1 << 14;

pub struct Decoded<'a> {
    /// The text has U+FFFD in place of any bytes that are invalid in the file's encoding.
    pub text: Cow<'a, str>,
    pub has_errors: bool,
}

impl Decoded<'_> {
    /// Returns the text up to the first invalid bytes, or all of it if there are none.
    pub fn valid_start(&self) -> &str {
        if self.has_errors
            && let Some((start, _)) = self.text.split_once('\u{fffd}')
        {
            start
        } else {
            &self.text
        }
    }
}

pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, _, has_errors) = UTF_8.decode(bytes);
    Decoded { text, has_errors }
}

/// This follows the nesting of a JSON text, which may come in several pieces.
#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    /// Follows the next piece, and tells whether it passes [`MAX_NESTING`].
    fn gets_too_deep(&mut self, piece: &str) -> bool {
        piece
            .bytes()
            .any(|byte| self.depth_after(byte) > MAX_NESTING)
    }

    fn depth_after(&mut self, byte: u8) -> usize {
        match (self.in_string, byte) {
            (true, _) if self.escaped => self.escaped = false,
            (true, b'\\') => self.escaped = true,
            (_, b'"') => self.in_string = !self.in_string,
            (false, b'[' | b'{') => self.depth += 1,
            (false, b']' | b'}') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.depth
    }
}

pub fn check_nesting(text: &str) -> Result<(), Problem> {
    if Nesting::default().gets_too_deep(text) {
        Err(too_deep())
    } else {
        Ok(())
    }
}

/// Tells whether a file is nested too deeply, while holding only one piece of it in memory.
pub fn is_stream_too_deep(source: &mut dyn Read) -> io::Result<bool> {
    let mut decoder = UTF_8.new_decoder();
    let mut nesting = Nesting::default();
    let mut bytes = Vec::new();
    // A byte decodes to at most three, so the text of a piece always fits.
    let mut text = String::with_capacity(4 * PIECE_BYTES as usize);
    while source.take(PIECE_BYTES).read_to_end(&mut bytes)? > 0 {
        _ = decoder.decode_to_string(&bytes, &mut text, false);
        if nesting.gets_too_deep(&text) {
            return Ok(true);
        }
        bytes.clear();
        text.clear();
    }
    Ok(false)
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
