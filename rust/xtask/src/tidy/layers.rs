//! A folder may use only the folders in rows above its own, so no folders import in a circle.

use super::mentions::{Kind, Mention};
use super::{Offence, Rule};

type Table = &'static [&'static [&'static str]];

const CORE: Table = &[&["tag", "script"], &["world", "site"], &["ops"], &["save"]];

const EXTENSION: Table = &[
    &["project"],
    &["codec"],
    &["snapshot"],
    &["actors"],
    &["ops"],
    &["players", "saving"],
    &["sites", "streaming"],
    &["requests"],
    &["menu"],
    &["doors", "deaths"],
    &["pump"],
    &["api"],
    &["debugger", "editor"],
];

const CRATES: [(&str, Table); 2] = [("rust/core/src/", CORE), ("rust/extension/src/", EXTENSION)];

pub fn check(file: &str, mentions: &[Mention]) -> Vec<Offence> {
    let Some((table, module)) = CRATES
        .into_iter()
        .find_map(|(root, table)| Some((table, module_of(file.strip_prefix(root)?))))
    else {
        return Vec::new();
    };
    let user = module[0];
    if user == "lib" {
        return Vec::new();
    }
    let row_of = |folder: &str| table.iter().position(|row| row.contains(&folder));
    let Some(own_row) = row_of(user) else {
        let rule = Rule::UnknownFolder(user.to_owned());
        return vec![Offence { line: 1, rule }];
    };

    let mut offences = Vec::new();
    for mention in mentions {
        if let Kind::Path(path) = &mention.kind
            && let Some(used) = name_at_root(path, module.len() + mention.modules.len())
            && used != user
            && row_of(used).is_none_or(|row| row >= own_row)
        {
            let (user, used) = (user.to_owned(), used.to_owned());
            offences.push(Offence::at(mention.span, Rule::Layers { user, used }));
        }
    }
    offences
}

/// Both `a/b.rs` and `a/b/mod.rs` give `["a", "b"]`.
fn module_of(file: &str) -> Vec<&str> {
    let module = file.trim_end_matches(".rs").trim_end_matches("/mod");
    module.split('/').collect()
}

/// The name that a path takes from the crate's root, if it goes there from a module `depth` below.
fn name_at_root(path: &[String], mut depth: usize) -> Option<&str> {
    for segment in path {
        match segment.as_str() {
            "crate" => depth = 0,
            "super" => depth = depth.saturating_sub(1),
            "self" if depth > 0 => {}
            name => return (depth == 0).then_some(name),
        }
    }
    None
}
