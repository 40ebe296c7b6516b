//! Runs the tests under `tests/`: one Godot process and one copy of the project for each file.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow, bail, ensure};

use crate::addon::{self, Profile};
use crate::godot::{self, Godot};
use crate::{files, package, process};

#[derive(clap::Args, Default)]
pub struct Options {
    /// Run only the tests whose `folder/file::method` contains one of these
    filters: Vec<String>,
    /// Show the engine's output for passing files too
    #[arg(long, short)]
    verbose: bool,
    /// How many files run at once [default: 2]
    #[arg(long, short)]
    jobs: Option<usize>,
}

/// One process's worth of tests.
#[derive(Clone, Default)]
struct Job {
    /// The script's path under `tests/`, without `.gd`.
    file: String,
    methods: Vec<String>,
    editor: bool,
    display: bool,
    templates: bool,
    package: bool,
    jolt: bool,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    skipped: usize,
    failed: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let jobs = find_jobs(&options.filters)?;
    ensure!(!jobs.is_empty(), "no test matches {:?}", options.filters);
    let godot = Godot::find()?;
    let library = addon::build(Profile::Debug)?;
    let template = addon::stage(&godot, &library, &files::repo("tests"), "tests")?;

    if jobs.iter().any(|job| job.package) {
        package::write_for_tests(&library, &package_path())?;
    }

    process::say("Running the engine tests");
    let next = AtomicUsize::new(0);
    let work = || -> Result<Vec<Tally>> {
        std::iter::from_fn(|| jobs.get(next.fetch_add(1, Ordering::Relaxed)))
            .map(|job| job.run(&godot, &template, options.verbose))
            .collect()
    };
    let mut total = Tally::default();
    thread::scope(|scope| -> Result<()> {
        let workers: Vec<_> = (0..options.jobs.unwrap_or(2).max(1))
            .map(|_| scope.spawn(work))
            .collect();
        for worker in workers {
            for tally in worker.join().map_err(|_| anyhow!("a worker panicked"))?? {
                total.passed += tally.passed;
                total.skipped += tally.skipped;
                total.failed.extend(tally.failed);
            }
        }
        Ok(())
    })?;

    for name in &total.failed {
        println!("failed: {name}");
    }
    if total.skipped > 0 {
        println!("{} skipped", total.skipped);
    }
    println!("{} passed, {} failed", total.passed, total.failed.len());
    if !total.failed.is_empty() {
        // The summary stays the last line.
        std::process::exit(1);
    }
    Ok(())
}

fn package_path() -> PathBuf {
    files::target("stage/package.zip")
}

fn find_jobs(filters: &[String]) -> Result<Vec<Job>> {
    let tests = files::repo("tests");
    let mut jobs = Vec::new();
    for path in files::sources(&tests)? {
        let Some(file) = path
            .strip_suffix(".gd")
            .filter(|file| file.contains("/test_"))
        else {
            continue;
        };
        let source = files::read(&tests.join(&path))?;
        let mut methods = test_methods(&tests.join(&path))?;
        ensure!(!methods.is_empty(), "{path} has no test_* method");
        methods.retain(|method| {
            let name = format!("{file}::{method}");
            filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
        });
        let mut job = Job {
            file: file.to_owned(),
            methods,
            ..Job::default()
        };
        if job.methods.is_empty() {
            continue;
        }
        let mut both_physics = false;
        let needs = source
            .lines()
            .filter_map(|line| line.strip_prefix("# needs:"));
        for need in needs.flat_map(|line| line.split(',')) {
            match need.trim() {
                "editor" => job.editor = true,
                "display" => job.display = true,
                "templates" => job.templates = true,
                "package" => job.package = true,
                "both-physics" => both_physics = true,
                other => {
                    bail!("{path} needs \"{other}\", which docs/contributing.md does not list")
                }
            }
        }
        if both_physics {
            jobs.push(Job {
                jolt: true,
                ..job.clone()
            });
        }
        jobs.push(job);
    }
    Ok(jobs)
}

/// A script's tests, with those of a script that it extends by a relative path.
fn test_methods(script: &Path) -> Result<Vec<String>> {
    let mut methods = Vec::new();
    for line in files::read(script)?.lines() {
        if let Some(base) = line
            .strip_prefix("extends \"")
            .filter(|base| !base.starts_with("res://"))
        {
            methods = test_methods(&script.with_file_name(base.trim_end_matches('"')))?;
        } else if let Some((name, _)) = line
            .strip_prefix("func ")
            .and_then(|rest| rest.split_once('('))
            && name.starts_with("test_")
            && !methods.iter().any(|known| known == name)
        {
            methods.push(name.to_owned());
        }
    }
    Ok(methods)
}

