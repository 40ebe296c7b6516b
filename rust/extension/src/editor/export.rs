//! Keeps editor code out of exported games, and adds the lists that such a game can't work out: the
//! scripts that may have pending work, their finales, and the UID of each file. An export that
//! has no library for WSRF fails here.

use std::path::PathBuf;

use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::editor_export_preset::{ExportFilter, FileExportMode};
use godot::classes::{
    DirAccess, EditorExportPlugin, EditorExportPreset, FileAccess, IEditorExportPlugin, Os,
    ProjectSettings, ResourceLoader, Script,
};
use godot::prelude::*;
use wsrf_core::script::Outline;
use wsrf_core::world::{Finale, may_have_pending_work};

use super::{libraries, pack};
use crate::project::files;
use crate::snapshot::{FINALE_LIST, OUTLINES};

const EDITOR_FOLDER: &str = "addons/wsrf/editor/";
const HEALTH_CHECK: &str = "res://addons/wsrf/editor/health/health_check.gd";
const NO_LIBRARY: &str = "res://addons/wsrf/bin/(the missing library)";
const UNSEEN_WORK: &str = "res://addons/wsrf/unseen_work.txt";

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin, rename = WSRFExportPlugin)]
pub struct ExportPlugin {
    base: Base<EditorExportPlugin>,
    destination: PathBuf,
    lacks_a_library: bool,
}

#[godot_api]
impl IEditorExportPlugin for ExportPlugin {
    /// Plugins run in order of name, and Godot's own would compile a script before it is skipped.
    fn get_name(&self) -> GString {
        "0 WSRF".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, path: GString, _: u32) {
        let project = ProjectSettings::singleton().globalize_path("res://");
        let path = ProjectSettings::singleton().globalize_path(&path);
        self.destination = PathBuf::from(project.to_string()).join(path.to_string());

        let preset = self.base().get_export_preset();
        let mut shipped = files_in("res://".into());
        shipped.retain(|path| {
            !is_editor_code(&path.to_string())
                && preset.as_ref().is_none_or(|preset| may_ship(preset, path))
        });
        for (file, list) in [
            (UNSEEN_WORK, list_pending_work(&shipped)),
            (OUTLINES, list_outlines(&shipped)),
            (FINALE_LIST, list_finales(&shipped)),
            (files::UID_LIST, list_uids(&shipped)),
        ] {
            self.base_mut()
                .add_file(file, &list.as_bytes().into(), false);
        }

        for error in health_errors().unwrap_or_default().as_slice() {
            self.report(ExportMessageType::WARNING, &error.to_string());
        }
    }

    fn export_file(&mut self, path: GString, _: GString, features: PackedStringArray) {
        if is_editor_code(&path.to_string()) {
            self.base_mut().skip();
        } else if path.ends_with("/wsrf.gdextension") {
            self.require_libraries(path, features);
        }
    }

