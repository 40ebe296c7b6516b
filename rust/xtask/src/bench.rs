//! `cargo xtask bench` runs each file of `tests/bench/cases/` in a process of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::addon::{self, Profile};
use crate::godot::{self, Godot};
use crate::process::Display;
use crate::{files, process};

const ON_SCREEN: &str = "--rendering-driver opengl3 --audio-driver Dummy --resolution 1280x720";

/// Godot's program may be a script that starts it, so children are traced. Counting begins only at
/// the case's start, because callgrind would take many minutes over the engine's start.
const CALLGRIND: &str = "--quiet --tool=callgrind --trace-children=yes --trace-children-skip=*/vgdb \
                         --instr-atstart=no --separate-threads=yes \
                         --dump-before=setenv --zero-before=unsetenv";

#[derive(clap::Args)]
pub struct Options {
    /// Run only the cases whose name contains one of these. The cases are the files of
    /// tests/bench/cases
    filters: Vec<String>,
    /// 1,000 actors only
    #[arg(long)]
    quick: bool,
    /// How many actors, in place of 1000,10000
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u32).range(500..))]
    sizes: Vec<u32>,
    /// Of how many rounds the median is taken
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Use an unoptimized library, to try the benchmark itself
    #[arg(long)]
    debug: bool,
    /// Count millions of instructions (Mi) in place of milliseconds. That hardly varies between
    /// runs, but needs Valgrind and is slow, so choose some cases and --quick --rounds 1
    #[arg(long)]
    instructions: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let mut cases = files::list(&files::repo("tests/bench/cases"))?;
    cases.retain(|case| {
        options.filters.is_empty() || options.filters.iter().any(|filter| case.contains(filter))
    });
    ensure!(!cases.is_empty(), "no case matches {:?}", options.filters);
    let rounds = options.rounds;
    let sizes = match &options.sizes[..] {
        [] if options.quick => &[1000],
        [] => &[1000, 10_000][..],
        chosen => chosen,
    };

    let godot = Godot::find()?;
    let library = addon::build(if options.debug {
        Profile::Debug
    } else {
        Profile::Release
    })?;
    let project = addon::stage(&godot, &library, &files::repo("tests"), "bench")?;
    let has_demo = cases.iter().any(|case| case == "demo.gd");
    let demo = has_demo.then(|| stage_demo(&godot, &library)).transpose()?;
    let home = files::target("stage/bench/home");
    process::say(&format!(
        "Measuring; each figure is the median of {rounds} rounds"
    ));
    println!(
        "| {:58} | {:>12} | {:>12} | {:>7} | {:12} | {:6} |",
        "Measure", "WSRF", "Against", "Ratio", "Target", ""
    );
    println!(
        "|{}|",
        [60, 14, 14, 9, 14, 8]
            .map(|width| "-".repeat(width))
            .join("|")
    );
    for case in cases.iter().filter_map(|file| file.strip_suffix(".gd")) {
        files::remove(&home)?;
        let project = demo.as_ref().filter(|_| case == "demo").unwrap_or(&project);
        let mut command = godot.isolated(project, &home);
        if options.instructions {
            command = under_callgrind(&command, &home.join("counts"))?;
        }
        // A screenshot needs a display. On Linux a virtual one serves, so that a server can run it.
        let is_on_screen = case == "autosave";
        let is_virtual = is_on_screen && cfg!(target_os = "linux");
        let display = is_virtual.then(Display::start).transpose()?;
        if let Some(display) = &display {
            command.env("DISPLAY", &display.name);
        }
        command.args(
            if is_on_screen {
                ON_SCREEN
            } else {
                "--headless"
            }
            .split(' '),
        );
        command.args([
            "--fixed-fps",
            "60",
            "--script",
            "res://bench/main.gd",
            "--",
            case,
        ]);
        command
            .arg(rounds.to_string())
            .args(sizes.iter().map(u32::to_string));
        godot::run_cleanly(&mut command)?;
    }
    Ok(())
}

fn stage_demo(godot: &Godot, library: &Path) -> Result<PathBuf> {
    let demo = addon::stage(godot, library, &files::repo("godot_project"), "bench-demo")?;
    let bench = files::repo("tests/bench");
    files::copy_all(&bench, &files::list(&bench)?, &demo.join("bench"))?;
    Ok(demo)
}

/// Has callgrind write the main thread's counts into a folder, whenever `tests/bench/clock.gd` asks.
fn under_callgrind(godot: &Command, counts: &Path) -> Result<Command> {
    let valgrind = which::which("valgrind").context("--instructions needs Valgrind")?;
    std::fs::create_dir_all(counts)?;
    let mut command = Command::new(valgrind);
    command
        .args(CALLGRIND.split_whitespace())
        .arg(format!("--callgrind-out-file={}/%p", counts.display()))
        .arg(godot.get_program())
        .args(godot.get_args())
        .envs(godot.get_envs().filter_map(|(name, it)| Some((name, it?))))
        .env("WSRF_COUNTS", counts);
    Ok(command)
}
