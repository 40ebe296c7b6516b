//! Provides what the editor and exports need from the extension, whether the addon is on or off.

mod export;
mod ids;
mod libraries;
mod pack;
mod rules;
mod state;
mod views;

use godot::classes::{EditorInterface, EditorPlugin, IEditorPlugin, Os};
use godot::prelude::*;

use export::ExportPlugin;

/// Godot adds this plugin by itself, so IDs and exports are right even while the addon is off.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin, rename = WSRFBuiltInPlugin)]
struct BuiltInPlugin {
    base: Base<EditorPlugin>,
    export: Option<Gd<ExportPlugin>>,
}

#[godot_api]
impl IEditorPlugin for BuiltInPlugin {
    fn enter_tree(&mut self) {
        let export = ExportPlugin::new_gd();
        self.base_mut().add_export_plugin(&export);
        self.export = Some(export);

        let on = |method| self.base().callable(method);
        let (on_added, on_shown) = (on("on_node_added"), on("on_scene_shown"));
        let on_saved = on("on_scene_saved");
        if let Some(mut tree) = engine::tree() {
            tree.connect("node_added", &on_added);
        }
        if let Some(mut viewport) = EditorInterface::singleton().get_editor_viewport_2d() {
            viewport.connect("child_entered_tree", &on_shown);
        }
        self.base_mut().connect("scene_saved", &on_saved);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }

    /// This is the last call that a plugin gets before the editor packs a scene.
    fn apply_changes(&mut self) {
        ids::prepare_to_save();
    }
}

#[godot_api]
impl BuiltInPlugin {
    #[func(gd_self)]
    fn on_node_added(_this: Gd<Self>, node: Gd<Node>) {
        ids::notice(&node);
    }

    #[func(gd_self)]
    fn on_scene_shown(_this: Gd<Self>, root: Gd<Node>) {
        ids::open(&root);
    }

    #[func(gd_self)]
    fn on_scene_saved(_this: Gd<Self>, _path: GString) {
        ids::restore_keys();
    }
}

/// One library serves both the editor and exported games. In a game, godot-rust would warn that the
/// library holds the editor's help, and only an environment variable turns that warning off.
pub fn allow_embedded_help() {
    const SWITCH: &str = "GDRUST_SUPPRESSED_WARNINGS";
    let os = Os::singleton();
    if !os.has_feature("editor") {
        let others = os.get_environment(SWITCH);
        os.set_environment(SWITCH, &format!("{others},RegisterDocsInExport"));
    }
}
