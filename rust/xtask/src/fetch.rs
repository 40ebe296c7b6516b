//! Downloads the tools that are missing, into the user's cache.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha512};

use crate::{files, process};

const GODOT_RELEASE: &str = "4.6.3-stable";
const GDTOOLKIT_VERSION: &str = "4.5.0";

pub fn godot() -> Result<PathBuf> {
    if Path::new("/etc/debian_version").exists() {
        match debian() {
            Ok(()) => return Ok(debian_path()),
            Err(error) => process::say(&format!("Debian's packages gave no Godot: {error:#}")),
        }
    }
    official()?;
    Ok(official_path())
}

pub fn debian_path() -> PathBuf {
    files::cache("godot-debian/godot")
}

pub fn official_path() -> PathBuf {
    files::cache(&format!("godot-{GODOT_RELEASE}")).join(official_names().1)
}

fn debian() -> Result<()> {
    let folder = files::cache("godot-debian");
    process::say(&format!(
        "Fetching Godot from Debian's packages into {}",
        folder.display()
    ));
    let script = files::repo("rust/xtask/scripts/debian-godot.sh");
    process::run(Command::new("bash").arg(script).arg(folder))
}

/// Returns the names of this platform's archive, and of the program inside it.
fn official_names() -> (String, String) {
    let name = |platform: &str| format!("Godot_v{GODOT_RELEASE}_{platform}");
    match (OS, ARCH) {
        ("windows", _) => (name("win64.exe.zip"), name("win64.exe")),
        ("macos", _) => (
            name("macos.universal.zip"),
            "Godot.app/Contents/MacOS/Godot".into(),
        ),
        (_, "aarch64") => (name("linux.arm64.zip"), name("linux.arm64")),
        _ => (name("linux.x86_64.zip"), name("linux.x86_64")),
    }
}

fn official() -> Result<()> {
    let folder = files::cache(&format!("godot-{GODOT_RELEASE}"));
    process::say(&format!(
        "Fetching Godot {GODOT_RELEASE} into {}",
        folder.display()
    ));
    let download = |name: &str| {
        let url = format!(
            "https://github.com/godotengine/godot/releases/download/{GODOT_RELEASE}/{name}"
        );
        let mut curl = Command::new("curl");
        curl.args(["--fail", "--location", "--create-dirs", &url, "--output"]);
        process::run(curl.arg(folder.join(name))).map(|()| folder.join(name))
    };
    let sums = files::read(&download("SHA512-SUMS.txt")?)?;
    unpack_checked(&download(&official_names().0)?, &sums, &folder)
}

fn unpack_checked(archive: &Path, sums: &str, folder: &Path) -> Result<()> {
    let sum = format!("{:x}", Sha512::digest(fs::read(archive)?));
    ensure!(
        sums.lines().any(|line| line.starts_with(&sum)),
        "{} does not have its published checksum",
        archive.display()
    );
    zip::ZipArchive::new(File::open(archive)?)?.extract(folder)?;
    files::remove(archive)
}

/// Returns a command for `gdformat` or `gdlint`. The version is fixed, since formats differ.
pub fn gdtoolkit(tool: &str) -> Result<Command> {
    let fits = |program: &PathBuf| {
        process::output(Command::new(program).arg("--version"))
            .is_ok_and(|text| text.ends_with(GDTOOLKIT_VERSION))
    };
    if let Some(program) = which::which(tool).ok().filter(fits) {
        return Ok(Command::new(program));
    }
    let package = format!("gdtoolkit=={GDTOOLKIT_VERSION}");
    let programs = python_programs(&format!("gdtoolkit-{GDTOOLKIT_VERSION}"), &[&package], tool)?;
    Ok(Command::new(programs.join(tool)))
}

/// Returns the folder of programs of the Python environment `name`. The packages are installed
/// into it unless it has `program` already.
pub fn python_programs(name: &str, packages: &[&str], program: &str) -> Result<PathBuf> {
    let environment = files::cache(name);
    let programs = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    if programs.join(format!("{program}{EXE_SUFFIX}")).exists() {
        return Ok(programs);
    }
    process::say(&format!("Installing {name} into {}", environment.display()));
    let python = ["python3", "python"]
        .into_iter()
        .find_map(|name| which::which(name).ok());
    let python = python.with_context(|| format!("{program} needs Python 3"))?;
    process::run(Command::new(python).args(["-m", "venv"]).arg(&environment))
        .context("making a Python environment (Debian needs the package python3-venv)")?;
    let mut pip = Command::new(programs.join("pip"));
    process::run(pip.args(["install", "--quiet"]).args(packages))?;
    Ok(programs)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn an_archive_is_unpacked_only_with_its_checksum() -> Result<()> {
        let folder = files::target("xtask-tests/unpack");
        files::remove(&folder)?;
        let archive = folder.join("godot.zip");
        files::write(&archive, "")?;
        let mut writer = zip::ZipWriter::new(File::create(&archive)?);
        writer.start_file("godot", zip::write::SimpleFileOptions::default())?;
        writer.write_all(b"program")?;
        writer.finish()?;

        assert!(unpack_checked(&archive, "00  godot.zip", &folder).is_err());
        assert!(!folder.join("godot").exists());
        let sums = format!("{:x}  godot.zip", Sha512::digest(fs::read(&archive)?));
        unpack_checked(&archive, &sums, &folder)?;
        assert_eq!(files::read(&folder.join("godot"))?, "program");
        Ok(())
    }
}
