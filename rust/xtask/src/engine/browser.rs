//! Runs a game in Chromium. `rust/xtask/scripts/browser/` makes a tab look like a program.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::platforms::{self, Kind};
use crate::{files, process};

const PLAYWRIGHT: &str = "1.64.1";

/// Gets what [`command`] needs, and returns the folder of the unpacked web template.
pub fn prepare() -> Result<PathBuf> {
    find("chromium", "chromium")?;
    find("node", "nodejs")?;
    if !playwright().join("node_modules/playwright-core").exists() {
        process::say(&format!(
            "Installing Playwright into {}",
            playwright().display()
        ));
        let mut npm = Command::new(find("npm", "npm")?);
        npm.args(["install", "--silent", "--prefix"]);
        npm.arg(playwright());
        process::run(npm.arg(format!("playwright-core@{PLAYWRIGHT}")))?;
    }
    let folder = files::target("engine/web-template");
    let template = File::open(platforms::template(Kind::Web)?)?;
    zip::ZipArchive::new(template)?.extract(&folder)?;
    Ok(folder)
}

/// Returns the command that starts the game in `project`, in a new browser profile at `home`.
pub fn command(template: &Path, project: &Path, home: &Path) -> Result<Command> {
    let mut command = Command::new("node");
    command
        .arg(files::repo("rust/xtask/scripts/browser/run.js"))
        .current_dir(project)
        .env("NODE_PATH", playwright().join("node_modules"))
        .env("WSRF_CHROMIUM", find("chromium", "chromium")?)
        .env("WSRF_ENGINE", template)
        .env("XDG_DATA_HOME", home);
    Ok(command)
}

fn playwright() -> PathBuf {
    files::cache(&format!("playwright-{PLAYWRIGHT}"))
}

fn find(program: &str, debian_package: &str) -> Result<PathBuf> {
    which::which(program).ok().with_context(|| {
        format!("{program} is missing. Install it with: apt-get install {debian_package}")
    })
}
