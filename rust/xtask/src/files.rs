//! Finds, lists and copies files.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

/// Returns a path inside the checkout.
pub fn repo(path: &str) -> PathBuf {
    let mut root = PathBuf::from(
        env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()),
    );
    root.pop();
    root.pop();
    root.join(path)
}

/// Returns a path inside Cargo's target folder.
pub fn target(path: &str) -> PathBuf {
    env::var_os("CARGO_TARGET_DIR")
        .map_or_else(|| repo("target"), PathBuf::from)
        .join(path)
}

/// Returns a path inside the folder for downloaded tools.
pub fn cache(path: &str) -> PathBuf {
    env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| env::home_dir().map(|home| home.join(".cache")))
        .unwrap_or_else(|| target("cache"))
        .join("wsrf")
        .join(path)
}

/// Lists every file below `folder`. The paths are sorted, relative to it, and use forward slashes.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    list_except(folder, &[])
}

/// Works like [`list`], but leaves out the files and folders that have one of these names.
pub fn list_except(folder: &Path, names: &[&str]) -> Result<Vec<String>> {
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true);
    let is_wanted = |entry: &DirEntry| names.iter().all(|name| entry.file_name() != *name);
    let mut found = Vec::new();
    for entry in entries.into_iter().filter_entry(is_wanted) {
        let entry = match entry {
            Err(error) if is_useless_link(&error) => continue,
            entry => entry.with_context(|| format!("reading {}", folder.display()))?,
        };
        if !entry.file_type().is_dir() {
            let path = entry.path().strip_prefix(folder)?;
            found.push(path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
        }
    }
    found.sort();
    Ok(found)
}

/// A user's project may hold a link that leads nowhere, or back to a folder above it.
fn is_useless_link(error: &walkdir::Error) -> bool {
    let is_broken = error.path().is_some_and(|path| !path.exists());
    error.loop_ancestor().is_some() || (error.depth() > 0 && is_broken)
}

/// Works like [`list`], but leaves out what Godot or a build has put there.
pub fn sources(folder: &Path) -> Result<Vec<String>> {
    let generated = [".godot/", "addons/wsrf/", "bin/"];
    let mut found = list(folder)?;
    found.retain(|file| !generated.iter().any(|prefix| file.starts_with(prefix)));
    Ok(found)
}

pub fn copy_all(from: &Path, files: &[String], to: &Path) -> Result<()> {
    for file in files {
        copy(&from.join(file), &to.join(file))?;
    }
    Ok(())
}

/// Replaces `to` rather than writing into it, since a running Godot may have it loaded.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    make_room(to)?;
    fs::copy(from, to)
        .with_context(|| format!("copying {} to {}", from.display(), to.display()))?;
    Ok(())
}

/// Makes a hard link where it can, which is cheaper than [`copy`]. Nobody may write to the file.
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

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_listing_follows_links_but_skips_broken_and_circular_ones() -> Result<()> {
        let folder = target("xtask-tests/list");
        remove(&folder)?;
        assert!(list(&folder).is_err());
        write(&folder.join("real/file"), "")?;
        symlink("real", folder.join("linked"))?;
        symlink("nowhere", folder.join("broken"))?;
        symlink("..", folder.join("real/circle"))?;

        assert_eq!(list(&folder)?, ["linked/file", "real/file"]);
        assert_eq!(list_except(&folder, &["linked"])?, ["real/file"]);
        remove(&folder)
    }
}
