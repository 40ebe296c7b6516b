//! What a baseline needs to know about a script.

use engine::shared;
use godot::classes::{FileAccess, Script};
use godot::prelude::*;
use rustc_hash::FxHashSet;

/// An export keeps no source, so the export plugin lists the scripts that work unseen here.
const UNSEEN_WORK_LIST: &str = "res://addons/wsrf/unseen_work.txt";

shared!(fn exported_list() -> Option<Option<FxHashSet<String>>>);

/// The script itself, then each script that it extends.
pub fn lineage(script: &Gd<Script>) -> impl Iterator<Item = Gd<Script>> + use<> {
    std::iter::successors(Some(script.clone()), |script| script.get_base_script())
}

/// Whether the script may leave work pending that a reset can neither see nor stop.
pub fn may_have_pending_work(script: &Gd<Script>) -> bool {
    lineage(script)
        .filter(|script| script.is_class("GDScript"))
        .any(|script| {
            let path = script.get_path().to_string();
            if script.has_source_code() {
                wsrf_core::world::may_have_pending_work(&script.get_source_code().to_string())
            } else {
                // An inner class has neither source nor path; its file speaks for it.
                !path.is_empty() && is_listed(&path)
            }
        })
}

/// With no list, re-creating is the choice that is never wrong.
fn is_listed(path: &str) -> bool {
    exported_list(|list| {
        let list = list.get_or_insert_with(|| {
            let text = FileAccess::file_exists(UNSEEN_WORK_LIST)
                .then(|| FileAccess::get_file_as_string(UNSEEN_WORK_LIST).to_string())?;
            Some(text.lines().map(str::to_owned).collect())
        });
        list.as_ref().is_none_or(|list| list.contains(path))
    })
}

/// Whether a record may connect a signal to this method. A save must not reach the whole engine.
pub fn is_recordable(script: Option<&Gd<Script>>, method: &str) -> bool {
    ["queue_free", "hide", "show"].contains(&method)
        || script.is_some_and(|script| defines(script, method))
}

pub fn defines(script: &Gd<Script>, method: &str) -> bool {
    (script.clone().get_script_method_list().iter_shared())
        .any(|known| known.get_or_nil("name").to_string() == method)
}