    fn export_end(&mut self) {
        if std::mem::take(&mut self.lacks_a_library) {
            fail_on_the_command_line();
        }
        let files = pack::list(&self.destination).unwrap_or_default();
        if let Some(file) = files.iter().find(|file| is_editor_code(file)) {
            self.report(
                ExportMessageType::ERROR,
                &format!(
                    "The export holds the editor's {file}, which another export plugin must have \
                     added. Put {EDITOR_FOLDER}* into the preset's exclude filter."
                ),
            );
        }
    }

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl ExportPlugin {
    fn require_libraries(&mut self, manifest: GString, features: PackedStringArray) {
        let (platform, preset) = (
            self.base().get_export_platform(),
            self.base().get_export_preset(),
        );
        let (Some(platform), Some(preset)) = (platform, preset) else {
            return;
        };
        let export = libraries::Export {
            manifest,
            platform: platform.get_os_name(),
            preset,
            features,
        };
        for message in export.missing_libraries() {
            self.report(ExportMessageType::ERROR, &message);
            self.lacks_a_library = true;
        }
        // A plugin's error stops no export, but a library that can't be copied does.
        if self.lacks_a_library {
            self.base_mut()
                .add_shared_object(NO_LIBRARY, &PackedStringArray::new(), "");
        }
    }

    fn report(&self, kind: ExportMessageType, message: &str) {
        if let Some(mut platform) = self.base().get_export_platform() {
            platform.add_message(kind, "WSRF", message);
        }
    }
}

/// The export of a pack copies no library, so it would still end with the status 0. Godot asks to quit
/// right after the export, and the last status that is asked for counts.
fn fail_on_the_command_line() {
    let arguments = Os::singleton().get_cmdline_args();
    let is_export = |argument: &GString| argument.begins_with("--export-");
    if arguments.as_slice().iter().any(is_export)
        && let Some(mut tree) = engine::tree()
    {
        tree.call_deferred("quit", &[1.to_variant()]);
    }
}

fn list_outlines(shipped: &[GString]) -> String {
    let scripts = shipped.iter().filter(|path| path.ends_with(".gd"));
    let lines = scripts.map(|path| {
        let outline = Outline::of(&FileAccess::get_file_as_string(path).to_string());
        format!("{path}\t{}\n", outline.to_text())
    });
    lines.collect()
}

fn is_editor_code(path: &str) -> bool {
    path.contains(EDITOR_FOLDER)
}

/// Returns `None` in a project that has deleted the addon's editor folder.
fn health_errors() -> Option<PackedStringArray> {
    if !FileAccess::file_exists(HEALTH_CHECK) {
        return None;
    }
    let mut check = try_load::<Script>(HEALTH_CHECK).ok()?;
    check.call("list_errors", &[]).try_to().ok()
}

fn list_pending_work(paths: &[GString]) -> String {
    paths
        .iter()
        .filter(|path| path.ends_with(".gd"))
        .filter(|path| may_have_pending_work(&FileAccess::get_file_as_string(*path).to_string()))
        .map(|path| format!("{path}\n"))
        .collect()
}

fn list_uids(paths: &[GString]) -> String {
    paths
        .iter()
        .filter(|path| ResourceLoader::singleton().exists(*path))
        .map(|path| files::file_ref(&path.to_string()))
        .filter(|file| !file.uid.is_empty())
        .map(|file| format!("{} {}\n", file.uid, file.path))
        .collect()
}

fn files_in(folder: GString) -> Vec<GString> {
    if FileAccess::file_exists(&folder.path_join(".gdignore")) {
        return Vec::new();
    }
    let paths = |names: PackedStringArray| -> Vec<GString> {
        names
            .as_slice()
            .iter()
            .filter(|name| !name.begins_with("."))
            .map(|name| folder.path_join(name))
            .collect()
    };
    let own = paths(DirAccess::get_files_at(&folder)).into_iter();
    let inner = paths(DirAccess::get_directories_at(&folder)).into_iter();
    own.chain(inner.flat_map(files_in)).collect()
}

/// Returns false for what the preset is sure to leave out. Godot names the files that it exports only once
/// it is too late to add one.
fn may_ship(preset: &Gd<EditorExportPreset>, path: &GString) -> bool {
    let matches = |filter: GString| {
        filter
            .to_string()
            .split(',')
            .map(str::trim)
            .any(|glob| path.matchn_glob(glob) || path.trim_prefix("res://").matchn_glob(glob))
    };
    let is_left_out = match preset.get_export_filter() {
        ExportFilter::EXCLUDE_SELECTED_RESOURCES => preset.has_export_file(path),
        ExportFilter::EXPORT_CUSTOMIZED => {
            let path = path.to_string();
            let folders = path.rmatch_indices('/').map(|(at, _)| &path[..=at]);
            std::iter::once(path.as_str())
                .chain(folders)
                .map(|path| preset.get_file_export_mode(path))
                .find(|mode| *mode != FileExportMode::NOT_CUSTOMIZED)
                == Some(FileExportMode::REMOVE)
        }
        _ => false,
    };
    !matches(preset.get_exclude_filter()) && (!is_left_out || matches(preset.get_include_filter()))
}

fn list_finales(files: &[GString]) -> String {
    let scripts = files.iter().filter(|path| path.ends_with(".gd"));
    scripts
        .filter_map(|path| {
            let finale = Finale::of(&FileAccess::get_file_as_string(path).to_string());
            (finale != Finale::None).then(|| format!("{finale} {path}\n"))
        })
        .collect()
}
