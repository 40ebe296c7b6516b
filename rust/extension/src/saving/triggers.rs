//! What the project settings make happen by itself: kept autoloads, loading at start, saving on quit.

use godot::classes::node::InternalMode;
use godot::prelude::*;
use wsrf_core::ops::Journey;
use wsrf_core::world::Ledger;

use super::{require_save, slot};
use crate::{engine, ops, settings, state, world};

#[derive(Default)]
struct Triggers {
    autoloads: PackedStringArray,
    watch: Option<InstanceId>,
}

state::shared!(fn triggers() -> Triggers);

/// Waits for the first scene's `_ready`, where a game may choose the slot or change the settings.
pub fn start() {
    engine::defer(|| {
        end_frame();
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
    keep_autoloads();
    if settings::save_on_quit() {
        add_watch();
    }
}

/// Makes sure that the saves not yet captured are, should the game quit first.
pub fn watch_quit() {
    // The root takes no child while it sets up its own.
    engine::defer(add_watch);
}

fn keep_autoloads() {
    let names = settings::saved_autoloads();
    let before = triggers(|triggers| std::mem::replace(&mut triggers.autoloads, names.clone()));
    for name in names
        .as_slice()
        .iter()
        .filter(|name| !before.contains(*name))
    {
        let children = engine::root()
            .iter()
            .flat_map(engine::children)
            .collect::<Vec<_>>();
        match children
            .iter()
            .find(|child| GString::from(&child.get_name()) == *name)
        {
            Some(autoload) => world::keep_autoload(autoload),
            None => engine::error(format!(
                "wsrf/save/autoloads lists \"{name}\", but no autoload has that name. \
                 Use the name from Project Settings > Globals."
            )),
        }
    }
}

/// Children leave the tree last first, so the root's very last one sees the whole game still there.
fn add_watch() {
    if triggers(|triggers| triggers.watch)
        .and_then(engine::node)
        .is_some()
    {
        return;
    }
    let Some(mut root) = engine::root().filter(|root| root.is_inside_tree()) else {
        return;
    };
    let mut watch = Node::new_alloc();
    watch.set_name("WSRFQuitWatch");
    triggers(|triggers| triggers.watch = Some(watch.instance_id()));
    let quitting = Callable::from_fn("wsrf_quitting", |_| quitting());
    watch.connect("tree_exiting", &quitting);
    root.add_child_ex(&watch)
        .internal(InternalMode::BACK)
        .done();
}

fn quitting() {
    ops::flush_saves();
    if settings::save_on_quit() && has_been_played(&world::capture(), &ops::journey()) {
        ops::save_before_quit();
    }
}

/// Closing the game on its title screen must not put an empty save in place of the real one.
fn has_been_played(ledger: &Ledger, journey: &Journey) -> bool {
    let mut levels = ledger.worlds.iter().filter(|(id, _)| !id.is_empty());
    !journey.players.is_empty()
        || !journey.sites.is_empty()
        || levels.any(|(_, level)| level.records.values().any(|record| !record.is_blank()))
}
