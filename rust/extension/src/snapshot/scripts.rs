//! What a snapshot needs to know about a script.

use godot::classes::{FileAccess, Script};
use godot::prelude::*;
use wsrf_core::world::Finale;

use super::cache;
use super::values::names_in;

/// An export keeps no source, so the export plugin lists the scripts with pending work here.
const PENDING_WORK_LIST: &str = "res://addons/wsrf/unseen_work.txt";

/// The export plugin also lists the scripts that have a finale, each as `finale path`.
pub const FINALE_LIST: &str = "res://addons/wsrf/finales.txt";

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

/// How the script, or one that it extends, brings its actor to an end.
pub fn finale(script: &Gd<Script>) -> Finale {
    let finales = lineage(script).map(|script| {
        if script.has_source_code() {
            Finale::of(&script.get_source_code().to_string())
        } else {
            listed_finale(&script.get_path().to_string())
        }
    });
    finales.max().unwrap_or_default()
}

fn listed_finale(path: &str) -> Finale {
    cache::finales(|list| {
        let list = list.get_or_insert_with(|| {
            let text = FileAccess::get_file_as_string(FINALE_LIST).to_string();
            let entries = text.lines().filter_map(|line| line.split_once(' '));
            entries
                .filter_map(|(finale, path)| Some((path.to_owned(), finale.parse().ok()?)))
                .collect()
        });
        list.get(path).copied().unwrap_or_default()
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
