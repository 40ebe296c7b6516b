//! Finding Godot, starting it and reading its output.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{files, process};

pub struct Godot {
    program: PathBuf,
}

impl Godot {
    pub fn find() -> Result<Self> {
        let program = match env::var_os("GODOT") {
            Some(program) => program.into(),
            None => process::output(
                Command::new("bash")
                    .arg(files::repo("rust/xtask/src/debian-godot.sh"))
                    .arg(files::cache("godot-debian")),
            )?
            .into(),
        };
        Ok(Self { program })
    }

    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("--no-header").arg("--path").arg(project);
        command
    }

    /// A command whose `user://`, editor settings and caches are all inside `home`.
    pub fn isolated(&self, project: &Path, home: &Path) -> Command {
        let mut command = self.command(project);
        for name in [
            "XDG_DATA_HOME",
            "XDG_CONFIG_HOME",
            "XDG_CACHE_HOME",
            "APPDATA",
            "LOCALAPPDATA",
        ] {
            command.env(name, home.join(name.to_lowercase()));
        }
        if cfg!(target_os = "macos") {
            command.env("HOME", home);
        }
        command
    }

    /// The folder of `godot-template-debug` and `godot-template-release`, if they came with it.
    pub fn export_templates(&self) -> Option<PathBuf> {
        let folder = self.program.with_file_name("root/usr/bin");
        folder
            .join("godot-template-release")
            .exists()
            .then_some(folder)
    }
}

/// Whether a line of the engine's output reports an error, a warning, a panic or a leak.
pub fn is_trouble(line: &str) -> bool {
    let signs = [
        "ERROR:",
        "WARNING:",
        "panicked at",
        "Leaked instance",
        "handle_crash",
    ];
    // A virtual display has no V-Sync.
    signs.iter().any(|sign| line.contains(sign)) && !line.contains("Could not set V-Sync mode")
}
