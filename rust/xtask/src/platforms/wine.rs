//! Fetches Wine, which runs Windows programs on Linux, and runs the core's tests with it.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Target;
use crate::engine::Skips;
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

/// Runs the core's tests as Windows programs, so that saves meet real locks and case-blind names.
pub fn test_core(skips: Skips) -> Result<()> {
    process::say("Running the core's tests under Wine");
    let command = launcher().and_then(|wine| {
        let mut command = Target::Windows.cargo(&["test", "--quiet", "--package", "wsrf-core"])?;
        command.env(Target::Windows.variable("RUNNER"), wine);
        Ok(command)
    });
    match command {
        Err(error) if skips.allow_skips => {
            println!("skip  the core's tests under Wine: {error:#}");
            Ok(())
        }
        command => process::run(
            &mut command
                .context("the tests under Wine can't run, which fails without --allow-skips")?,
        ),
    }
}
