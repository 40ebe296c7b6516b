//! What the project settings make happen by itself: kept autoloads, loading at start, saving on quit.

use godot::prelude::*;

use super::{quit, require_save, slot, thread};
use crate::project::settings;
use crate::{actors, ops};

engine::shared!(fn kept_autoloads() -> PackedStringArray);

/// Waits for the first scene's `_ready`, where a game may choose the slot or change the settings.
pub fn start() {
    engine::defer(|| {
        keep_autoloads();
        if settings::load_on_start() {
            match slot("") {
                Ok(slot) if require_save(&slot).is_ok() => _ = ops::quick_load(slot.name()),
                Ok(_) => {}
                Err(problem) => engine::error(format!("wsrf/save/load_on_start: {problem}")),
            }
        }
    });
}

pub fn end_frame() {
    thread::end_frame();
    keep_autoloads();
    if settings::save_on_quit() {
        quit::watch_quit();
    }
    quit::end_frame();
}

fn keep_autoloads() {
    let names = settings::saved_autoloads();
    let before = kept_autoloads(|kept| std::mem::replace(kept, names.clone()));
    let added = names
        .as_slice()
        .iter()
        .filter(|name| !before.contains(*name));
    for name in added {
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
