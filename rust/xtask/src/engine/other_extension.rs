//! The second extension, which some tests load beside WSRF.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::Path;

use anyhow::Result;

use crate::{files, process};

const NAME: &str = "other_extension";

pub fn build() -> Result<()> {
    // With WSRF among the packages, godot-rust gets the same features and is not built again.
    let packages = ["--package", "wsrf", "--package", "wsrf-engine"];
    process::run(process::cargo(&["build", "--example", NAME]).args(packages))
}

/// Puts it into a project, which then loads it at its start.
pub fn install(project: &Path) -> Result<()> {
    let library = format!("{DLL_PREFIX}{NAME}{DLL_SUFFIX}");
    files::link(
        &files::target("debug/examples").join(&library),
        &project.join(&library),
    )?;
    let manifest = format!(
        "[configuration]\nentry_symbol=\"{NAME}_init\"\ncompatibility_minimum=4.5\n\
         [libraries]\n{OS}=\"res://{library}\"\n"
    );
    files::write(&project.join(format!("{NAME}.gdextension")), manifest)?;
    let list = project.join(".godot/extension_list.cfg");
    files::write(
        &list,
        format!("{}res://{NAME}.gdextension\n", files::read(&list)?),
    )
}
