//! `cargo xtask demo` runs a copy of the demo.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

use crate::addon::{self, Profile};
use crate::godot::{self, Godot};
use crate::{files, process};

#[derive(clap::Args)]
pub struct Options {
    /// Let the demo play itself, with no window, and check each step
    #[arg(long)]
    autoplay: bool,
}

pub fn run(options: &Options) -> Result<()> {
    if options.autoplay || !has_display() {
        return autoplay();
    }
    let (godot, project) = stage()?;
    process::say("Opening the demo");
    process::run(&mut godot.command(&project))
}

/// Lets the demo play itself. It gets its own `user://`, so that a person's save is left alone.
pub fn autoplay() -> Result<()> {
    let (godot, project) = stage()?;
    process::say("The demo plays itself");
    let home = files::target("stage/demo/autoplay");
    files::remove(&home)?;
    for part in ["play", "continue"] {
        let mut command = godot.isolated(&project, &home);
        command.args(["--headless", "--fixed-fps", "60", "--", "--autoplay", part]);
        godot::run_cleanly(&mut command)?;
    }
    Ok(())
}

pub fn stage() -> Result<(Godot, PathBuf)> {
    let godot = Godot::find()?;
    let library = addon::build(Profile::Debug)?;
    let project = addon::stage(&godot, &library, &files::repo("godot_project"), "demo")?;
    Ok((godot, project))
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
