//! Baselines that are taken at another time than an actor's arrival.

use std::rc::Rc;

use super::actor::Actor;
use crate::snapshot::Overlay;

/// Carries out `StateComponent.recapture_initial_state`.
pub fn recapture(actor: &Actor) {
    let first = actor.first_baseline().filter(|_| actor.is_alive());
    match (first, actor.extra(|extras| extras.provisional.take())) {
        (Some(first), None) => {
            let changes = actor.changes(&first, &actor.differences(&first));
            let recaptured = actor.snapshot_now().map(|snapshot| (snapshot, changes));
            actor.extras_mut().recaptured = recaptured;
        }
        // What a record wrote before the game's own first capture is no part of the baseline.
        (_, applied) => retake(actor, Some(&applied.unwrap_or_default())),
    }
}

/// Takes the first baseline anew, but keeps its old values: all, or `only` those of an overlay.
pub fn retake(actor: &Actor, only: Option<&Overlay>) {
    let Some(mut snapshot) = actor.snapshot_now() else {
        return;
    };
    if let Some(earlier) = actor.first_baseline() {
        Rc::make_mut(&mut snapshot).keep_earlier(&earlier, only);
    }
    actor.data().first_baseline = Some(snapshot);
}
