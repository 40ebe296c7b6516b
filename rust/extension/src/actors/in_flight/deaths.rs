//! An actor that was just consumed or died may still have to open an exit, drop loot or free itself.

use std::rc::Rc;

use wsrf_core::world::{Finale, Memory, Record};

use super::{movements, state};
use crate::actors::actor::Actor;
use crate::actors::conditions;
use crate::project::settings;

pub fn is_going_on(actors: &[Rc<Actor>]) -> bool {
    actors
        .iter()
        .any(|actor| is_recent(actor) && is_present(actor) && may_be_busy(actor))
}

/// Tests the expressions of the actors whose death could be in flight.
pub fn notice(actors: &[Rc<Actor>]) {
    for actor in actors {
        let settings = &actor.config().settings;
        let is_tested = (!settings.consumed_when.is_empty() && !actor.is_consumed())
            || (!settings.dies_when.is_empty() && !actor.has_died());
        if is_tested && may_be_busy(actor) {
            conditions::test(actor);
        }
    }
}

/// Completes or undoes, in the record only, the death of a one shot that is cut short.
///
/// A script's pending `await` can't be seen, so its source tells what is still to come. If that is
/// only `queue_free`, the actor is recorded as freed. If it is more, such as the signal that opens an
/// exit, the actor is recorded as it was before: a second fight is better than a dead end.
pub fn conclude(actor: &Actor, record: &mut Record) {
    let has_unfinished_tween = state(|state| state.unfinished.contains(&actor.key()));
    let policy = actor.config().policy.clone();
    let is_dying = record.consumed && age(actor).is_some();
    let first = actor.first_baseline().filter(|_| is_dying);
    let finale = first.as_ref().map_or(Finale::None, |first| first.finale());
    // Such an actor heals when it is unloaded, so it is a fight and no pickup.
    let is_fight = policy.remembers(false) != Memory::Everything;
    let has_callback =
        || has_unfinished_tween || first.as_ref().is_some_and(|it| it.has_callbacks());
    match finale {
        Finale::ActsAndFrees => undo(actor, record),
        Finale::FreesAfterAwait if is_recent(actor) => {
            record.destroy(&policy);
            record.spawn.take_if(|spawn| spawn.laid_out.is_none());
        }
        // With `dies_when`, the designer has said that the fight is won before the node is freed.
        Finale::Frees if actor.has_died() => {}
        Finale::Frees | Finale::EmitsAndFrees if is_fight && has_callback() => undo(actor, record),
        Finale::EmitsAfterAwait if is_fight && is_recent(actor) => note(
            actor,
            "just after it was consumed, and a signal that its script emits after an `await` may \
             never come",
        ),
        _ if has_unfinished_tween => movements::note_unfinished(actor),
        _ => {}
    }
}

fn undo(actor: &Actor, record: &mut Record) {
    // A spawned actor has no state from before to go back to.
    if record.spawn.is_some() {
        note(actor, "after it was consumed and before it freed itself");
    } else {
        record.reset(false);
        note(
            actor,
            "after it was consumed and before its script had finished, so it will return unconsumed",
        );
    }
}

fn note(actor: &Actor, when: &str) {
    let message = format!(
        "{} was remembered {when}. Let its script do all that matters, such as opening an exit, \
         before its first `await` or tween.",
        actor.path()
    );
    engine::note_once(format!("in flight {}", actor.id), message);
}

/// The seconds since it was consumed or died, if that was during this visit and still holds.
fn age(actor: &Actor) -> Option<f64> {
    crate::actors::state::state(|state| state.core.seconds_since_end(actor.key()))
}

fn is_recent(actor: &Actor) -> bool {
    age(actor).is_some_and(|age| age <= settings::settle_seconds())
}

/// An actor that switches off its own processing as it dies may still await a timer or a tween.
fn is_present(actor: &Actor) -> bool {
    actor.node().is_some_and(|node| engine::is_present(&node))
}

fn may_be_busy(actor: &Actor) -> bool {
    actor.first_baseline().is_some_and(|it| it.may_be_busy()) || movements::has_tween(actor)
}
