//! `cargo xtask package` writes the zip that users download.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sha2::{Digest, Sha512};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::addon::{self, Profile};
use crate::{files, notices, process};

#[derive(clap::Args)]
pub struct Options {
    /// Take the libraries from this folder, named as in wsrf.gdextension, and build none
    #[arg(long, value_name = "FOLDER")]
    libraries: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let root = empty_root()?;
    match &options.libraries {
        Some(folder) => {
            let manifest = files::read(&files::repo("addons/wsrf/wsrf.gdextension"))?;
            let libraries = files::list(folder)?;
            ensure!(
                !libraries.is_empty(),
                "{} holds no library",
                folder.display()
            );
            for library in &libraries {
                let is_listed = manifest.contains(&format!("\"bin/{library}\""));
                ensure!(
                    is_listed,
                    "wsrf.gdextension lists no library named {library}"
                );
            }
            files::copy_all(folder, &libraries, &root.join("addons/wsrf/bin"))?;
        }
        None => files::link(
            &addon::build(Profile::Release)?,
            &root.join(addon::library_path()),
        )?,
    }
    let archive = files::repo(&format!("dist/wsrf-{}.zip", env!("CARGO_PKG_VERSION")));
    process::say("Packing");
    write(&root, &archive, CompressionMethod::Deflated)?;
    println!("Wrote {}", archive.display());
    Ok(())
}

/// Writes the package with the given library, and with no compression, to save time.
pub fn write_for_tests(library: &Path, archive: &Path) -> Result<()> {
    let root = empty_root()?;
    files::link(library, &root.join(addon::library_path()))?;
    write(&root, archive, CompressionMethod::Stored)
}

/// Puts all that users get, except the library, into a project.
pub fn lay_out(project: &Path) -> Result<()> {
    addon::copy_sources(project)?;
    for file in files::sources(&files::repo("addons/wsrf"))? {
        if file.ends_with(".gd") {
            let path = project.join(format!("addons/wsrf/{file}.uid"));
            files::write(&path, uid_of(&file) + "\n")?;
        }
    }
    files::copy(
        &files::repo("LICENSE"),
        &project.join("addons/wsrf/LICENSE"),
    )?;
    files::write(
        &project.join("addons/wsrf/THIRD-PARTY.txt"),
        notices::text()?,
    )
}

/// A script's UID is the same in every version and every project, so that a game's scenes still
/// find the script after an update. A UID that Godot makes would depend on the script's text.
fn uid_of(script: &str) -> String {
    const DIGITS: &[u8] = b"abcdefghijklmnopqrstuvwxy012345678";
    let hash = Sha512::digest(format!("wsrf/{script}"));
    let digit = |byte: &u8| char::from(DIGITS[usize::from(*byte) % DIGITS.len()]);
    // `b` and twelve more digits always fit in 63 bits.
    format!("uid://b{}", String::from_iter(hash[..12].iter().map(digit)))
}

fn empty_root() -> Result<PathBuf> {
    let root = files::target("stage/package");
    files::remove(&root)?;
    Ok(root)
}

fn write(root: &Path, archive: &Path, method: CompressionMethod) -> Result<()> {
    lay_out(root)?;
    files::write(archive, "")?;
    let mut writer = ZipWriter::new(File::create(archive)?);
    for file in files::list(root)? {
        writer.start_file(
            &file,
            SimpleFileOptions::default().compression_method(method),
        )?;
        io::copy(&mut File::open(root.join(file))?, &mut writer)?;
    }
    writer.finish()?;
    Ok(())
}
