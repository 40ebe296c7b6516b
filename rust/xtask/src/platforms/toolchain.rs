//! Finds or fetches the standard libraries and linkers that other platforms need.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::{fetch, files, process};

/// Godot 4.5 to 4.7 build their web templates with Emscripten 4.0.
const EMSCRIPTEN: &str = "4.0.9";
const ZIG: [&str; 2] = ["ziglang==0.15.2", "cargo-zigbuild==0.24.1"];
const STD_SOURCES: &str = "lib/rustlib/src/rust/library";

pub fn require(program: &str, debian_package: &str) -> Result<()> {
    ensure!(
        which::which(program).is_ok(),
        "{program} is missing. Install it with: apt-get install {debian_package}"
    );
    Ok(())
}

/// Tells whether Rust has a ready standard library for `triple`, after asking rustup for it.
pub fn get_std(triple: &str) -> bool {
    rustc(&["--print", "target-libdir", "--target", triple])
        .is_ok_and(|folder| Path::new(&folder).exists())
        || rustup(&["target", "add", triple])
}

/// Has Cargo compile these crates of the standard library itself, which is an unstable feature.
pub fn build_std(cargo: &mut Command, crates: &str) -> Result<()> {
    cargo.arg(format!("-Zbuild-std={crates}"));
    cargo.env("RUSTC_BOOTSTRAP", "1");
    cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", std_sources()?);
    Ok(())
}

/// Returns a private copy of the standard library's sources, because one line has to change.
fn std_sources() -> Result<PathBuf> {
    let version = rustc(&["--version"])?;
    let version = version.split(' ').nth(1).context("rustc has no version")?;
    let folder = files::cache(&format!("rust-src-{version}"));
    let sources = folder.join(STD_SOURCES);
    let unwind = sources.join("panic_unwind/src/lib.rs");
    if !unwind.exists() {
        let installed = PathBuf::from(rustc(&["--print", "sysroot"])?).join(STD_SOURCES);
        if installed.exists() || rustup(&["component", "add", "rust-src"]) {
            files::copy_all(&installed, &files::list(&installed)?, &sources)?;
        } else {
            conda(&folder, &["--no-deps", &format!("rust-src={version}")])?;
        }
    }
    // Rust 1.95.0 has a slip here that stops a build for the web without exceptions.
    let (text, slip) = (files::read(&unwind)?, "wasm_eh)), lang_items)]");
    if text.contains(slip) {
        files::write(
            &unwind,
            text.replace(slip, "wasm_eh)), feature(lang_items))]"),
        )?;
    }
    Ok(sources)
}

/// Lets a command find `cargo zigbuild`. Zig links for an old glibc, and for macOS with no SDK.
pub fn add_zig(command: &mut Command) -> Result<()> {
    let programs = fetch::python_programs("zig-0.15.2", &ZIG, "cargo-zigbuild")?;
    add_to_path(command, programs)
}

/// Lets a command find `emcc`.
pub fn add_emscripten(command: &mut Command) -> Result<()> {
    if which::which("emcc").is_ok() {
        return Ok(());
    }
    let folder = files::cache(&format!("emscripten-{EMSCRIPTEN}"));
    if !folder.join("bin/emcc").exists() {
        conda(
            &folder,
            &[&format!("emscripten={EMSCRIPTEN}"), "python=3.12"],
        )?;
    }
    add_to_path(command, folder.join("bin"))
}

fn add_to_path(command: &mut Command, folder: PathBuf) -> Result<()> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = std::iter::once(folder).chain(env::split_paths(&path));
    command.env("PATH", env::join_paths(folders)?);
    Ok(())
}

fn conda(folder: &Path, packages: &[&str]) -> Result<()> {
    let wanted = packages.join(" ");
    ensure!(
        which::which("micromamba").is_ok(),
        "micromamba is missing, which would fetch {wanted}. Install it from https://mamba.readthedocs.io"
    );
    process::say(&format!("Fetching {wanted} into {}", folder.display()));
    let mut command = Command::new("micromamba");
    command.args(["create", "--yes", "--quiet", "--channel", "conda-forge"]);
    process::run(command.arg("--prefix").arg(folder).args(packages))
}

fn rustc(arguments: &[&str]) -> Result<String> {
    process::output(Command::new("rustc").args(arguments))
}

/// Tells whether rustup did it. It may be missing, or have no server, and then there is another way.
fn rustup(arguments: &[&str]) -> bool {
    process::run(Command::new("rustup").args(arguments).stderr(Stdio::null())).is_ok()
}
