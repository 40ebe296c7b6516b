//! These methods of `WSRF` start, continue and end a game, and hold its saves.

use godot::prelude::*;
use wsrf_core::ops::Kind;

use super::Wsrf;
use crate::ops::{self, Ticket, machine, main_thread_only};
use crate::requests;

#[godot_api(secondary)]
impl Wsrf {
    /// Begins a new game in `slot`, or in [member active_slot]. It forgets everything, makes the slot
    /// active, and opens `scene_path` or else `wsrf/game/first_scene`. It writes no file.
    #[func]
    fn start_game(
        #[opt(default = "")] slot: GString,
        #[opt(default = "")] scene_path: GString,
    ) -> Gd<Ticket> {
        requests::guard("WSRF.start_game", Kind::StartGame, || {
            requests::start_game(&slot.to_string(), &scene_path.to_string())
        })
    }

    /// Loads `slot`, or else the newest save that is no kept copy, and makes that slot active. Its level
    /// is opened anew after the autoloads are restored, so that `_ready` reads the saved values.
    #[func]
    fn continue_game(#[opt(default = "")] slot: GString) -> Gd<Ticket> {
        requests::guard("WSRF.continue_game", Kind::Load, || {
            requests::continue_game(&slot.to_string())
        })
    }

    /// Saves, forgets everything, and opens `scene_path` or else `wsrf/game/title_scene`. Nothing is
    /// saved automatically from then until the next start or load. If the save fails, the game goes on.
    #[func]
    fn end_game(#[opt(default = "")] scene_path: GString) -> Gd<Ticket> {
        requests::guard("WSRF.end_game", Kind::EndGame, || {
            requests::end_game(&scene_path.to_string())
        })
    }

    /// Adds one to [member cycle] and forgets the worlds, but keeps the players' persistent values and
    /// the saved autoloads. It opens `scene_path`, or else `wsrf/game/first_scene`, or else the present
    /// level anew. With `keep_sites`, the sites stay activated.
    #[func]
    fn new_game_plus(
        #[opt(default = "")] scene_path: GString,
        #[opt(default = false)] keep_sites: bool,
    ) -> Gd<Ticket> {
        requests::guard("WSRF.new_game_plus", Kind::NewGamePlus, || {
            requests::new_game_plus(&scene_path.to_string(), keep_sites)
        })
    }

    /// Holds saves, as for a cutscene, until [method release_saves] is called with the same `reason`. An
    /// automatic save waits for that, and any other is refused with `saves_held`. A load, a new game and
    /// a respawn end all holds.
    #[func]
    fn hold_saves(reason: GString) {
        main_thread_only!("WSRF.hold_saves");
        ops::drive(|machine| machine.hold_saves(reason.to_string()));
    }

    /// Ends the hold for this `reason`, however often [method hold_saves] was called with it.
    #[func]
    fn release_saves(reason: GString) {
        main_thread_only!("WSRF.release_saves");
        let was_held = machine(|machine| machine.autosave.release(&reason.to_string()));
        if let Some(held) = machine(|machine| machine.autosave.reasons()).filter(|_| !was_held) {
            let message = format!(
                "release_saves got \"{reason}\", but saves are held for {held}, and stay so. Pass \
                 the reason that hold_saves got."
            );
            engine::note_once(format!("release {reason}"), message);
        }
    }
}
