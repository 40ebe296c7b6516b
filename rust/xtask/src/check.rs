//! `cargo xtask test` runs every check, and `cargo xtask lint` runs those that need no tests.

use anyhow::Result;

use crate::platforms::{Target, wine};
use crate::process::{self, cargo};
use crate::{demo, engine, fetch, files, godot, tidy};

const GDSCRIPT_FOLDERS: [&str; 3] = ["addons", "godot_project", "tests"];

pub fn everything(skips: engine::Skips) -> Result<()> {
    lint()?;
    process::say("Running the Rust tests");
    let libraries = ["--package", "wsrf-core", "--package", "godot-cell@0.5.5"];
    process::run(cargo(&["test", "--quiet"]).args(libraries))?;
    // With the extension, godot-rust gets its usual features and is not built again.
    let bindings = ["--package", "wsrf-engine", "--package", "wsrf"];
    process::run(cargo(&["test", "--quiet", "--lib"]).args(bindings))?;
    if !cfg!(windows) {
        wine::test_core(skips)?;
    }
    // xtask is tested alone. With other packages its dependencies get other features, and Windows
    // can't replace the running program with that new build.
    process::run(&mut cargo(&["test", "--quiet", "--package", "xtask"]))?;
    demo::autoplay()?;
    engine::run(&engine::Options::every_test(skips))
}

/// Runs every check before it fails, so that one run shows all there is to mend.
pub fn lint() -> Result<()> {
    process::say("Checking the format and the lints");
    let gdtoolkit = |tool: &str, options: &[&str]| {
        let mut command = fetch::gdtoolkit(tool)?;
        process::run(
            command
                .args(options)
                .args(GDSCRIPT_FOLDERS)
                .current_dir(files::repo("")),
        )
    };
    let clippy = [
        "clippy",
        "--workspace",
        "--all-targets",
        "--",
        "-D",
        "warnings",
    ];
    let outcomes = [
        process::run(&mut cargo(&["fmt", "--all", "--check"])),
        tidy::run(),
        gdtoolkit("gdformat", &["--check"]),
        gdtoolkit("gdlint", &[]),
        process::run(&mut cargo(&clippy)),
        check_web(),
        check_types(),
    ];
    outcomes.into_iter().collect()
}

/// The web has no threads, and pointers of 32 bits. Nothing is linked, so this needs no Emscripten.
fn check_web() -> Result<()> {
    process::say("Checking that the extension compiles for the web");
    process::run(&mut Target::Web.cargo(&["check", "--package", "wsrf"])?)
}

/// Has Godot compile the addon and the demo, with untyped declarations as errors.
fn check_types() -> Result<()> {
    let (godot, project) = demo::stage()?;
    process::say("Checking GDScript's types");
    files::write(
        &project.join("override.cfg"),
        "[debug]\ngdscript/warnings/untyped_declaration=2\ngdscript/warnings/exclude_addons=false\n\
         gdscript/warnings/directory_rules={}\n",
    )?;
    let mut scripts = files::list(&project)?;
    scripts.retain(|file| file.ends_with(".gd"));
    let mut command = godot.isolated(&project, &files::target("stage/demo/home"));
    command
        .args(["--headless", "--script"])
        .arg(files::repo("tests/tools/compile.gd"));
    godot::run_cleanly(command.arg("--").args(scripts))
}
