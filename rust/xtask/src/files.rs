//! Paths and folder copies.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

/// A path inside the checkout.
pub fn repo(path: &str) -> PathBuf {
    let mut root = PathBuf::from(
        env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()),
    );
    root.pop();
    root.pop();
    root.join(path)
}

/// A path inside Cargo's target folder.
pub fn target(path: &str) -> PathBuf {
    env::var_os("CARGO_TARGET_DIR")
        .map_or_else(|| repo("target"), PathBuf::from)
        .join(path)
}

/// A path inside the folder for downloaded tools.
pub fn cache(path: &str) -> PathBuf {
    env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| env::home_dir().map(|home| home.join(".cache")))
        .unwrap_or_else(|| target("cache"))
        .join("wsrf")
        .join(path)
}

/// Every file below `folder`, sorted, relative to it and with forward slashes.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("reading {}", folder.display()))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_dir() {
            found.extend(
                list(&entry.path())?
                    .iter()
                    .map(|inner| format!("{name}/{inner}")),
            );
        } else {
            found.push(name);
        }
    }
    found.sort();
    Ok(found)
}

/// Like [`list`], but without what Godot or a build has put there.
pub fn sources(folder: &Path) -> Result<Vec<String>> {
    let generated = [".godot/", "addons/wsrf/", "bin/"];
    let mut found = list(folder)?;
    found.retain(|file| !generated.iter().any(|prefix| file.starts_with(prefix)));
    Ok(found)
}

pub fn copy_all(from: &Path, files: &[String], to: &Path) -> Result<()> {
    files
        .iter()
        .try_for_each(|file| copy(&from.join(file), &to.join(file)))
}

/// Replaces `to` rather than writing into it, since a running Godot may have it loaded.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    make_room(to)?;
    fs::copy(from, to)
        .with_context(|| format!("copying {} to {}", from.display(), to.display()))?;
    Ok(())
}

/// A cheap [`copy`], for a large file that nobody writes to.
pub fn link(from: &Path, to: &Path) -> Result<()> {
    make_room(to)?;
    fs::hard_link(from, to).or_else(|_| copy(from, to))
}

pub fn read(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("reading {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    make_room(path)?;
    fs::write(path, contents).with_context(|| format!("writing {}", path.display()))
}

pub fn remove(path: &Path) -> Result<()> {
    let removed = match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    };
    removed.with_context(|| format!("removing {}", path.display()))
}

fn make_room(file: &Path) -> Result<()> {
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder).with_context(|| format!("creating {}", folder.display()))?;
    }
    remove(file)
}
