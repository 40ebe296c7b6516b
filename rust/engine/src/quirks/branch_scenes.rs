//! The editor has no signal for Save Branch as Scene. Only the title of its undo action shows it.
//!
//! The test is `editor/test_identity::test_save_branch_as_scene_keeps_every_identity`.

use godot::classes::{EditorInterface, TranslationServer};
use godot::prelude::*;

/// Whether the latest action in the node's scene replaced a branch with an instance of a new scene.
pub fn is_saving_branch_as_scene(node: &Gd<Node>) -> bool {
    let Some(histories) = EditorInterface::singleton().get_editor_undo_redo() else {
        return false;
    };
    let action = histories
        .get_history_undo_redo(histories.get_object_history_id(node))
        .map(|history| history.get_current_action_name().to_string());
    let title = TranslationServer::singleton()
        .get_or_add_domain("godot.editor")
        .map(|domain| domain.translate("Replace with Branch Scene").to_string());
    action == title
}
