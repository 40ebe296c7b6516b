//! Runs one test file, in its own copy of the project.

use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Instant;

use anyhow::Result;

use super::export::Export;
use super::log::{self, Tally};
use super::need::Need;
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
    pub tests: Vec<Test>,
    /// What the whole file needs.
    pub needs: Vec<Need>,
}

#[derive(Clone)]
pub struct Test {
    pub method: String,
    /// What it needs beyond its file's needs.
    pub needs: Vec<Need>,
}

/// Where jobs run.
pub enum Place<'a> {
    /// In the editor's own program, from copies of this imported project.
    Project(&'a Godot, &'a Path),
    Export(Export),
}

impl Job {
    pub fn name(&self) -> String {
        let suffix = if self.needs(Need::Jolt) { "+jolt" } else { "" };
        format!("{}{suffix}", self.file)
    }

    /// Tells whether the file, or one of its tests, has this need.
    pub fn needs(&self, need: Need) -> bool {
        self.needs.contains(&need) || self.tests.iter().any(|test| test.needs.contains(&need))
    }

    pub fn loads_other_extension(&self) -> bool {
        self.needs(Need::OtherExtension) || self.needs(Need::OtherExtensionIfBuilt)
    }

    pub fn run(&self, place: &Place, verbose: bool) -> Result<Tally> {
        let name = self.name();
        let started = Instant::now();
        let (folder, (status, log)) = match place {
            Place::Project(godot, template) => {
                if let Some(need) = self.unmet_need(godot) {
                    println!("skip  {name}: needs {need}");
                    return Ok(Tally {
                        skipped: self.tests.len(),
                        ..Tally::default()
                    });
                }
                let folder = files::target("engine").join(&name);
                let outcome = self.run_in_project(godot, template, &folder)?;
                (folder, outcome)
            }
            Place::Export(export) => {
                let folder = export.folder(&name);
                let outcome = export.run(self, &folder)?;
                (folder, outcome)
            }
        };

        let (mut tally, mut report) = log::read(&name, &self.methods(), &log);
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
            let log_path = folder.join("output.log");
            println!("{report}FAIL  {name}: see {}", log_path.display());
        }
        Ok(tally)
    }

    /// Returns the file's own project settings, in the syntax of `project.godot`.
    pub fn settings(&self) -> Result<String> {
        let mut settings = String::new();
        let own = files::repo(&format!("tests/{}.cfg", self.file));
        for extra in [own.with_file_name("settings.cfg"), own] {
            if extra.exists() {
                settings += &format!("\n{}", files::read(&extra)?);
            }
        }
        if self.needs(Need::Jolt) {
            settings += "\n[physics]\n3d/physics_engine=\"Jolt Physics\"\n";
        }
        Ok(settings)
    }

    /// Ends a command with what `tests/runner/runner.gd` reads.
    pub fn add_tests(&self, command: &mut Command) {
        command.args(["--", "--test", &format!("res://{}.gd", self.file)]);
        command.args(self.methods());
    }

    fn methods(&self) -> Vec<String> {
        self.tests.iter().map(|test| test.method.clone()).collect()
    }

    fn run_in_project(
        &self,
        godot: &Godot,
        template: &Path,
        folder: &Path,
    ) -> Result<(ExitStatus, String)> {
        self.copy_project(template, folder)?;
        if self.needs(Need::Editor) {
            self.prepare_editor(godot, template, folder)?;
        }
        let display = self.needs(Need::Display).then(Display::start).transpose()?;
        let mut command = self.command(godot, folder, display.as_ref());
        process::logged(&mut command, &folder.join("output.log"))
    }

    fn unmet_need(&self, godot: &Godot) -> Option<&'static str> {
        if self.needs(Need::Display)
            && ["Xvfb", "xdotool"]
                .iter()
                .any(|tool| which::which(tool).is_err())
        {
            Some("Xvfb and xdotool")
        } else if self.needs(Need::Templates) && godot.export_templates().is_none() {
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
        if self.loads_other_extension() {
            super::other_extension::install(&project)?;
        }

        // The editor ignores override.cfg, so the test's settings go at the end of project.godot,
        // where the last value wins.
        let settings = files::read(&project.join("project.godot"))? + &self.settings()?;
        files::write(&project.join("project.godot"), settings)
    }

    fn prepare_editor(&self, godot: &Godot, template: &Path, folder: &Path) -> Result<()> {
        let (project, home) = (folder.join("project"), folder.join("home"));
        // With the help cache of an earlier start, the editor starts sooner and shows our help.
        let used = template.with_file_name("home");
        files::copy_all(&used, &files::list(&used)?, &home)?;
        if self.needs(Need::Display) {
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
        if self.needs(Need::Editor) {
            command.arg("--editor");
        } else {
            command.args(["--fixed-fps", "60"]);
        }
        self.add_tests(&mut command);
        command
    }
}
