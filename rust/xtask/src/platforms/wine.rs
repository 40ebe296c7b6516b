//! Fetches Wine, which runs Windows programs on Linux.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{files, process};

/// Returns the program that runs a Windows program, and fetches Wine if it is missing.
pub fn launcher() -> Result<PathBuf> {
    let folder = files::cache("wine");
    let launcher = folder.join("wine");
    if !launcher.exists() {
        ensure!(
            ARCH == "x86_64" && Path::new("/etc/debian_version").exists(),
            "Wine is fetched only on Debian for x86-64"
        );
        process::say(&format!("Fetching Wine into {}", folder.display()));
        let script = files::repo("rust/xtask/scripts/wine.sh");
        process::run(Command::new("bash").arg(script).arg(folder))?;
    }
    Ok(launcher)
}
