//! Names the libraries, and lists them in `wsrf.gdextension`.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};
use std::path::Path;

use anyhow::{Context, Result};

use crate::files;

pub const PATH: &str = "addons/wsrf/wsrf.gdextension";

/// Each row has a part of a Rust target's name, Godot's tags for it, and its libraries' prefix and
/// suffix.
const SYSTEMS: [(&str, &str, &str, &str); 6] = [
    ("-windows-", "windows", "", ".dll"),
    ("-linux-gnu", "linux", "lib", ".so"),
    ("-darwin", "macos", "lib", ".dylib"),
    ("-emscripten", "web.nothreads", "", ".wasm"),
    ("-android", "android", "lib", ".so"),
    ("-ios", "ios", "lib", ".dylib"),
];

/// Rust's name for an architecture, and Godot's tag. A universal library needs no tag.
const ARCHITECTURES: [(&str, &str); 4] = [
    ("x86_64", ".x86_64"),
    ("aarch64", ".arm64"),
    ("wasm32", ".wasm32"),
    ("universal", ""),
];

/// Returns the Rust target of a plain build on this machine.
pub fn own_triple() -> String {
    let system = match OS {
        "windows" if cfg!(target_env = "msvc") => "pc-windows-msvc",
        "windows" => "pc-windows-gnu",
        "macos" => "apple-darwin",
        _ => "unknown-linux-gnu",
    };
    format!("{ARCH}-{system}")
}

pub fn library_name(triple: &str) -> String {
    let (prefix, suffix) = affixes(triple);
    format!("{prefix}wsrf.{triple}{suffix}")
}

pub fn affixes(triple: &str) -> (&'static str, &'static str) {
    let system = SYSTEMS.iter().find(|row| triple.contains(row.0));
    system.map_or(("", ""), |&(_, _, prefix, suffix)| (prefix, suffix))
}

/// Returns the tags that an engine must have to load this library, or nothing for another file.
pub fn tags(library: &str) -> Option<String> {
    let triple = library.split('.').nth(1)?;
    let (_, system, ..) = SYSTEMS.iter().find(|row| triple.contains(row.0))?;
    let (_, architecture) = ARCHITECTURES.iter().find(|row| triple.starts_with(row.0))?;
    // A double-precision engine lays out vectors in another way, and would crash.
    (library == library_name(triple)).then(|| format!("{system}{architecture}.single"))
}

/// Makes a project's manifest list these libraries. Of two for one platform, the later one counts.
pub fn write(project: &Path, libraries: &[String]) -> Result<()> {
    files::write(&project.join(PATH), text(libraries)?)
}

fn text(libraries: &[String]) -> Result<String> {
    let mut lines = BTreeMap::new();
    for library in libraries {
        let tags = tags(library)
            .with_context(|| format!("{library} is not named as `cargo xtask library` names it"))?;
        let line = format!("{tags} = \"bin/{library}\"\n");
        lines.insert(tags, line);
    }
    let source = files::read(&files::repo(PATH))?;
    let parts = source
        .split_once("[libraries]")
        .and_then(|(head, rest)| Some((head, rest.split_once("\n[")?.1)));
    let (head, tail) = parts.with_context(|| format!("{PATH} has no libraries"))?;
    let lines = String::from_iter(lines.into_values());
    Ok(format!("{head}[libraries]\n\n{lines}\n[{tail}"))
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::platforms::Target;

    #[test]
    fn the_checkouts_manifest_lists_the_libraries_of_a_release() -> Result<()> {
        let all = Target::value_variants().iter();
        let all = Vec::from_iter(all.map(|target| target.library_name()));
        assert_eq!(files::read(&files::repo(PATH))?, text(&all)?);
        Ok(())
    }

    #[test]
    fn a_library_is_listed_for_what_it_is() {
        for (library, expected) in [
            (
                "libwsrf.aarch64-apple-darwin.dylib",
                Some("macos.arm64.single"),
            ),
            ("libwsrf.universal-apple-darwin.dylib", Some("macos.single")),
            (
                "wsrf.x86_64-pc-windows-msvc.dll",
                Some("windows.x86_64.single"),
            ),
            ("~wsrf.x86_64-pc-windows-msvc.dll", None),
            ("libwsrf.riscv64-unknown-linux-gnu.so", None),
            ("notes.txt", None),
        ] {
            assert_eq!(tags(library).as_deref(), expected, "{library}");
        }
    }

    #[test]
    fn the_later_of_two_libraries_for_a_platform_is_listed() -> Result<()> {
        let libraries = ["gnu", "msvc"].map(|kind| format!("wsrf.x86_64-pc-windows-{kind}.dll"));
        let listed = text(&libraries)?;
        assert!(listed.contains(&libraries[1]) && !listed.contains(&libraries[0]));
        assert!(!listed.contains("linux") && listed.contains("[icons]"));
        Ok(())
    }
}
