//! Runs a game in Chromium. `rust/xtask/scripts/browser/` makes a tab look like a program.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use crate::{files, platforms, process};

const PLAYWRIGHT: &str = "1.64.1";
/// This Chromium has no windows or toolbars, and starts in a third of the time.
const CHROMIUM: &str = "chromium-headless-shell";

/// This server runs games in Chromium. It ends once its input is closed, as it is when this is dropped.
pub struct Browser {
    _server: Child,
    socket: String,
}

impl Browser {
    pub fn start() -> Result<Self> {
        let mut command = Command::new(find("node", "nodejs")?);
        command
            .arg(files::repo("rust/xtask/scripts/browser/server.js"))
            .env("WSRF_CHROMIUM", find(CHROMIUM, CHROMIUM)?)
            .env("NODE_PATH", playwright()?)
            .env("WSRF_ENGINE", platforms::unpacked_web_template()?);
        let (server, socket) = process::server(command.stdin(Stdio::piped()))?;
        Ok(Self {
            _server: server,
            socket,
        })
    }

    /// Returns the command that starts the game in `project`, with an empty `user://`.
    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new("node");
        command.arg(files::repo("rust/xtask/scripts/browser/run.js"));
        command.arg(&self.socket).current_dir(project);
        command
    }
}

/// Returns the folder of Node's modules that has Playwright.
fn playwright() -> Result<PathBuf> {
    let folder = files::cache(&format!("playwright-{PLAYWRIGHT}"));
    if !folder.join("node_modules/playwright-core").exists() {
        process::say(&format!("Installing Playwright into {}", folder.display()));
        let mut npm = Command::new(find("npm", "npm")?);
        npm.args(["install", "--silent", "--prefix"]).arg(&folder);
        process::run(npm.arg(format!("playwright-core@{PLAYWRIGHT}")))?;
    }
    Ok(folder.join("node_modules"))
}

fn find(program: &str, debian_package: &str) -> Result<PathBuf> {
    which::which(program).ok().with_context(|| {
        format!("{program} is missing. Install it with: apt-get install {debian_package}")
    })
}
