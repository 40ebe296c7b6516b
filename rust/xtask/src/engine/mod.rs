//! Runs the tests under `tests/`: one Godot process and one copy of the project for each file.

mod find;
mod job;
mod log;
mod other_extension;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, anyhow, ensure};

use crate::addon::{self, Profile};
use crate::godot::Godot;
use crate::{files, package, process};
use log::Tally;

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
    #[command(flatten)]
    skips: Skips,
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Skips {
    /// Pass even if test files are skipped, for lack of a display or of export templates
    #[arg(long)]
    allow_skips: bool,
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
    let jobs = find::jobs(&options.filters)?;
    ensure!(!jobs.is_empty(), "no test matches {:?}", options.filters);
    let godot = Godot::find()?;
    let library = addon::build(Profile::Debug)?;
    let template = addon::stage(&godot, &library, &files::repo("tests"), "tests")?;

    if jobs.iter().any(|job| job.package) {
        package::write_for_tests(&library, &package_path())?;
    }

    if jobs.iter().any(|job| job.other_extension) {
        other_extension::build()?;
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
    let has_forbidden_skips = total.skipped > 0 && !options.skips.allow_skips;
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
    Ok(())
}

fn package_path() -> PathBuf {
    files::target("stage/package.zip")
}
