//! The settings `wsrf/save/autoloads`, `wsrf/game/continue_on_start` and
//! `wsrf/save/load_on_start` take effect here.

use godot::prelude::*;

use super::state;
use crate::project::settings;
use crate::saving::{require_any_save, require_save, slot};
use crate::{actors, requests};

/// Waits for the first scene's `_ready`, where a game may choose the slot or change the settings.
pub fn start() {
    engine::defer(|| {
        keep_autoloads();
        if settings::continue_on_start() {
            if require_any_save().is_ok() {
                requests::continue_game("");
            }
        } else if settings::load_on_start() {
            match slot("") {
                Ok(slot) if require_save(&slot).is_ok() => _ = requests::quick_load(slot.name()),
                Ok(_) => {}
                Err(problem) => engine::error(format!("wsrf/save/load_on_start: {problem}")),
            }
        }
    });
}

pub fn keep_autoloads() {
    let names = settings::saved_autoloads();
    let before = state(|state| std::mem::replace(&mut state.kept_autoloads, names.clone()));
    let is_added = |name: &&GString| !before.contains(*name);
    for name in names.as_slice().iter().filter(is_added) {
        let mut autoloads = engine::root()
            .into_iter()
            .flat_map(|root| engine::children(&root));
        match autoloads.find(|node| GString::from(&node.get_name()) == *name) {
            Some(autoload) => actors::keep_autoload(&autoload),
            None => engine::error(format!(
                "wsrf/save/autoloads lists \"{name}\", but no autoload has that name. \
                 Use the name from Project Settings > Globals."
            )),
        }
    }
}
