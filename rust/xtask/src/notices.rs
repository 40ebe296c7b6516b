//! Gathers the licences of the crates that end up in the library.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use cargo_metadata::MetadataCommand;
use clap::ValueEnum;

use crate::platforms::Target;
use crate::{files, process};

const INTRODUCTION: &str = "\
The WSRF library contains Rust's standard library (MIT OR Apache-2.0,
https://github.com/rust-lang/rust) and the crates below, unchanged. The source of each is at its
address. The Mozilla Public License 2.0 is at https://mozilla.org/MPL/2.0/.

";

pub fn text() -> Result<String> {
    let targets = Target::value_variants()
        .iter()
        .flat_map(|target| target.parts());
    let for_each =
        |option: &str| Vec::from_iter(targets.clone().map(|target| format!("{option}={target}")));
    // `cargo metadata` also lists crates that only the build or other packages use.
    let mut tree = process::cargo(&[
        "tree",
        "--package",
        "wsrf",
        "--edges",
        "normal,no-proc-macro",
    ]);
    tree.args(["--prefix", "none"]).args(for_each("--target"));
    let linked = process::output(&mut tree)?;
    let metadata = MetadataCommand::new()
        .current_dir(files::repo(""))
        .other_options(for_each("--filter-platform"))
        .exec()?;

    let mut notices = INTRODUCTION.to_owned();
    let mut users_of_licences = BTreeMap::<String, BTreeSet<&str>>::new();
    for package in &metadata.packages {
        let title = format!("{} v{}", package.name, package.version);
        if package.source.is_none()
            || !linked
                .lines()
                .any(|line| line.trim_end_matches(" (*)") == title)
        {
            continue;
        }
        let licence_name = package.license.as_deref().unwrap_or_default();
        let address = package.repository.as_deref().unwrap_or_default();
        notices += &format!("{title} ({licence_name}) {address}\n");
        let folder = package.manifest_path.as_std_path().with_file_name("");
        for file in files::list(&folder)? {
            if ["LICENSE", "COPYING", "NOTICE"]
                .iter()
                .any(|name| file.to_uppercase().starts_with(name))
            {
                let licence = files::read(&folder.join(file))?;
                users_of_licences
                    .entry(licence.trim_end().to_owned())
                    .or_default()
                    .insert(package.name.as_str());
            }
        }
    }
    for (licence, users) in users_of_licences {
        notices += &format!(
            "\n\n======== {}\n\n{licence}\n",
            Vec::from_iter(users).join(", ")
        );
    }
    Ok(notices)
}
