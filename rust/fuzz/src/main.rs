//! No file may crash the reader, and whatever it accepts must be written and read again unchanged.
//! `docs/save-format.md` has the command.
#![no_main]

use wsrf_core::ops::Code;
use wsrf_core::save::{Head, Writer, read};

const MAX_BYTES: u64 = 1 << 24;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let summary = Head::read(bytes).summary();
    let Ok(first) = read(bytes, MAX_BYTES) else {
        return;
    };
    assert_eq!(
        summary.map(|summary| summary.saved_at),
        Some(first.save.saved_at)
    );
    let text = match Writer::default().write(&first.save, MAX_BYTES) {
        Ok(text) => text,
        Err(problem) => return assert_eq!(problem.code, Code::SaveTooLarge),
    };
    let second = read(text.as_bytes(), MAX_BYTES).expect("what was written is readable");
    assert_eq!(second.save.quarantined, first.save.quarantined);
    // The saves are compared as text, since NaN equals nothing.
    assert_eq!(Writer::default().write(&second.save, MAX_BYTES), Ok(text));
});
