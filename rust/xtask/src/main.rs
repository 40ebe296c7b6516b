//! The project's commands. Run `cargo xtask --help`.

mod addon;
mod engine;
mod files;
mod godot;
mod process;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the tests that need the engine
    Engine(engine::Options),
}

fn main() -> std::process::ExitCode {
    let outcome = match Task::parse() {
        Task::Engine(options) => engine::run(&options),
    };
    match outcome {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            std::process::ExitCode::FAILURE
        }
    }
}
