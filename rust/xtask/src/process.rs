//! Runs other programs.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use crate::files;

/// A program that prints nothing for this long is taken to hang.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(300);

pub fn say(step: &str) {
    eprintln!("==> {step}");
}

pub fn cargo(arguments: &[&str]) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments).current_dir(files::repo(""));
    // `cargo run` sets these variables for xtask itself. If they were passed on, the build scripts
    // that watch them would run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            command.env_remove(name);
        }
    }
    command
}

/// Runs a program that writes to the terminal, and returns an error if the program fails.
pub fn run(command: &mut Command) -> Result<()> {
    let status = start(command)?.wait()?;
    ensure!(
        status.success(),
        "{} failed ({status})",
        command.get_program().display()
    );
    Ok(())
}

/// Runs a program, and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let output = start(command.stdout(Stdio::piped()))?.wait_with_output()?;
    ensure!(
        output.status.success(),
        "{} failed ({})",
        command.get_program().display(),
        output.status
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Runs a program with both of its outputs in the file `log`, and kills it if it hangs.
pub fn logged(command: &mut Command, log: &Path) -> Result<(ExitStatus, String)> {
    watched(command, log, |_| SILENCE_LIMIT)
}

/// Works like [`logged`], but gives new output to `watch`, which returns how long the program may
/// then stay silent.
pub fn watched(
    command: &mut Command,
    log: &Path,
    mut watch: impl FnMut(&str) -> Duration,
) -> Result<(ExitStatus, String)> {
    files::write(log, "")?;
    let file = File::options().append(true).open(log)?;
    let mut child = start(
        command
            .stdin(Stdio::null())
            .stdout(file.try_clone()?)
            .stderr(file),
    )?;
    let (mut reader, mut deadline) = (File::open(log)?, Instant::now() + SILENCE_LIMIT);
    loop {
        let status = child.try_wait()?;
        let mut news = Vec::new();
        if reader.read_to_end(&mut news)? > 0 {
            deadline = Instant::now() + watch(&String::from_utf8_lossy(&news));
        }
        match status {
            Some(status) => return Ok((status, files::read(log)?)),
            None if Instant::now() > deadline => child.kill()?,
            None => thread::sleep(Duration::from_millis(20)),
        }
    }
}

/// Starts a program that goes on running, and returns it with the line that it prints once it is ready.
pub fn server(command: &mut Command) -> Result<(Child, String)> {
    let mut server = start(command.stdout(Stdio::piped()))?;
    let mut line = String::new();
    let output = server.stdout.take().context("a server has no output")?;
    BufReader::new(output).read_line(&mut line)?;
    let program = command.get_program().display();
    ensure!(!line.is_empty(), "{program} did not start");
    Ok((server, line.trim().to_owned()))
}

fn start(command: &mut Command) -> Result<Child> {
    command
        .spawn()
        .with_context(|| format!("could not start {}", command.get_program().display()))
}

/// This virtual X display lasts as long as this value.
pub struct Display {
    server: Child,
    pub name: String,
}

impl Display {
    pub fn start() -> Result<Self> {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-noreset", "-screen", "0", "1600x900x24"]);
        let (server, number) = server(command.stderr(Stdio::null()))?;
        Ok(Self {
            server,
            name: format!(":{number}"),
        })
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // The server may have ended already.
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
