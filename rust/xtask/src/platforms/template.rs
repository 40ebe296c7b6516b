//! Builds the export templates that Debian does not package.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::toolchain;
use crate::{files, process};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Windows,
    Web,
    /// Linux, built with `disable_3d`.
    No3d,
}

/// Returns a debug template, which is built once and then kept in the user's cache.
pub fn template(kind: Kind) -> Result<PathBuf> {
    let name = match kind {
        Kind::Windows => "windows",
        Kind::Web => "web",
        Kind::No3d => "no-3d",
    };
    let folder = files::cache(&format!("template-{name}"));
    let template = folder.join("template");
    if !template.exists() {
        process::say(&format!(
            "Building Godot into {}, which takes about ten minutes",
            folder.display()
        ));
        let mut command = Command::new("bash");
        command.arg(files::repo("rust/xtask/scripts/godot-template.sh"));
        if kind == Kind::Web {
            toolchain::add_emscripten(&mut command)?;
        }
        process::run(command.arg(name).arg(folder))?;
    }
    Ok(template)
}
