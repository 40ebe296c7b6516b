//! Builds the export templates that Debian does not package.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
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

/// Returns a folder with the web template's files. It is kept beside the template.
pub fn unpacked_web_template() -> Result<PathBuf> {
    let archive = template(Kind::Web)?;
    let folder = archive.with_file_name("unpacked");
    if !folder.exists() {
        process::say("Unpacking the web template, which takes a minute or two");
        let unfinished = archive.with_file_name("unfinished");
        zip::ZipArchive::new(File::open(archive)?)?.extract(&unfinished)?;
        merge_locals(&unfinished.join("godot.side.wasm"))?;
        fs::rename(unfinished, &folder)?;
    }
    Ok(folder)
}

/// Unoptimized code has a local variable for each step, which makes it slow to compile and to run.
fn merge_locals(module: &Path) -> Result<()> {
    const PASSES: &str = "--no-validation --simplify-locals-nostructure --reorder-locals \
                          --coalesce-locals --reorder-locals --vacuum --duplicate-function-elimination";
    let mut config = Command::new("em-config");
    toolchain::add_emscripten(&mut config)?;
    let binaryen = PathBuf::from(process::output(config.arg("BINARYEN_ROOT"))?);
    let mut command = Command::new(binaryen.join("bin/wasm-opt"));
    command.args(PASSES.split(' '));
    process::run(command.arg(module).arg("--output").arg(module))
}