impl Job {
    fn name(&self) -> String {
        format!("{}{}", self.file, if self.jolt { "+jolt" } else { "" })
    }

    fn run(&self, godot: &Godot, template: &Path, verbose: bool) -> Result<Tally> {
        let name = self.name();
        if let Some(missing) = self.missing(godot) {
            println!("skip  {name}: needs {missing}");
            return Ok(Tally {
                skipped: self.methods.len(),
                ..Tally::default()
            });
        }
        let started = Instant::now();
        let folder = files::target("engine").join(&name);
        let project = self.copy_project(template, &folder)?;
        let home = folder.join("home");
        if self.editor {
            // With the help cache of an earlier start, the editor starts sooner and shows our help.
            let used = template.with_file_name("home");
            files::copy_all(&used, &files::list(&used)?, &home)?;
        }

        if self.editor && self.display {
            // On a display, the first scan draws a frame for each script, in software.
            addon::import(godot, &project, &folder)?;
            let mut command = godot.isolated(&project, &home);
            godot::run_cleanly(command.args([
                "--headless",
                "--script",
                "res://tools/empty_doc_cache.gd",
            ]))?;
        }

        let mut command = godot.isolated(&project, &home);
        command.env("WSRF_REPO", files::repo(""));
        command.env("WSRF_PACKAGE", package_path());
        command.envs(
            godot
                .export_templates()
                .map(|folder| ("WSRF_TEMPLATES", folder)),
        );
        let display = self.display.then(process::Display::start).transpose()?;
        match &display {
            Some(display) => command
                .env("DISPLAY", &display.name)
                .args([
                    "--display-driver",
                    "x11",
                    "--rendering-driver",
                    "opengl3",
                    "--audio-driver",
                    "Dummy",
                ])
                .args([
                    "--single-window",
                    "--resolution",
                    "1600x900",
                    "--position",
                    "0,0",
                ]),
            None => command.arg("--headless"),
        };
        command.args(if self.editor {
            &["--editor"][..]
        } else {
            &["--fixed-fps", "60"]
        });
        command
            .args(["--", "--test", &format!("res://{}.gd", self.file)])
            .args(&self.methods);
        let log_path = folder.join("output.log");
        let (status, log) = process::logged(&mut command, &log_path)?;

        let (mut tally, mut report) = self.read_log(&log);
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

    fn missing(&self, godot: &Godot) -> Option<&'static str> {
        if self.display
            && ["Xvfb", "xdotool"]
                .iter()
                .any(|tool| process::find(tool).is_none())
        {
            Some("Xvfb and xdotool")
        } else if self.templates && godot.export_templates().is_none() {
            Some("export templates")
        } else {
            None
        }
    }

    fn copy_project(&self, template: &Path, folder: &Path) -> Result<PathBuf> {
        let project = folder.join("project");
        files::remove(folder)?;
        let library = addon::library_path();
        let mut contents = files::list(template)?;
        contents.retain(|file| *file != library);
        files::copy_all(template, &contents, &project)?;
        files::link(&template.join(&library), &project.join(&library))?;

        // The editor ignores override.cfg, but in project.godot too the last value wins.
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
        files::write(&project.join("project.godot"), settings)?;
        Ok(project)
    }

    /// The runner judges what is logged between its `@@` marks. Outside them any trouble fails.
    fn read_log(&self, log: &str) -> (Tally, String) {
        let name = self.name();
        let (mut tally, mut report) = (Tally::default(), String::new());
        let (mut running, mut stray, mut lines) = (false, false, String::new());
        let mut unfinished = self.methods.clone();
        for line in log.lines() {
            match line
                .strip_prefix("@@ ")
                .and_then(|mark| mark.split_once(' '))
            {
                Some(("begin", _)) => running = true,
                Some((verdict, method)) => {
                    if verdict == "pass" && !lines.contains("panicked at") {
                        tally.passed += 1;
                    } else {
                        report += &format!("---- {name}::{method}\n{lines}");
                        tally.failed.push(format!("{name}::{method}"));
                    }
                    unfinished.retain(|other| other != method);
                    running = false;
                    lines.clear();
                }
                None if running => lines += &format!("{line}\n"),
                None if godot::is_trouble(line)
                    || (stray && line.starts_with(char::is_whitespace)) =>
                {
                    stray = true;
                    report += &format!("{line}\n");
                }
                None => {}
            }
        }
        if stray {
            tally
                .failed
                .push(format!("{name} (errors outside its tests)"));
        }
        if let Some(first) = unfinished.first() {
            report += &format!("---- {name}::{first} did not finish\n{lines}");
        }
        tally.failed.extend(
            unfinished
                .iter()
                .map(|method| format!("{name}::{method} (did not finish)")),
        );
        (tally, report)
    }
}
