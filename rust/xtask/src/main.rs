//! The project's commands. Run `cargo xtask --help`.

mod addon;
mod bench;
mod check;
mod demo;
mod engine;
mod fetch;
mod files;
mod godot;
mod install;
mod notices;
mod official;
mod package;
mod platforms;
mod process;
mod tidy;
mod version;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build and open the demo; with no display it plays itself
    Demo(demo::Options),
    /// Check format, lints and types, and run every test
    Test(engine::Skips),
    /// Check format, lints and types only
    Lint,
    /// Check the layers, and the rules of style that clippy lacks
    Tidy,
    /// Run the tests that need the engine
    Engine(engine::Options),
    /// Write dist/wsrf-<version>.zip
    Package(package::Options),
    /// Build the optimized libraries of single platforms
    Library(platforms::Options),
    /// Check that Cargo.toml, plugin.cfg and a tag have the same version, and print it
    Version(version::Options),
    /// Build the addon and put it into a Godot project
    Install(install::Options),
    /// Measure resets, saves and loads against other ways to do them
    Bench(bench::Options),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Demo(options) => demo::run(&options),
        Task::Test(skips) => check::everything(skips),
        Task::Lint => check::lint(),
        Task::Tidy => tidy::run(),
        Task::Engine(options) => engine::run(&options),
        Task::Package(options) => package::run(&options),
        Task::Library(options) => platforms::write_libraries(&options),
        Task::Version(options) => version::run(&options),
        Task::Install(options) => install::run(&options),
        Task::Bench(options) => bench::run(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
