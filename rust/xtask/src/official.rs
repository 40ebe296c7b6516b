//! Downloads an official release of Godot, and its export templates, into the user's cache.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use zip::ZipArchive;

use crate::{files, process};

const DOWNLOADS: &str = "https://github.com/godotengine/godot-builds/releases/download";

/// A release is known by its tag, such as `4.6.3-stable`.
pub struct Release(String);

impl Default for Release {
    fn default() -> Self {
        Self("4.6.3-stable".to_owned())
    }
}

impl Release {
    /// Takes a version such as `4.5`, `4.6.3` or `4.8-beta1`.
    pub fn new(version: &str) -> Result<Self> {
        let (number, stage) = version.split_once('-').unwrap_or((version, "stable"));
        let parts: Result<Vec<u32>, _> = number.split('.').map(str::parse).collect();
        let is_stage = !stage.is_empty() && stage.chars().all(|c| c.is_ascii_alphanumeric());
        match parts.as_deref() {
            // Godot leaves a patch number of zero out of its names.
            Ok([4, minor @ (5..)] | [4, minor @ (5..), 0]) if is_stage => {
                Ok(Self(format!("4.{minor}-{stage}")))
            }
            Ok([4, (5..), _]) if is_stage => Ok(Self(format!("{number}-{stage}"))),
            _ => bail!("\"{version}\" is no version of Godot 4.5 or later, such as 4.6.3"),
        }
    }

    /// Returns where the editor is once it has been fetched.
    pub fn editor_path(&self) -> PathBuf {
        self.folder().join(self.editor_names(OS, ARCH).1)
    }

    /// Returns the editor, and fetches it if it is missing.
    pub fn editor(&self) -> Result<PathBuf> {
        if !self.editor_path().exists() {
            let archive = self.download(&self.editor_names(OS, ARCH).0)?;
            ZipArchive::new(File::open(&archive)?)?.extract(self.folder())?;
            files::remove(&archive)?;
        }
        Ok(self.editor_path())
    }

    /// Returns the folder of this processor's Linux templates, and fetches them if they are missing.
    pub fn templates(&self) -> Result<PathBuf> {
        let folder = self.folder().join("templates");
        if !folder.exists() {
            let archive = self.download(&self.file_name("export_templates.tpz"))?;
            unpack_templates(&archive, architecture(ARCH), &folder)?;
            files::remove(&archive)?;
        }
        Ok(folder)
    }

    fn folder(&self) -> PathBuf {
        files::cache(&format!("godot-{}", self.0))
    }

    fn file_name(&self, ending: &str) -> String {
        format!("Godot_v{}_{ending}", self.0)
    }

    /// Returns the names of a platform's archive, and of the program inside it.
    fn editor_names(&self, system: &str, processor: &str) -> (String, String) {
        let name = self.file_name(&match system {
            "windows" => "win64.exe".to_owned(),
            "macos" => "macos.universal".to_owned(),
            _ => format!("linux.{}", architecture(processor)),
        });
        let archive = format!("{name}.zip");
        match system {
            "macos" => (archive, "Godot.app/Contents/MacOS/Godot".to_owned()),
            _ => (archive, name),
        }
    }

    /// Downloads one of the release's files, and checks it against the published checksum.
    fn download(&self, name: &str) -> Result<PathBuf> {
        let folder = self.folder();
        process::say(&format!("Fetching {name} into {}", folder.display()));
        let get = |name: &str| {
            let mut curl = Command::new("curl");
            curl.args(["--fail", "--location", "--retry", "3", "--create-dirs"]);
            curl.arg(format!("{DOWNLOADS}/{}/{name}", self.0));
            process::run(curl.arg("--output").arg(folder.join(name))).map(|()| folder.join(name))
        };
        let sums = files::read(&get("SHA512-SUMS.txt")?)?;
        let file = get(name)?;
        check_sum(&file, &sums)?;
        Ok(file)
    }
}

/// Returns Godot's name for a processor.
fn architecture(processor: &str) -> &str {
    match processor {
        "aarch64" => "arm64",
        other => other,
    }
}

fn check_sum(file: &Path, sums: &str) -> Result<()> {
    // The templates are more than a gigabyte, so the file is read in pieces.
    let (mut reader, mut hash) = (BufReader::new(File::open(file)?), Sha512::new());
    while let piece @ [_, ..] = reader.fill_buf()? {
        hash.update(piece);
        let length = piece.len();
        reader.consume(length);
    }
    let sum = format!("{:x}", hash.finalize());
    ensure!(
        sums.lines().any(|line| line.starts_with(&sum)),
        "{} does not have its published checksum",
        file.display()
    );
    Ok(())
}

/// Gives the two Linux templates the names that Debian gives them, which the tests expect. The
/// folder appears only once it has both.
fn unpack_templates(archive: &Path, architecture: &str, folder: &Path) -> Result<()> {
    let mut archive = ZipArchive::new(File::open(archive)?)?;
    let unfinished = folder.with_extension("new");
    fs::create_dir_all(&unfinished)?;
    for kind in ["debug", "release"] {
        let name = format!("templates/linux_{kind}.{architecture}");
        let mut template = archive
            .by_name(&name)
            .with_context(|| format!("the export templates have no {name}"))?;
        let mut file = File::create(unfinished.join(format!("godot-template-{kind}")))?;
        std::io::copy(&mut template, &mut file)?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(fs::rename(unfinished, folder)?)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_version_gives_the_names_of_its_files() -> Result<()> {
        for (version, system, processor, archive) in [
            ("4.5", "linux", "x86_64", "4.5-stable_linux.x86_64"),
            ("4.7.0", "linux", "aarch64", "4.7-stable_linux.arm64"),
            ("4.6.3", "windows", "x86_64", "4.6.3-stable_win64.exe"),
            ("4.8-rc1", "macos", "aarch64", "4.8-rc1_macos.universal"),
        ] {
            let names = Release::new(version)?.editor_names(system, processor);
            assert_eq!(names.0, format!("Godot_v{archive}.zip"));
        }
        for version in ["", "4", "4.4.1", "3.6", "latest", "4.5-", "4.5-../x"] {
            assert!(Release::new(version).is_err(), "{version}");
        }
        Ok(())
    }

    #[test]
    fn a_download_needs_its_checksum() -> Result<()> {
        let (file, bytes) = (files::target("xtask-tests/download"), [7; 20_000]);
        files::write(&file, bytes)?;
        assert!(check_sum(&file, "00  download").is_err());
        check_sum(
            &file,
            &format!("00  other\n{:x}  download", Sha512::digest(bytes)),
        )
    }

    #[test]
    fn only_this_processors_templates_are_unpacked_and_only_both() -> Result<()> {
        let top = files::target("xtask-tests/templates");
        files::remove(&top)?;
        let (archive, folder) = (top.join("all.tpz"), top.join("templates"));
        files::write(&archive, "")?;
        let mut writer = zip::ZipWriter::new(File::create(&archive)?);
        for name in ["debug.x86_64", "release.x86_64", "debug.arm64"] {
            let options = zip::write::SimpleFileOptions::default();
            writer.start_file(format!("templates/linux_{name}"), options)?;
            writer.write_all(name.as_bytes())?;
        }
        writer.finish()?;

        assert!(unpack_templates(&archive, "arm64", &folder).is_err() && !folder.exists());
        unpack_templates(&archive, "x86_64", &folder)?;
        for kind in ["debug", "release"] {
            let template = folder.join(format!("godot-template-{kind}"));
            assert_eq!(files::read(&template)?, format!("{kind}.x86_64"));
        }
        Ok(())
    }
}
