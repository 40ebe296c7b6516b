//! Tells the game which actors are consumed, loaded or not, and which tags they give it.

use std::collections::BTreeSet;
use std::mem::take;

use engine::{ffi, name};
use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::tag::Tag;
use wsrf_core::world::{Ledger, Persistence, Policy, Record, ScopedId, Tally};

use super::actor::Actor;
use super::state::state;
use super::{authored, conditions, config, rebuild, registry};

#[derive(Default)]
pub struct Consumed {
    tally: Tally,
    /// How many times `actor_consumed` was emitted.
    announced: usize,
}

/// Runs game code.
pub fn is_consumed(id: &ScopedId) -> bool {
    if let Some(actor) = registry::find_registered(id) {
        catch_up(&actor);
        return actor.is_consumed();
    }
    // A scene that is being loaded may run game code, so the ledger must not be borrowed meanwhile.
    let ledger = state(|state| state.core.ledger.only(&id.world));
    ledger.is_consumed(id, &scenes_of(&ledger))
}

/// How many consumed actors have a tag that `tag` covers. Runs game code.
pub fn count_consumed(tag: &Tag) -> usize {
    let mut total = 0;
    visit_counts(tag, |_, count| total += count);
    total
}

/// The tags of all consumed actors. Runs game code.
pub fn consumed_tags() -> BTreeSet<Tag> {
    let mut tags = BTreeSet::new();
    visit_counts(&Tag::everything(), |tag, _| _ = tags.insert(tag.clone()));
    tags
}

fn visit_counts(tag: &Tag, mut visit: impl FnMut(&Tag, usize)) {
    for actor in registry::select(|core| core.unconsumed_with(tag)) {
        catch_up(&actor);
    }
    update_tally();
    state(|state| {
        let loaded = state.core.consumed_tags(tag).map(|tag| (tag, 1));
        for (tag, count) in loaded.chain(state.consumed.tally.covered_by(tag)) {
            visit(tag, count);
        }
    });
}

fn update_tally() {
    let outdated = state(|state| {
        let (tally, ledger) = (&mut state.consumed.tally, &state.core.ledger);
        (!tally.is_up_to_date(ledger)).then(|| (take(tally), ledger.clone()))
    });
    if let Some((mut tally, ledger)) = outdated {
        tally.update(&ledger, &scenes_of(&ledger));
        state(|state| state.consumed.tally = tally);
    }
}

fn scenes_of(ledger: &Ledger) -> impl Fn(&ScopedId, &Record) -> Option<Policy> {
    |id, record| {
        let level = ledger.worlds.get(&id.world)?.scene.as_ref();
        authored::policy(level, &id.key, record)
    }
}

/// Consumes a one shot whose expression holds, or which the game has queued for deletion. Runs
/// game code.
pub fn catch_up(actor: &Actor) {
    conditions::test(actor);
    if actor.config().policy.persistence == Persistence::OneShot
        && actor.is_alive()
        && actor.is_killed()
    {
        actor.consume();
    }
}

/// Brings every actor up to date, and tells the game, so that a save holds the game's answer too.
pub fn catch_up_all() {
    conditions::test_all();
    announce();
}

/// Emits `actor_consumed` for each actor that was consumed since the last call. Runs game code.
pub fn announce() {
    for id in state(|state| state.core.take_newly_consumed()) {
        state(|state| state.consumed.announced += 1);
        engine::announce("actor_consumed", vslice![id.to_string()]);
    }
}

/// This number goes up whenever an actor is consumed in play.
pub fn consumptions() -> usize {
    state(|state| state.consumed.announced)
}

/// Whether the game would notice at once that the actor is consumed.
pub fn is_awaited(actor: &Actor) -> bool {
    let has_listener = || {
        let wsrf = Engine::singleton().get_singleton(&name!("WSRF"));
        wsrf.is_some_and(|wsrf| ffi::has_connections(wsrf.instance_id(), &name!("actor_consumed")))
    };
    let policy = &actor.config().policy;
    policy.persistence == Persistence::OneShot && (policy.consumed_tag.is_some() || has_listener())
}

/// Notes the tag that its scene files give an actor, by which a tag that code has set is told apart.
pub fn note_scene_tag(actor: &Actor) {
    if actor.config().policy.consumed_tag.is_some()
        && let Some(component) = engine::node(actor.component)
    {
        let stored = rebuild::stored_value(&component, &name!("consumed_tag"));
        let tag = stored.and_then(|text| config::tag(&text.try_to().ok()?));
        state(|state| state.core.note_scene_tag(actor.key(), tag));
    }
}

/// Gives a returning actor the tag that code had set, unless code has set one again.
pub fn restore_tag(actor: &Actor, record: &Record) {
    let remembered = &record.consumption;
    if remembered.is_tag_from_code
        && !state(|state| state.core.is_tag_from_code(actor.key()))
        && let Some(mut component) = engine::node(actor.component)
    {
        let text = remembered.tag.as_ref().map_or("", Tag::as_str);
        component.set("consumed_tag", &text.to_variant());
    }
}
