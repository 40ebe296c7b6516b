//! This folder holds the core's machine, its tickets and the bridge.
//!
//! `requests` puts a game's calls into the machine. Later in the frame, `pump` carries out the
//! machine's commands.

pub mod bridge;
mod objects;
mod schedule;
mod state;
mod threads;
pub mod trace;
pub mod wait;

use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::ops::{Admission, Machine, OpId, Update};

pub use objects::{ResultObject, SiteInfo, Ticket, id_text};
pub use schedule::*;
use state::state;
pub(crate) use threads::main_thread_only;
use trace::Event;

/// Lends the machine for a question, or for its site table. Use [`drive`] for any other change.
pub fn machine<R>(borrow: impl FnOnce(&mut Machine) -> R) -> R {
    state(|state| borrow(&mut state.machine))
}

/// Changes the machine, brings the tickets up to date, and wakes the pump.
pub fn drive<R>(change: impl FnOnce(&mut Machine) -> R) -> R {
    let answer = machine(change);
    update_tickets();
    wake();
    answer
}

pub fn is_busy() -> bool {
    machine(|machine| machine.is_busy())
}

/// Returns the `WSRF` object, whose class is declared in `api`.
pub fn singleton() -> Option<Gd<Object>> {
    Engine::singleton().get_singleton("WSRF")
}

/// Makes the ticket of a request that the machine has just answered.
pub fn open_ticket(admission: &Admission, player: i64) -> Gd<Ticket> {
    trace::note(|| Event::Request(admission.clone()));
    let ticket = Ticket::open(admission, player);
    state(|state| state.tickets.insert(admission.id, ticket.clone()));
    update_tickets();
    wake();
    ticket
}

pub fn ticket(id: OpId) -> Option<Gd<Ticket>> {
    state(|state| state.tickets.get(&id).cloned())
}

pub fn close_ticket(id: OpId) {
    state(|state| state.tickets.remove(&id));
}

/// Returns the operation that holds the lock.
pub fn lock_holder() -> Option<OpId> {
    Some(machine(|machine| machine.lock_holder())?.0)
}

pub fn update_tickets() {
    while let Some(update) = machine(Machine::poll_update) {
        let id = match &update {
            Update::Phase(id, _) => *id,
            Update::Result(outcome) => outcome.id,
        };
        if let Some(mut ticket) = ticket(id) {
            trace::note(|| Event::Update(update.clone()));
            ticket.bind_mut().update(update);
        }
    }
}
