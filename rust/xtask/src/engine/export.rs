//! Exports the tests for a platform, and runs a test file from that export.
//!
//! The export is unpacked, since many tests write scenes and scripts into `res://`. Its files are
//! those of a shipped game: scripts without their source, binary scenes, and WSRF's lists.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{Result, ensure};

use super::job::Job;
use super::platform::{Engine, Platform};
use crate::godot::Godot;
use crate::{addon, files, process};

pub struct Export {
    platform: Platform,
    engine: Engine,
    library: PathBuf,
}

impl Export {
    /// Exports `project`, which is imported already.
    pub fn new(godot: &Godot, project: &Path, platform: Platform) -> Result<Self> {
        let export = Self {
            platform,
            engine: platform.engine(godot)?,
            library: platform.target().build()?,
        };
        process::say("Exporting the tests");
        if !project.join(export.library_path()).exists() {
            files::link(&export.library, &project.join(export.library_path()))?;
        }
        files::write(&project.join("export_presets.cfg"), preset(platform))?;
        files::remove(&export.folder(""))?;
        let archive = export.folder("export.zip");
        let mut command = godot.isolated(project, &project.with_file_name("home"));
        command.args(["--headless", "--export-pack", "Tests"]);
        let (status, log) = process::logged(command.arg(&archive), &export.folder("export.log"))?;
        ensure!(status.success(), "the export failed ({status}):\n{log}");
        zip::ZipArchive::new(File::open(archive)?)?.extract(export.folder("export"))?;
        for (name, value) in platform.shorter_play() {
            process::say(&format!("This platform is slow, so {name} is {value}"));
        }
        Ok(export)
    }

    /// Returns a path in the folder that holds the export, and each test file's copy of it.
    pub fn folder(&self, path: &str) -> PathBuf {
        let name = format!("on-{:?}", self.platform).to_lowercase();
        files::target("engine").join(name).join(path)
    }

    /// Runs a job in its own copy of the export, and returns its status and its output.
    pub fn run(&self, job: &Job, folder: &Path) -> Result<(ExitStatus, String)> {
        let mut command = self.prepare(job, folder)?;
        command.args(["--headless", "--no-header", "--fixed-fps", "60"]);
        command.envs(self.platform.shorter_play());
        job.add_tests(&mut command);
        command.env("WSRF_REPO", self.platform.path(&files::repo("")));
        let limit = process::SILENCE_LIMIT * self.platform.slowness();
        process::watched(&mut command, &folder.join("output.log"), |_| limit)
    }

    fn prepare(&self, job: &Job, folder: &Path) -> Result<Command> {
        let (exported, project) = (self.folder("export"), folder.join("project"));
        files::remove(folder)?;
        files::copy_all(&exported, &files::list(&exported)?, &project)?;
        files::link(&self.library, &project.join(self.library_path()))?;
        let slowness = self.platform.slowness();
        files::write(
            &project.join("override.cfg"),
            format!("{}\n[tests]\nslowness={slowness}\n", job.settings()?),
        )?;
        self.platform
            .command(&self.engine, &project, &folder.join("home"))
    }

    fn library_path(&self) -> String {
        let name = self.platform.target().library_name();
        format!("{}/{name}", addon::LIBRARIES)
    }
}

/// All that the preset does not name has Godot's default, as in most games.
fn preset(platform: Platform) -> String {
    let (name, architecture) = platform.preset();
    format!(
        "[preset.0]\nname=\"Tests\"\nplatform=\"{name}\"\nrunnable=true\n\
         export_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"bench/*\"\n\
         [preset.0.options]\nbinary_format/architecture=\"{architecture}\"\n\
         variant/extensions_support=true\nvariant/thread_support=false\n"
    )
}
