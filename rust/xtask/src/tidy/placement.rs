//! Unsafe code, godot-rust's private API and shared state may each be in only a few places.

use super::mentions::{Kind, Mention};
use super::{Offence, Rule};

const PRIVATE_API: [[&str; 2]; 2] = [["godot", "sys"], ["builtin", "inner"]];

pub fn check(file: &str, mentions: &[Mention]) -> Vec<Offence> {
    let in_engine = file.starts_with("rust/engine/");
    let mut has_cell = false;
    let mut offences = Vec::new();
    for mention in mentions {
        let broken = match &mention.kind {
            Kind::Unsafe { is_entry_point } => {
                let is_allowed = in_engine
                    || (*is_entry_point && file == "rust/extension/src/lib.rs")
                    || (file.starts_with("rust/cell/") && mention.modules == ["tests"]);
                (!is_allowed).then_some(Rule::Unsafe)
            }
            Kind::Path(path) => (!in_engine && is_private(path)).then_some(Rule::PrivateApi),
            Kind::Macro(name) if name == "shared" => {
                if file.ends_with("/state.rs") {
                    std::mem::replace(&mut has_cell, true).then_some(Rule::SecondCell)
                } else {
                    (!file.ends_with("/cache.rs")).then_some(Rule::StrayCell)
                }
            }
            Kind::Macro(_) => None,
        };
        offences.extend(broken.map(|rule| Offence::at(mention.span, rule)));
    }
    offences
}

fn is_private(path: &[String]) -> bool {
    path.windows(2)
        .any(|pair| PRIVATE_API.iter().any(|private| pair == private))
}
