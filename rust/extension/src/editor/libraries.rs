//! Finds out why an exported game could not load WSRF. Godot would only warn of that.

use std::fs::File;
use std::io::Read;

use godot::classes::{ConfigFile, DirAccess, EditorExportPreset, FileAccess, ProjectSettings};
use godot::prelude::*;

const ARCHITECTURES: [&str; 8] = [
    "x86_32",
    "x86_64",
    "arm32",
    "arm64",
    "rv64",
    "ppc64",
    "wasm32",
    "loongarch64",
];
const FROM_THE_ZIP: &str = "Replace addons/wsrf with the one in the zip of a WSRF release";

/// An export is about to ship `manifest`, which is `wsrf.gdextension`.
pub struct Export {
    pub manifest: GString,
    pub platform: GString,
    pub preset: Gd<EditorExportPreset>,
    pub features: PackedStringArray,
}

/// An entry is a line of the manifest's `[libraries]`.
struct Entry {
    tags: Vec<String>,
    file: GString,
}

impl Export {
    /// Returns a message for each architecture of the export that would have no library.
    pub fn missing_libraries(&self) -> Vec<String> {
        let entries = self.entries();
        let mut architectures = Vec::from_iter(ARCHITECTURES.into_iter().filter(|it| self.has(it)));
        if architectures.is_empty() {
            architectures.push("any architecture");
        }
        let messages = architectures.into_iter().filter_map(|architecture| {
            let why = self.why_none(&entries, architecture)?;
            Some(format!(
                "The game would not run, since WSRF has no library for this export to {} \
                 ({architecture}). {why}",
                self.platform
            ))
        });
        messages.collect()
    }

    /// Returns the cause and the remedy.
    fn why_none(&self, entries: &[Entry], architecture: &str) -> Option<String> {
        if let Some(why) = self.wrong_options(entries, architecture) {
            return Some(why);
        }
        let Some(Entry { file, .. }) = self.choose(entries, architecture) else {
            let present = entries.iter().filter(|entry| exists(&entry.file));
            let present = Vec::from_iter(present.map(|entry| entry.tags.join(".")));
            return Some(format!(
                "This project has libraries only for {}. {FROM_THE_ZIP}, or choose other \
                 architectures in the preset if that has none either.",
                present.join(", ")
            ));
        };
        if !exists(file) {
            return Some(format!("The file {file} is missing. {FROM_THE_ZIP}."));
        }
        let other = only_architecture(file).filter(|only| *only != architecture)?;
        Some(format!(
            "The file {file} is only for {other}. {FROM_THE_ZIP}, or set the preset's architecture \
             to {other}."
        ))
    }

    /// Tells which of the preset's options keep the game from loading the library.
    fn wrong_options(&self, entries: &[Entry], architecture: &str) -> Option<String> {
        let mut remedies = Vec::new();
        if self.has("web") {
            if !self.preset.get("variant/extensions_support").booleanize() {
                remedies.push("Switch on Extensions Support in the preset, under Variant.");
            }
            if self.has("threads") && self.choose(entries, architecture).is_none() {
                remedies.push("Switch off Thread Support in the preset, under Variant.");
            }
        }
        // Godot takes `single` from the editor, so only the preset can tell of another template.
        let kind = if self.has("debug") {
            "debug"
        } else {
            "release"
        };
        let template = self.preset.get(&format!("custom_template/{kind}"));
        let is_double = self.has("double") || template.stringify().get_file().contains(".double.");
        if is_double && self.has("single") {
            remedies.push("The template has double precision. Use one with single precision.");
        }
        (!remedies.is_empty()).then(|| remedies.join(" "))
    }

    /// Chooses as the game will: of the entries whose tags all fit, the first with the most tags.
    fn choose<'a>(&self, entries: &'a [Entry], architecture: &str) -> Option<&'a Entry> {
        let fits = |tag: &String| {
            tag == architecture || (self.has(tag) && !ARCHITECTURES.contains(&tag.as_str()))
        };
        let fitting = entries.iter().filter(|entry| entry.tags.iter().all(fits));
        fitting.rev().max_by_key(|entry| entry.tags.len())
    }

    fn has(&self, feature: &str) -> bool {
        self.features.contains(feature)
    }

    fn entries(&self) -> Vec<Entry> {
        let mut manifest = ConfigFile::new_gd();
        manifest.load(&self.manifest);
        let entry = |key: &GString| {
            let file = manifest.get_value("libraries", key).stringify();
            Entry {
                tags: Vec::from_iter(key.to_string().split('.').map(|tag| tag.trim().to_owned())),
                file: if file.is_relative_path() {
                    self.manifest.get_base_dir().path_join(&file)
                } else {
                    file
                },
            }
        };
        let keys = manifest.get_section_keys("libraries");
        keys.as_slice().iter().map(entry).collect()
    }
}

/// Apple's frameworks are folders.
fn exists(library: &GString) -> bool {
    FileAccess::file_exists(library) || DirAccess::dir_exists_absolute(library)
}

/// Returns the architecture of one of Apple's libraries that is not universal, whatever its name says.
fn only_architecture(library: &GString) -> Option<&'static str> {
    let path = ProjectSettings::singleton().globalize_path(library);
    let mut start = [0; 8];
    File::open(path.to_string())
        .ok()?
        .read_exact(&mut start)
        .ok()?;
    // A Mach-O file begins with its magic number and its processor's type.
    match start {
        [0xcf, 0xfa, 0xed, 0xfe, 7, 0, 0, 1] => Some("x86_64"),
        [0xcf, 0xfa, 0xed, 0xfe, 12, 0, 0, 1] => Some("arm64"),
        _ => None,
    }
}
