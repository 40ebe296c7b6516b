//! This module checks the limits that come before parsing: a file's size, its nesting, and the
//! memory that its values would take.

use std::io::{self, Read};

use encoding_rs::UTF_8;

use super::MAX_NESTING;
use super::text::PIECE_BYTES;
use crate::ops::{Code, Problem};

/// The values of a save may take this many times the largest allowed size of its file.
const MEMORY_FACTOR: u64 = 4;

// At the peak of a load, each of these takes at most so many bytes, in all of its copies together.
// The benchmark's case `save_memory` measures that.
const VALUE_BYTES: u64 = 224;
const LIST_BYTES: u64 = 512;
const OBJECT_BYTES: u64 = 1280;

/// A scan follows a JSON text, which may come in several pieces.
#[derive(Default)]
struct Scan {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The values so far would take this many bytes, apart from their text.
    memory: u64,
}

impl Scan {
    fn follow(&mut self, piece: &str) -> Result<(), Problem> {
        for byte in piece.bytes() {
            match (self.in_string, byte) {
                (true, _) if self.escaped => self.escaped = false,
                (true, b'\\') => self.escaped = true,
                (_, b'"') => self.in_string = !self.in_string,
                (false, b',' | b':') => self.memory += VALUE_BYTES,
                (false, b'[') => self.open(LIST_BYTES)?,
                (false, b'{') => self.open(OBJECT_BYTES)?,
                (false, b']' | b'}') => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
        Ok(())
    }

    fn open(&mut self, bytes: u64) -> Result<(), Problem> {
        self.memory += bytes;
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(too_deep());
        }
        Ok(())
    }

    fn check_memory(&self, max_bytes: u64) -> Result<(), Problem> {
        if self.memory <= max_bytes.saturating_mul(MEMORY_FACTOR) {
            return Ok(());
        }
        let (memory, limit) = (self.memory >> 20, max_bytes >> 20);
        let needed = self.memory.div_ceil(MEMORY_FACTOR << 20);
        let message = format!(
            "it has so many values that loading them could take {memory} MB of memory. Keep long \
             lists in packed arrays, or raise wsrf/save/max_megabytes from {limit} to {needed}"
        );
        Err(Problem::new(Code::SaveTooLarge, message))
    }
}

/// Checks a text's nesting, and the memory that its values would take.
pub fn check_values(text: &str, max_bytes: u64) -> Result<(), Problem> {
    let mut scan = Scan::default();
    scan.follow(text)?;
    scan.check_memory(max_bytes)
}

/// Tells whether the start of a file already has too many values to be parsed.
pub fn is_too_dense(start: &[u8], max_bytes: u64) -> bool {
    let mut scan = Scan::default();
    // The parser has a limit of its own on the nesting of what it keeps.
    _ = scan.follow(&super::text::decode(start).text);
    scan.check_memory(max_bytes).is_err()
}

/// Does what [`check_values`] does for a file, while holding only one piece of it in memory.
pub fn check_stream(source: &mut dyn Read, max_bytes: u64) -> io::Result<Result<(), Problem>> {
    let mut decoder = UTF_8.new_decoder();
    let mut scan = Scan::default();
    let mut bytes = Vec::new();
    // A byte decodes to at most three, so the text of a piece always fits.
    let mut text = String::with_capacity(4 * PIECE_BYTES as usize);
    while source.take(PIECE_BYTES).read_to_end(&mut bytes)? > 0 {
        _ = decoder.decode_to_string(&bytes, &mut text, false);
        if let Err(problem) = scan.follow(&text) {
            return Ok(Err(problem));
        }
        bytes.clear();
        text.clear();
    }
    Ok(scan.check_memory(max_bytes))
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

#[cfg(test)]
mod tests {
    use super::*;

    const MAX_BYTES: u64 = 1 << 20;

    fn is_refused(text: &str) -> bool {
        let whole = check_values(text, MAX_BYTES);
        let streamed = check_stream(&mut text.as_bytes(), MAX_BYTES).unwrap();
        assert_eq!(whole, streamed);
        assert_eq!(whole.is_err(), is_too_dense(text.as_bytes(), MAX_BYTES));
        whole.is_err_and(|problem| problem.code == Code::SaveTooLarge)
    }

    #[test]
    fn many_small_values_are_refused_and_text_is_not() {
        for item in ["0", "[]", "{}", r#"{"Dictionary":[]}"#, r#""String:a""#] {
            let list = |count| format!("[{}]", vec![item; count].join(","));
            assert!(!is_refused(&list(1000)), "{item}");
            assert!(is_refused(&list(50_000)), "{item}");
            assert!(!is_refused(&format!("{:?}", list(50_000))), "{item}");
        }
    }
}
