//! Downloads the tools that are missing, into the user's cache.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::official::Release;
use crate::{files, process};

const GDTOOLKIT_VERSION: &str = "4.5.0";

pub fn godot() -> Result<PathBuf> {
    if Path::new("/etc/debian_version").exists() {
        match debian() {
            Ok(()) => return Ok(debian_path()),
            Err(error) => process::say(&format!("Debian's packages gave no Godot: {error:#}")),
        }
    }
    Release::default().editor()
}

pub fn debian_path() -> PathBuf {
    files::cache("godot-debian/godot")
}

fn debian() -> Result<()> {
    let folder = files::cache("godot-debian");
    process::say(&format!(
        "Fetching Godot from Debian's packages into {}",
        folder.display()
    ));
    let script = files::repo("rust/xtask/scripts/debian-godot.sh");
    process::run(Command::new("bash").arg(script).arg(folder))
}

/// Returns a command for `gdformat` or `gdlint`. The version is fixed, since formats differ.
pub fn gdtoolkit(tool: &str) -> Result<Command> {
    let fits = |program: &PathBuf| {
        process::output(Command::new(program).arg("--version"))
            .is_ok_and(|text| text.ends_with(GDTOOLKIT_VERSION))
    };
    if let Some(program) = which::which(tool).ok().filter(fits) {
        return Ok(Command::new(program));
    }
    let package = format!("gdtoolkit=={GDTOOLKIT_VERSION}");
    let programs = python_programs(&format!("gdtoolkit-{GDTOOLKIT_VERSION}"), &[&package], tool)?;
    Ok(Command::new(programs.join(tool)))
}

/// Returns the folder of programs of the Python environment `name`. The packages are installed
/// into it unless it has `program` already.
pub fn python_programs(name: &str, packages: &[&str], program: &str) -> Result<PathBuf> {
    let environment = files::cache(name);
    let programs = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    if programs.join(format!("{program}{EXE_SUFFIX}")).exists() {
        return Ok(programs);
    }
    process::say(&format!("Installing {name} into {}", environment.display()));
    let python = ["python3", "python"]
        .into_iter()
        .find_map(|name| which::which(name).ok());
    let python = python.with_context(|| format!("{program} needs Python 3"))?;
    process::run(Command::new(python).args(["-m", "venv"]).arg(&environment))
        .context("making a Python environment (Debian needs the package python3-venv)")?;
    let mut pip = Command::new(programs.join("pip"));
    process::run(pip.args(["install", "--quiet"]).args(packages))?;
    Ok(programs)
}
