//! This module turns a file's bytes into text.
//!
//! A file is UTF-8, unless it starts with the byte order mark of UTF-16.

use std::borrow::Cow;

use encoding_rs::UTF_8;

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
