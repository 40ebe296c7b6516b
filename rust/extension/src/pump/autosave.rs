//! The settings `wsrf/save/autosave` and `wsrf/save/autosave_seconds` take effect here.

use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::ops::{Command, Notice, Task};

use super::state;
use crate::ops::machine;
use crate::project::{AutosaveFlag, settings};
use crate::saving::{self, screenshot};
use crate::{actors, menu, players, requests};

/// Notes a command that is about to be carried out. A save that it makes due waits for the lock.
pub fn note_command(command: &Command) {
    match command {
        Command::Do(_, _, Task::FindSpawnPoint(..)) => note(AutosaveFlag::Door),
        Command::Tell(_, Notice::Died(_)) => note(AutosaveFlag::Death),
        // A death that was not reported can be saved only once the player lives again.
        Command::Do(_, _, Task::Revive(player)) if machine(|it| it.is_respawning(*player)) => {
            note(AutosaveFlag::Death);
        }
        _ => {}
    }
}

/// Makes a save due, if the setting has this flag.
fn note(event: AutosaveFlag) {
    if event.is_set() {
        machine(|machine| machine.autosave.make_due());
    }
}

/// Notices the actors that were consumed since the last call.
pub fn notice_consumed() {
    let consumptions = actors::consumptions();
    if state(|state| std::mem::replace(&mut state.consumptions, consumptions)) != consumptions {
        note(AutosaveFlag::Consumed);
    }
}

/// A frame has ended, and took this many real seconds.
pub fn end_frame(real_seconds: f64) {
    let Some(tree) = engine::tree() else { return };
    // With a fixed frame rate, the game's time may run ahead of the clock.
    let delta = engine::root().map_or(0.0, |root| root.get_process_delta_time());
    let seconds = real_seconds.max(delta / Engine::singleton().get_time_scale().max(1.0));
    notice_consumed();
    let interval = settings::autosave_seconds();
    let is_played = interval > 0.0 && !tree.is_paused() && players::is_in_a_level();
    // A title screen's backdrop may hold a player too, so the timer replaces no other game.
    if is_played
        && machine(|machine| machine.autosave.count_play(seconds, interval))
        && saving::own_slot().is_ok()
    {
        machine(|machine| machine.autosave.make_due_now());
    }
    let may_begin = machine(|machine| {
        machine.autosave.count_frame(seconds) && machine.autosave.is_allowed() && !machine.is_busy()
    });
    if !may_begin {
        screenshot::stop_preparing();
    } else if screenshot::prepare(menu::presenter_node()) {
        requests::autosave::flush();
    }
}
