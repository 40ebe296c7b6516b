//! What a snapshot needs to know about a script.

use godot::classes::{FileAccess, Script};
use godot::prelude::*;

use super::cache;
use super::values::names_in;

/// An export keeps no source, so the export plugin lists the scripts with pending work here.
const PENDING_WORK_LIST: &str = "res://addons/wsrf/unseen_work.txt";

/// Lists the script itself, then each script that it extends.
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
                // An inner class has neither source nor path. The check of its file covers it.
                !path.is_empty() && is_listed(&path)
            }
        })
}

/// If the list is missing, every script counts as listed, since re-creating is never wrong.
fn is_listed(path: &str) -> bool {
    cache::scripts_with_pending_work(|list| {
        let list = list.get_or_insert_with(|| {
            let text = FileAccess::file_exists(PENDING_WORK_LIST)
                .then(|| FileAccess::get_file_as_string(PENDING_WORK_LIST).to_string())?;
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
    methods(script).iter().any(|known| known == method)
}

pub fn methods(script: &Gd<Script>) -> Vec<String> {
    names_in(&script.clone().get_script_method_list()).collect()
}
