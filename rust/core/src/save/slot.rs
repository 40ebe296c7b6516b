//! A slot's name may be any text. This module turns it into a file name that is safe on every
//! system.

use std::fmt::Write;

use crate::ops::{Code, Problem};

/// This limit leaves room, within a file name's 255 bytes, for every ending that the store adds.
const MAX_STEM_BYTES: usize = 180;
const KEPT_INFIX: &str = ".kept-";
const MAX_KEPT_TAIL: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(String);

impl Slot {
    pub fn new(name: &str) -> Result<Self, Problem> {
        let slot = Self(name.to_owned());
        let refusal = if name.is_empty() {
            "A slot needs a name, and WSRF.active_slot is empty.".to_owned()
        } else if stem(slot.origin()).len() > MAX_STEM_BYTES {
            format!("The slot name \"{name:.30}…\" is too long for a file. Shorten it.")
        } else {
            return Ok(slot);
        };
        Err(Problem::new(Code::InvalidSlot, refusal))
    }

    /// Returns the slot whose save has this file name, if there is one.
    pub fn of_file(file: &str) -> Option<Self> {
        let name = percent_encoding::percent_decode_str(file.strip_suffix(".json")?);
        let slot = Self::new(&name.decode_utf8().ok()?).ok()?;
        (slot.file() == file).then_some(slot)
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn file(&self) -> String {
        stem(&self.0) + ".json"
    }

    /// Returns the slot in which this slot's save of that time is kept aside. `copy` counts from 1.
    pub(super) fn kept(&self, saved_at: u64, copy: u16) -> Self {
        let name = format!("{}{KEPT_INFIX}{saved_at}", self.origin());
        Self(if copy > 1 {
            format!("{name}-{copy}")
        } else {
            name
        })
    }

    /// Tells whether the slot still holds the save that was kept in it. Once a game saves over
    /// that, it is an ordinary slot.
    pub(super) fn keeps(&self, saved_at: u64) -> bool {
        let time = self.split().and_then(|(_, tail)| tail.split('-').next());
        time.is_some_and(|time| time.parse() == Ok(saved_at))
    }

    /// Returns the name of the slot that this one was kept from, or else its own name.
    pub fn origin(&self) -> &str {
        self.split().map_or(&self.0, |(origin, _)| origin)
    }

    fn split(&self) -> Option<(&str, &str)> {
        self.0.rsplit_once(KEPT_INFIX).filter(|(_, tail)| {
            tail.len() <= MAX_KEPT_TAIL && tail.bytes().all(|b| b == b'-' || b.is_ascii_digit())
        })
    }
}

fn stem(name: &str) -> String {
    let escapes_first = name.starts_with('.') || is_device(name);
    let mut stem = String::new();
    for (at, c) in name.chars().enumerate() {
        if (at == 0 && escapes_first) || c.is_ascii_control() || r#"/\:*?"<>|%"#.contains(c) {
            _ = write!(stem, "%{:02X}", u32::from(c));
        } else {
            stem.push(c);
        }
    }
    stem
}

/// Tells whether Windows takes the name for a device, as it does `nul.json`.
fn is_device(name: &str) -> bool {
    let first = name.split('.').next().unwrap_or(name).trim_end();
    match &*first.to_ascii_uppercase() {
        "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$" => true,
        other => other
            .strip_prefix("COM")
            .or(other.strip_prefix("LPT"))
            .is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_name_is_never_a_path_or_a_device() {
        let file = |name| Slot::new(name).unwrap().file();
        assert_eq!(file("quick"), "quick.json");
        assert_eq!(file("Åsa's 勇者 2"), "Åsa's 勇者 2.json");
        assert_eq!(file("../up"), "%2E.%2Fup.json");
        assert_eq!(file("C:\\x"), "C%3A%5Cx.json");
        assert_eq!(file("100%"), "100%25.json");
        assert_eq!(file("nul"), "%6Eul.json");
        assert_eq!(file("Com1.old"), "%43om1.old.json");
        assert_eq!(file("Conan"), "Conan.json");
    }

    #[test]
    fn an_empty_or_endless_name_is_refused() {
        for name in [String::new(), "x".repeat(181), "/".repeat(61)] {
            assert_eq!(Slot::new(&name).unwrap_err().code, Code::InvalidSlot);
        }
    }

    proptest! {
        #[test]
        fn a_file_gives_back_its_name(name in "(\\PC|[./\\\\%\n]|nul|\\.kept-1){1,70}") {
            let Ok(slot) = Slot::new(&name) else { return Ok(()) };
            for slot in [slot.kept(99_999_999_999_999, u16::MAX), slot] {
                prop_assert!(!slot.file().contains(['/', '\\']) && slot.file().len() < 225);
                prop_assert_eq!(Slot::of_file(&slot.file()), Some(slot));
            }
        }
    }
}
