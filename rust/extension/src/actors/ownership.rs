//! The moments at which it is settled whose an actor's data is.

use std::rc::Rc;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::actor::Actor;
use crate::snapshot::ownership::{Copies, Moment, note_early};
use crate::snapshot::{Shared, Snapshot};

/// Notes what a new actor alone holds: now, and again as its `_ready` ends.
pub fn watch_set_up(actor: &Actor, node: &Gd<Node>) {
    let id = actor.node;
    if !node.is_node_ready() && actor.config().needs_baseline() && note_early(id, Moment::Entering)
    {
        let note = Callable::from_fn("wsrf_ready", move |_| _ = note_early(id, Moment::Ready));
        node.clone()
            .connect_flags(&engine::name!("ready"), &note, ConnectFlags::ONE_SHOT);
    }
}

/// Takes what these actors have handed on out of their baselines. Call it before any is written to.
pub fn release_handed_on<'a>(actors: impl Iterator<Item = &'a Rc<Actor>>) {
    let shared = Shared::default();
    for actor in actors {
        let first = actor.first_baseline();
        let recaptured = actor.extra(|extras| Some(extras.recaptured.as_ref()?.0.clone()));
        let mut copies = Copies::default();
        for baseline in first.iter().chain(&recaptured) {
            baseline.find_handed_on(actor.player.is_some(), &shared, &mut copies);
        }
        if copies.is_empty() {
            continue;
        }
        let renew =
            |snapshot: Option<Rc<Snapshot>>| snapshot.map(|it| Rc::new(it.with_copies(&copies)));
        let blueprint = actor.data().blueprint.clone();
        let (blueprint, first, recaptured) = (renew(blueprint), renew(first), renew(recaptured));
        let _outdated = (
            std::mem::replace(&mut actor.data().blueprint, blueprint),
            recaptured.map(|new| {
                actor.extra(|it| Some(std::mem::replace(&mut it.recaptured.as_mut()?.0, new)))
            }),
        );
        let _outdated = std::mem::replace(&mut actor.data().first_baseline, first);
        copies.give_up_originals();
    }
}

/// Says so if data that may be the actor's own has changed, and is neither reset nor remembered.
pub fn note_doubted_data(actor: &Actor, baseline: &Snapshot) {
    if let Some(variable) = baseline.changed_in_doubt().filter(|it| it.1).map(|it| it.0) {
        let (path, variable) = (actor.path(), variable.trim_start_matches(".:"));
        engine::note_once(
            format!("doubted {path}"),
            format!(
                "another node held `{variable}` of {path} as its _ready ended, so WSRF neither resets nor saves \
                 what is in it. If it is the actor's own, list it in tracked_properties. If not, list it in \
                 ignored_properties."
            ),
        );
    }
}
