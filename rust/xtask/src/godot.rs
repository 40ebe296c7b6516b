//! Finds Godot, starts it and reads its output.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::official::Release;
use crate::{fetch, files, process};

pub struct Godot {
    program: PathBuf,
    templates: Option<PathBuf>,
}

impl Godot {
    /// Tries `$GODOT`, then the official release that `$GODOT_VERSION` names, then `PATH`, then
    /// Debian's packages, then the usual official release.
    pub fn find() -> Result<Self> {
        if let Some(program) = env::var_os("GODOT").map(PathBuf::from) {
            ensure!(
                is_usable(&program),
                "$GODOT is {}, which does not run as Godot 4.5 or later",
                program.display()
            );
            return Ok(Self::at(program));
        }
        if let Ok(version) = env::var("GODOT_VERSION") {
            let release = Release::new(&version).context("reading $GODOT_VERSION")?;
            // The tests export only for Linux.
            let templates = cfg!(target_os = "linux").then(|| release.templates());
            return Ok(Self {
                templates: templates.transpose()?,
                program: release.editor()?,
            });
        }
        let installed = ["godot", "godot4", "Godot"]
            .into_iter()
            .filter_map(|name| which::which(name).ok());
        let mut known = installed.chain([fetch::debian_path(), Release::default().editor_path()]);
        let program = match known.find(|program| is_usable(program)) {
            Some(program) => program,
            None => fetch::godot().context(
                "found no Godot 4.5 or later, and could not fetch one; set $GODOT to yours",
            )?,
        };
        Ok(Self::at(program))
    }

    /// Debian's Godot has its export templates with it.
    fn at(program: PathBuf) -> Self {
        let folder = program.with_file_name("root/usr/bin");
        let has_templates = folder.join("godot-template-release").exists();
        Self {
            program,
            templates: has_templates.then_some(folder),
        }
    }

    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("--no-header").arg("--path").arg(project);
        command
    }

    /// Returns a command whose `user://`, editor settings and caches are all inside `home`.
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

    /// Returns the folder of `godot-template-debug` and `godot-template-release`.
    pub fn export_templates(&self) -> Option<PathBuf> {
        self.templates.clone()
    }
}

/// Runs Godot and shows its output. An error in that output fails, whatever the exit status.
pub fn run_cleanly(command: &mut Command) -> Result<()> {
    let log = files::target(&format!("stage/output-{}.log", std::process::id()));
    let (status, output) = process::watched(command, &log, |news| {
        print!("{news}");
        // The failed script may be the one that should quit, so Godot gets little time to go on.
        if news.contains("SCRIPT ERROR:") {
            Duration::from_secs(10)
        } else {
            process::SILENCE_LIMIT
        }
    })?;
    files::remove(&log)?;
    ensure!(
        !output.lines().any(is_trouble),
        "Godot reported the problems above"
    );
    ensure!(status.success(), "Godot failed ({status})");
    Ok(())
}

/// Tells whether a line of the engine's output reports an error, a warning, a panic or a leak.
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

fn is_usable(program: &Path) -> bool {
    process::output(Command::new(program).arg("--version")).is_ok_and(|text| is_supported(&text))
}

fn is_supported(version: &str) -> bool {
    let minor = version
        .lines()
        .find_map(|line| line.strip_prefix("4.")?.split('.').next());
    minor
        .and_then(|minor| minor.parse::<u32>().ok())
        .is_some_and(|minor| minor >= 5)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_godot_4_5_and_later_will_do() {
        let versions = [
            "3.6.stable",
            "4.4.1.stable.official",
            "4.5.stable",
            "4.10.dev",
            "",
        ];
        assert_eq!(
            versions.map(super::is_supported),
            [false, false, true, true, false]
        );
    }
}
