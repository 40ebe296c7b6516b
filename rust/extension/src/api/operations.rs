//! These methods of `WSRF` ask for resets and a new game, and control running operations.

use godot::prelude::*;
use wsrf_core::ops::Kind;
use wsrf_core::world::ResetRequest;

use super::Wsrf;
use crate::ops::{self, Ticket, main_thread_only};
use crate::requests;

#[godot_api(secondary)]
impl Wsrf {
    /// Resets the actors of `region`, or of every region for `*`, that respond to `reason`. Those that
    /// are not loaded get the reset when they return. `force` also resets persistent and consumed
    /// actors, whatever their reasons. It is never refused as busy: resets run in the order asked.
    #[func]
    fn reset_region(
        region: GString,
        #[opt(default = "WSRF.Reset.Region")] reason: GString,
        #[opt(default = false)] force: bool,
    ) -> Gd<Ticket> {
        requests::guard("WSRF.reset_region", Kind::Reset, || {
            requests::reset_region(ResetRequest::new(
                &region.to_string(),
                &reason.to_string(),
                force,
            ))
        })
    }

    /// Resets one actor, given as a node or a scoped ID. See [method reset_region].
    #[func]
    fn reset_actor(
        actor: Variant,
        #[opt(default = "WSRF.Reset.Manual")] reason: GString,
        #[opt(default = false)] force: bool,
    ) -> Gd<Ticket> {
        requests::guard("WSRF.reset_actor", Kind::Reset, || {
            requests::reset_actor(&actor, ResetRequest::new("", &reason.to_string(), force))
        })
    }

    /// Forgets every world, site and checkpoint, and returns live actors to their first baseline. The
    /// game may change the scene on the next line. No file is touched.
    #[func]
    fn new_game() -> Gd<Ticket> {
        requests::guard("WSRF.new_game", Kind::NewGame, requests::new_game)
    }

    /// Whether a rest, respawn, travel, load or new game is running. A second one is then refused.
    #[func]
    fn is_busy() -> bool {
        main_thread_only!("WSRF.is_busy");
        ops::is_busy()
    }

    /// The ticket of that operation, for a loading screen, or null while there is none.
    #[func]
    fn get_current_operation() -> Option<Gd<Ticket>> {
        main_thread_only!("WSRF.get_current_operation");
        ops::ticket(ops::lock_holder()?)
    }

    /// Lets an operation with `TRANSITION_MANUAL` go on, once the game has faded out. It also counts
    /// from inside the started signal. False if the operation with this ID has no such transition ahead.
    #[func]
    fn continue_transition(id: i64) -> bool {
        main_thread_only!("WSRF.continue_transition");
        ops::drive(|machine| machine.continue_transition(id))
    }

    /// Ends an operation early, as cancelled. False once it has ended or has begun to change the world.
    #[func]
    fn cancel_operation(id: i64) -> bool {
        main_thread_only!("WSRF.cancel_operation");
        ops::drive(|machine| machine.cancel(id))
    }
}
