//! Runs one test file, in its own copy of the project.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;

use super::log::{self, Tally};
use crate::godot::{self, Godot};
use crate::process::{self, Display};
use crate::{addon, files};

const ON_SCREEN: &str = "--display-driver x11 --rendering-driver opengl3 --audio-driver Dummy \
                         --single-window --resolution 1600x900 --position 0,0";

/// A job is the tests of one file, which run in one process.
#[derive(Clone, Default)]
pub struct Job {
    /// The script's path under `tests/`, without `.gd`.
    pub file: String,
    pub methods: Vec<String>,
    pub editor: bool,
    pub display: bool,
    pub templates: bool,
    pub package: bool,
    pub other_extension: bool,
    pub jolt: bool,
}

impl Job {
    fn name(&self) -> String {
        format!("{}{}", self.file, if self.jolt { "+jolt" } else { "" })
    }

    pub fn run(&self, godot: &Godot, template: &Path, verbose: bool) -> Result<Tally> {
        let name = self.name();
        if let Some(need) = self.unmet_need(godot) {
            println!("skip  {name}: needs {need}");
            return Ok(Tally {
                skipped: self.methods.len(),
                ..Tally::default()
            });
        }
        let started = Instant::now();
        let folder = files::target("engine").join(&name);
        self.copy_project(template, &folder)?;
        if self.editor {
            self.prepare_editor(godot, template, &folder)?;
        }
        let display = self.display.then(Display::start).transpose()?;
        let mut command = self.command(godot, &folder, display.as_ref());
        let log_path = folder.join("output.log");
        let (status, log) = process::logged(&mut command, &log_path)?;

        let (mut tally, mut report) = log::read(&name, &self.methods, &log);
        if !status.success() {
            tally.failed.push(format!("{name} ({status})"));
        }
        if verbose {
            report = log;
        }
        let seconds = started.elapsed().as_secs_f32();
        if tally.failed.is_empty() {
            println!("{report}ok    {name} ({} in {seconds:.1} s)", tally.passed);
        } else {
            println!("{report}FAIL  {name}: see {}", log_path.display());
        }
        Ok(tally)
    }

    fn unmet_need(&self, godot: &Godot) -> Option<&'static str> {
        if self.display
            && ["Xvfb", "xdotool"]
                .iter()
                .any(|tool| which::which(tool).is_err())
        {
            Some("Xvfb and xdotool")
        } else if self.templates && godot.export_templates().is_none() {
            Some("export templates")
        } else {
            None
        }
    }

    fn copy_project(&self, template: &Path, folder: &Path) -> Result<()> {
        let project = folder.join("project");
        files::remove(folder)?;
        let library = addon::library_path();
        let mut contents = files::list(template)?;
        contents.retain(|file| *file != library);
        files::copy_all(template, &contents, &project)?;
        files::link(&template.join(&library), &project.join(&library))?;
        if self.other_extension {
            super::other_extension::install(&project)?;
        }

        // The editor ignores override.cfg, so the test's settings go at the end of project.godot,
        // where the last value wins.
        let mut settings = files::read(&project.join("project.godot"))?;
        let own = project.join(format!("{}.cfg", self.file));
        for extra in [own.with_file_name("settings.cfg"), own] {
            if extra.exists() {
                settings += &format!("\n{}", files::read(&extra)?);
            }
        }
        if self.jolt {
            settings += "\n[physics]\n3d/physics_engine=\"Jolt Physics\"\n";
        }
        files::write(&project.join("project.godot"), settings)
    }

    fn prepare_editor(&self, godot: &Godot, template: &Path, folder: &Path) -> Result<()> {
        let (project, home) = (folder.join("project"), folder.join("home"));
        // With the help cache of an earlier start, the editor starts sooner and shows our help.
        let used = template.with_file_name("home");
        files::copy_all(&used, &files::list(&used)?, &home)?;
        if self.display {
            // On a display, the first scan is slow: it draws a frame in software for each script.
            // An import with no window does that scan beforehand.
            addon::import(godot, &project, folder)?;
            let script = ["--headless", "--script", "res://tools/empty_doc_cache.gd"];
            godot::run_cleanly(godot.isolated(&project, &home).args(script))?;
        }
        Ok(())
    }

    fn command(&self, godot: &Godot, folder: &Path, display: Option<&Display>) -> Command {
        let mut command = godot.isolated(&folder.join("project"), &folder.join("home"));
        command.env("WSRF_REPO", files::repo(""));
        command.env("WSRF_PACKAGE", super::package_path());
        if let Some(templates) = godot.export_templates() {
            command.env("WSRF_TEMPLATES", templates);
        }
        match display {
            Some(display) => command
                .env("DISPLAY", &display.name)
                .args(ON_SCREEN.split(' ')),
            None => command.arg("--headless"),
        };
        if self.editor {
            command.arg("--editor");
        } else {
            command.args(["--fixed-fps", "60"]);
        }
        command.args(["--", "--test", &format!("res://{}.gd", self.file)]);
        command.args(&self.methods);
        command
    }
}
