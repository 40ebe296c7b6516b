//! `cargo xtask tidy` checks the rules of structure and style that neither rustc nor clippy knows.

mod layers;
mod mentions;
mod placement;
mod style;
#[cfg(test)]
mod tests;

use std::fmt;

use anyhow::{Context, Result, anyhow, ensure};
use proc_macro2::{Span, TokenStream};

use crate::{files, process};

pub fn run() -> Result<()> {
    process::say("Checking the layers and the style");
    let mut count = 0;
    let mut print = |file: &str, offences: Vec<Offence>| {
        count += offences.len();
        for Offence { line, rule } in offences {
            eprintln!("{file}:{line}: {rule}");
        }
    };
    for file in files::list_except(&files::repo("rust"), &["target"])? {
        if file.ends_with(".rs") {
            let file = format!("rust/{file}");
            let source = files::read(&files::repo(&file))?;
            print(&file, check_source(&file, &source)?);
        }
    }
    let lock = files::read(&files::repo("Cargo.lock"))?;
    print("Cargo.lock", check_lock(&lock));
    ensure!(count == 0, "tidy found {count} problem(s), listed above");
    Ok(())
}

/// Checks one Rust file. `file` is its path from the checkout's root, with forward slashes.
fn check_source(file: &str, source: &str) -> Result<Vec<Offence>> {
    let tokens: TokenStream = source.parse().map_err(|error| anyhow!("{file}: {error}"))?;
    let syntax = syn::parse2(tokens.clone()).with_context(|| format!("parsing {file}"))?;
    let mentions = mentions::find(tokens);
    let mut offences = layers::check(file, &mentions);
    offences.extend(placement::check(file, &mentions));
    offences.extend(style::check(&syntax));
    offences.sort_by_key(|offence| offence.line);
    offences.dedup();
    Ok(offences)
}

fn check_lock(lock: &str) -> Vec<Offence> {
    lock.lines()
        .zip(1..)
        .filter(|(text, _)| *text == "[[patch.unused]]")
        .map(|(_, line)| Offence {
            line,
            rule: Rule::UnusedPatch,
        })
        .collect()
}

#[derive(Debug, PartialEq)]
struct Offence {
    line: usize,
    rule: Rule,
}

impl Offence {
    fn at(span: Span, rule: Rule) -> Self {
        let line = span.start().line;
        Self { line, rule }
    }
}

#[derive(Debug, PartialEq)]
enum Rule {
    Layers { user: String, used: String },
    UnknownFolder(String),
    Unsafe,
    PrivateApi,
    StrayCell,
    SecondCell,
    UnusedPatch,
    Brackets,
    Inspect,
    Drop,
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const TABLE: &str = "the table in rust/xtask/src/tidy/layers.rs";
        let text = match self {
            Self::Layers { user, used } => &format!(
                "`{user}` uses `{used}`, which is in no row above its own in {TABLE}. Move the \
                 code to a folder that may use both, or hand over data in place of the call."
            ),
            Self::UnknownFolder(name) => &format!(
                "`{name}` is not in {TABLE}. Move the code into a folder that is, or add a row."
            ),
            Self::Unsafe => "`unsafe` belongs in rust/engine. Put a safe function there.",
            Self::PrivateApi => {
                "godot-rust's private API belongs in rust/engine. Put a function there."
            }
            Self::StrayCell => {
                "`shared!` belongs in a state.rs or a cache.rs. Add a field to the folder's \
                 `State`, or move the cell to its cache.rs."
            }
            Self::SecondCell => "A state.rs has one `shared!`. Add a field to its `State`.",
            Self::UnusedPatch => {
                "A patch is unused, so Cargo links the original crate. Give rust/cell the version \
                 of godot-cell that godot-rust asks for."
            }
            Self::Brackets => "The brackets around this receiver are needless. Remove them.",
            Self::Inspect => "`inspect` is called for a side effect. Use `if let`.",
            Self::Drop => {
                "`drop` is given a call. Make the call a statement or, if the time of the drop \
                 matters, name the value and drop that."
            }
        };
        formatter.write_str(text)
    }
}
