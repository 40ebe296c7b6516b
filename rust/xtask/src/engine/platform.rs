//! The platforms on which the tests can run from an export, and how a game starts on each.

use std::env;
use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::browser::Browser;
use super::need::Need;
use crate::godot::Godot;
use crate::platforms::{self, Kind, Target, wine};
use crate::{files, process};

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    /// Linux x86-64, in Debian's export template
    Linux,
    /// Windows x86-64, under Wine
    Windows,
    /// Linux arm64, under QEMU
    Arm64,
    /// The web, in Chromium
    Web,
    /// Linux x86-64, in a template without 3D
    #[value(name = "no-3d")]
    No3d,
}

pub enum Engine {
    /// An export template, and the program that runs it if this machine can't.
    Program {
        template: PathBuf,
        launcher: Option<PathBuf>,
    },
    Browser(Browser),
}

impl Platform {
    pub fn target(self) -> Target {
        match self {
            Self::Linux | Self::No3d => Target::Linux,
            Self::Windows => Target::Windows,
            Self::Arm64 => Target::Arm64,
            Self::Web => Target::Web,
        }
    }

    /// Returns an export preset's platform and architecture.
    pub fn preset(self) -> (&'static str, &'static str) {
        match self {
            Self::Linux | Self::No3d => ("Linux", "x86_64"),
            Self::Windows => ("Windows Desktop", "x86_64"),
            Self::Arm64 => ("Linux", "arm64"),
            Self::Web => ("Web", "wasm32"),
        }
    }

    /// Returns the part of `tests/` that is written for this platform.
    pub fn folder(self) -> &'static str {
        if self == Self::No3d { "trimmed/" } else { "" }
    }

    /// Returns why a test with this need does not apply here.
    pub fn lacks(self, need: Need) -> Option<&'static str> {
        match need {
            Need::BothPhysics | Need::OtherExtensionIfBuilt => None,
            Need::Threads => (self == Self::Web).then_some("the web has no threads"),
            Need::Desktop => (self == Self::Web).then_some("they need a real disk or processes"),
            Need::Browser => None,
            Need::Editor | Need::EditorCode | Need::Templates | Need::Package => {
                Some("they need the editor")
            }
            Need::Display => Some("they need a display"),
            Need::DebugLibrary => Some("they need the unoptimized library"),
            Need::OtherExtension => {
                Some("the other extension is built only for the editor's system")
            }
            Need::Jolt => {
                (!matches!(self, Self::Linux | Self::Arm64)).then_some("this engine has no Jolt")
            }
        }
    }

    /// Returns by how much every time limit is multiplied.
    pub fn slowness(self) -> u32 {
        match self {
            Self::Linux => 1,
            Self::Windows | Self::Arm64 | Self::Web | Self::No3d => 10,
        }
    }

    /// Returns the variables that shorten the random tests here, but for those that the user has set.
    pub fn shorter_play(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        [("WSRF_SEEDS", "1..2"), ("WSRF_STEPS", "60")]
            .into_iter()
            .filter(move |(name, _)| self.slowness() > 1 && env::var_os(name).is_none())
    }

    /// Returns the engine, which is fetched or built if it is not in the user's cache.
    pub fn engine(self, godot: &Godot) -> Result<Engine> {
        ensure!(
            (OS, ARCH) == ("linux", "x86_64"),
            "--on needs Debian on x86-64"
        );
        let (template, launcher) = match self {
            Self::Linux => {
                let folder = godot.export_templates();
                let folder = folder.context("this Godot came without export templates")?;
                (folder.join("godot-template-debug"), None)
            }
            Self::Windows => (platforms::template(Kind::Windows)?, Some(wine::launcher()?)),
            Self::Arm64 => {
                let folder = fetch_arm64()?;
                (folder.join("template"), Some(folder.join("run")))
            }
            Self::Web => return Browser::start().map(Engine::Browser),
            Self::No3d => (platforms::template(Kind::No3d)?, None),
        };
        Ok(Engine::Program { template, launcher })
    }

    /// Returns the name by which a game on this platform finds a file of this machine.
    pub fn path(self, path: &Path) -> String {
        let drive = if self == Self::Windows { "Z:" } else { "" };
        format!("{drive}{}", path.display())
    }

    /// Returns the command that starts the game in `project`, with its `user://` inside `home`.
    pub fn command(self, engine: &Engine, project: &Path, home: &Path) -> Result<Command> {
        let (template, launcher) = match engine {
            Engine::Program { template, launcher } => (template, launcher),
            Engine::Browser(browser) => return Ok(browser.command(project)),
        };
        // A template runs the project in its own folder.
        let game = project.join(if self == Self::Windows {
            "game.exe"
        } else {
            "game"
        });
        files::link(template, &game)?;
        let mut command = Command::new(launcher.as_ref().unwrap_or(&game));
        if launcher.is_some() {
            command.arg(&game);
        }
        command.current_dir(project).env("XDG_DATA_HOME", home);
        match (self, launcher) {
            (Self::Windows, _) => command.env("WSRF_APPDATA", self.path(home)),
            // QEMU does not follow a program into another that it starts.
            (_, Some(launcher)) => command.env("WSRF_LAUNCHER", launcher),
            _ => &mut command,
        };
        Ok(command)
    }
}

fn fetch_arm64() -> Result<PathBuf> {
    let folder = files::cache("godot-arm64");
    if !folder.join("template").exists() {
        process::say(&format!(
            "Fetching Godot for arm64, and QEMU, into {}",
            folder.display()
        ));
        let script = files::repo("rust/xtask/scripts/debian-arm64.sh");
        process::run(Command::new("bash").arg(script).arg(&folder))?;
    }
    Ok(folder)
}
