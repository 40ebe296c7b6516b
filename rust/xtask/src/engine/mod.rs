//! Runs the tests under `tests/`: one Godot process and one copy of the project for each file.

mod browser;
mod export;
mod find;
mod job;
mod log;
mod need;
mod other_extension;
mod platform;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, anyhow, ensure};

use crate::addon::{self, Profile};
use crate::godot::Godot;
use crate::{files, package, process};
use export::Export;
use job::{Job, Place};
use log::Tally;
use need::Need;
use platform::Platform;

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
    /// Run the tests from an export to this platform, with the optimized library
    #[arg(long, value_name = "PLATFORM")]
    on: Option<Platform>,
    #[command(flatten)]
    skips: Skips,
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Skips {
    /// Pass even if tests are skipped, for lack of a display, export templates or Wine
    #[arg(long)]
    pub allow_skips: bool,
}

impl Options {
    pub fn every_test(skips: Skips) -> Self {
        Self {
            skips,
            ..Self::default()
        }
    }
}

pub fn run(options: &Options) -> Result<()> {
    let mut jobs = find::jobs(&options.filters)?;
    let folder = options.on.map_or("", Platform::folder);
    jobs.retain(|job| job.file.starts_with(folder));
    jobs.retain(|job| !job.needs(Need::Browser) || options.on == Some(Platform::Web));
    ensure!(!jobs.is_empty(), "no test matches {:?}", options.filters);
    let not_applicable = options.on.map(|platform| set_aside(&mut jobs, platform));
    let godot = Godot::find()?;
    let library = addon::build(Profile::Debug)?;
    let template = addon::stage(&godot, &library, &files::repo("tests"), "tests")?;

    if jobs.iter().any(|job| job.needs(Need::Package)) {
        package::write_for_tests(&library, &package_path())?;
    }

    if options.on.is_none() && jobs.iter().any(Job::loads_other_extension) {
        other_extension::build()?;
    }

    let place = match options.on {
        Some(platform) => Place::Export(Export::new(&godot, &template, platform)?),
        None => Place::Project(&godot, &template),
    };
    let total = run_all(&jobs, &place, options)?;
    for (reason, names) in not_applicable.iter().flatten() {
        println!("{} not applicable, since {reason}:", names.count);
        println!("  {}", names.list.join("\n  "));
    }
    conclude(&total, options.skips);
    Ok(())
}

/// The tests that don't apply for one reason. A file is listed in place of all its tests.
#[derive(Default)]
struct Names {
    count: usize,
    list: Vec<String>,
}

/// Takes out the tests that need what the platform lacks, and returns them by reason.
fn set_aside(jobs: &mut Vec<Job>, platform: Platform) -> BTreeMap<&'static str, Names> {
    let mut found = BTreeMap::<_, Names>::new();
    let mut is_met = |needs: &[Need], name: String, count| {
        let reason = needs.iter().find_map(|need| platform.lacks(*need));
        if let Some(reason) = reason {
            let names = found.entry(reason).or_default();
            names.count += count;
            names.list.push(name);
        }
        reason.is_none()
    };
    jobs.retain_mut(|job| {
        let (name, count) = (job.name(), job.tests.len());
        if !is_met(&job.needs, format!("{name} ({count})"), count) {
            return false;
        }
        job.tests
            .retain(|test| is_met(&test.needs, format!("{name}::{}", test.method), 1));
        !job.tests.is_empty()
    });
    found
}

fn run_all(jobs: &[Job], place: &Place, options: &Options) -> Result<Tally> {
    process::say("Running the engine tests");
    let next = AtomicUsize::new(0);
    let work = || -> Result<Vec<Tally>> {
        std::iter::from_fn(|| jobs.get(next.fetch_add(1, Ordering::Relaxed)))
            .map(|job| job.run(place, options.verbose))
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
    Ok(total)
}

/// Prints the summary, and ends the process if the run has failed.
fn conclude(total: &Tally, skips: Skips) {
    for name in &total.failed {
        println!("failed: {name}");
    }
    let has_forbidden_skips = total.skipped > 0 && !skips.allow_skips;
    if has_forbidden_skips {
        println!(
            "{} skipped, which fails without --allow-skips",
            total.skipped
        );
    } else if total.skipped > 0 {
        println!("{} skipped", total.skipped);
    }
    println!("{} passed, {} failed", total.passed, total.failed.len());
    if has_forbidden_skips || !total.failed.is_empty() {
        // Returning an error would print it, and the summary should be the last line.
        std::process::exit(1);
    }
}

fn package_path() -> PathBuf {
    files::target("stage/package.zip")
}
