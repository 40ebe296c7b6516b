//! Builds the addon and puts it into Godot projects.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::godot::Godot;
use crate::platforms::{Target, manifest};
use crate::{files, process};

pub const LIBRARIES: &str = "addons/wsrf/bin";

#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
}

/// Builds the extension, and returns the library's path.
pub fn build(profile: Profile) -> Result<PathBuf> {
    let (name, folder) = match profile {
        Profile::Debug => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    process::say(&format!(
        "Building the extension ({folder}); the first build takes a few minutes"
    ));
    process::run(&mut process::cargo(&[
        "build",
        "--package",
        "wsrf",
        "--profile",
        name,
    ]))?;
    Ok(files::target(&format!(
        "{folder}/{DLL_PREFIX}wsrf{DLL_SUFFIX}"
    )))
}

/// Returns the name in `addons/wsrf/bin` of the library that [`build`] makes.
pub fn library_name() -> String {
    manifest::library_name(&manifest::own_triple())
}

/// Returns where that library belongs, from a project's root.
pub fn library_path() -> String {
    format!("{LIBRARIES}/{}", library_name())
}

/// Copies the addon, without its library, into a project.
pub fn copy_sources(project: &Path) -> Result<()> {
    let addon = files::repo("addons/wsrf");
    files::copy_all(
        &addon,
        &files::sources(&addon)?,
        &project.join("addons/wsrf"),
    )
}

/// Makes an imported copy of the project `source`, with the addon, under `target/stage/<name>`.
///
/// An import takes seconds, so the last one is kept while nothing that it depends on has changed.
pub fn stage(godot: &Godot, library: &Path, source: &Path, name: &str) -> Result<PathBuf> {
    let folder = files::target("stage").join(name);
    let (project, imported) = (folder.join("project"), folder.join("imported"));
    files::remove(&project)?;
    files::copy_all(source, &files::sources(source)?, &project)?;
    copy_sources(&project)?;
    // A test may add the library of another platform, to export for it.
    let mut libraries = Vec::from(Target::FROM_LINUX.map(Target::library_name));
    libraries.push(library_name());
    manifest::write(&project, &libraries)?;
    let stamp = import_stamp(&project)?;
    files::link(library, &project.join(library_path()))?;

    if files::read(&folder.join("stamp")).is_ok_and(|last| last == stamp) {
        files::copy_all(&imported, &files::list(&imported)?, &project)?;
    } else {
        let before = files::list(&project)?;
        import(godot, &project, &folder)?;
        let mut made = files::list(&project)?;
        made.retain(|file| !before.contains(file) && !file.starts_with(".godot/editor/"));
        files::remove(&imported)?;
        files::copy_all(&project, &made, &imported)?;
        files::write(&folder.join("stamp"), stamp)?;
    }
    Ok(project)
}

/// Makes Godot load the extension at start. If Godot first finds an extension during a headless
/// import, it aborts at exit (godot#111048).
pub fn list_extension(project: &Path) -> Result<()> {
    let (list, entry) = (
        project.join(".godot/extension_list.cfg"),
        "res://addons/wsrf/wsrf.gdextension",
    );
    let known = files::read(&list).unwrap_or_default();
    let others = known.lines().filter(|line| *line != entry);
    files::write(
        &list,
        others.chain([entry, ""]).collect::<Vec<_>>().join("\n"),
    )
}

/// Imports a project, with the editor's own files and the log in `scratch`.
pub fn import(godot: &Godot, project: &Path, scratch: &Path) -> Result<()> {
    process::say("Importing the project");
    list_extension(project)?;
    let mut command = godot.isolated(project, &scratch.join("home"));
    let (status, log) = process::logged(
        command.args(["--headless", "--import"]),
        &scratch.join("import.log"),
    )?;
    ensure!(status.success(), "the import failed ({status}):\n{log}");
    Ok(())
}

/// Returns a hash of what an import records: global classes, UIDs and assets.
fn import_stamp(project: &Path) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    for file in files::list(project)? {
        let text = files::read(&project.join(&file))?;
        match file.rsplit('.').next() {
            Some("gd") if text.contains("class_name ") => {
                let heads = ["class_name ", "extends ", "@tool", "@icon", "@abstract"];
                let lines = text
                    .lines()
                    .filter(|line| heads.iter().any(|head| line.starts_with(head)));
                (&file, lines.collect::<Vec<_>>()).hash(&mut hasher);
            }
            Some("tscn" | "tres") => {
                if let Some(head) = text.lines().next().filter(|head| head.contains("uid=")) {
                    (&file, head.split("uid=").last()).hash(&mut hasher);
                }
            }
            Some("gd" | "cfg" | "md" | "txt" | "json") => {}
            _ => (&file, text).hash(&mut hasher),
        }
    }
    Ok(format!("{:x}", hasher.finish()))
}
