//! `cargo xtask package` writes the zip that users download.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sha2::{Digest, Sha512};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::addon::{self, Profile};
use crate::platforms::{Target, manifest};
use crate::{files, notices, process};

#[derive(clap::Args)]
pub struct Options {
    /// Build for Windows, Linux, macOS and the web, and not only for this machine
    #[arg(long)]
    all: bool,
    /// Add the libraries that `cargo xtask library` has put into this folder
    #[arg(long, value_name = "FOLDER")]
    libraries: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut libraries = BTreeMap::new();
    if let Some(folder) = &options.libraries {
        let names = files::list(folder)?;
        ensure!(!names.is_empty(), "{} holds no library", folder.display());
        libraries.extend(names.iter().map(|name| (name.clone(), folder.join(name))));
    }
    if options.all {
        let mut missing = Vec::from(Target::FROM_LINUX);
        missing.retain(|target| !libraries.contains_key(&target.library_name()));
        // A missing tool is reported at once, and not after the builds before it.
        for target in &missing {
            target.build_command()?;
        }
        for target in missing {
            libraries.insert(target.library_name(), target.build()?);
        }
    } else if libraries.is_empty() {
        libraries.insert(addon::library_name(), addon::build(Profile::Release)?);
    }
    let archive = files::repo(&format!("dist/wsrf-{}.zip", env!("CARGO_PKG_VERSION")));
    process::say("Packing");
    write(&libraries, &archive, CompressionMethod::Deflated)?;
    println!("Wrote {}", archive.display());
    Ok(())
}

/// Writes the package with the given library, and with no compression, to save time.
pub fn write_for_tests(library: &Path, archive: &Path) -> Result<()> {
    let libraries = BTreeMap::from([(addon::library_name(), library.to_owned())]);
    write(&libraries, archive, CompressionMethod::Stored)
}

/// Puts all that users get into a project, except the libraries, which are only listed.
pub fn lay_out(project: &Path, libraries: &[String]) -> Result<()> {
    addon::copy_sources(project)?;
    manifest::write(project, libraries)?;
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

/// `libraries` has the path of each library, by its name in the zip.
fn write(
    libraries: &BTreeMap<String, PathBuf>,
    archive: &Path,
    method: CompressionMethod,
) -> Result<()> {
    let root = &files::target("stage/package");
    files::remove(root)?;
    lay_out(root, &Vec::from_iter(libraries.keys().cloned()))?;
    for (name, path) in libraries {
        files::link(path, &root.join(addon::LIBRARIES).join(name))?;
    }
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
