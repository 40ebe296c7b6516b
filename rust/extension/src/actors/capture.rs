//! Gathers all that a save must hold of the actors.

use std::rc::Rc;

use engine::ffi;
use wsrf_core::world::actors::State;
use wsrf_core::world::{Ledger, Record};

use super::actor::Actor;
use super::state::state;
use super::{consumption, in_flight, registry, resources, unsettled};
use crate::snapshot::ownership::forget_tables;

/// All that is remembered, with the records of the living actors. Runs game code.
pub fn capture() -> Ledger {
    consumption::catch_up_all();
    // Most actors are living enemies, and taking their blank records would be much of an autosave.
    let keys = state(|state| {
        state.core.holders_where(|key, known| {
            let actor = state.actors.get(&key);
            !known.has_nothing_to_record() || actor.is_some_and(|it| may_have_record(it))
        })
    });
    let actors = registry::select(|_| keys);
    forget_tables();
    let mut ledger = in_flight::look_ahead(&actors, || ledger_with(&actors));
    resources::record_in(&mut ledger);
    ledger
}

/// Whether there is more to record than the core knows of. No game code runs.
fn may_have_record(actor: &Actor) -> bool {
    ffi::is_queued_for_deletion(actor.node)
        || actor.first_baseline().is_some_and(|first| first.has_kept())
        || actor
            .extra(|extras| extras.recaptured.as_ref().map(|_| ()))
            .is_some()
}

fn ledger_with(actors: &[Rc<Actor>]) -> Ledger {
    let mut ledger = state(|state| state.core.ledger.clone());
    for actor in actors {
        unsettled::settle_now(actor);
        let is_killed = actor.is_killed();
        let exit_record = state(|state| match state.core.state(actor.key()) {
            State::Live => Some(None),
            State::Outside { record, .. } => Some(Some(Record::clone(record))),
            _ => None,
        });
        if let Some(exit_record) = exit_record {
            let record = exit_record.unwrap_or_else(|| actor.record(is_killed));
            state(|state| {
                state
                    .core
                    .add_to_save(actor.key(), record, is_killed, &mut ledger);
            });
        }
    }
    ledger
}
