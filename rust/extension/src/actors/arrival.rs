//! Settles new actors: between its `_ready` and its first frame, each gets its baseline and then
//! its record.
//!
//! Actors that enter together are settled together, a few deferred calls after the last of them.

use std::mem::take;
use std::rc::Rc;

use engine::panics::contain;
use godot::classes::node::ProcessMode;
use godot::prelude::*;
use wsrf_core::world::actors::{Arrival, Effect, Ending, Event, Rewrite, State};

use super::actor::Actor;
use super::config::CaptureTiming;
use super::recording::RestoreProblems;
use super::spawners::{self, Counters};
use super::state::state;
use super::{
    baseline, conditions, departure, entry, laid_out, moved, one_time_spawns, pools, rebuild,
    registry, reporting, resources, returning, tiles, unsettled,
};
use crate::snapshot::tweens::Tweens;
use crate::snapshot::{Extent, Overlay, Shared, broken_paths, ownership};

/// This many deferred calls in a row come after an actor's own deferred set-up.
const SETTLE_DELAY: u32 = 3;

#[derive(Default)]
pub struct Arrivals {
    actors: Vec<Rc<Actor>>,
    /// Living actors whose lists of properties have changed.
    to_retake: Vec<Rc<Actor>>,
    /// The nodes that have entered the tree in this frame, since the actors last settled.
    added: Vec<InstanceId>,
    world_entered: bool,
    /// It is `None` while nothing is scheduled.
    steps_left: Option<u32>,
    is_settling: bool,
    /// The component that is told of a physics step, and the process mode that it had.
    physics_guard: Option<(InstanceId, ProcessMode)>,
}

impl Arrivals {
    pub fn note_added(&mut self, node: InstanceId) {
        self.added.push(node);
    }

    pub fn end_frame(&mut self) {
        if self.steps_left.is_none() {
            self.added = Vec::new();
        }
    }
}

fn arrivals<R>(borrow: impl FnOnce(&mut Arrivals) -> R) -> R {
    state(|state| borrow(&mut state.arrivals))
}

/// Whether every actor in the tree has its baseline and its record. That comes within a few
/// deferred calls.
pub fn is_settled() -> bool {
    arrivals(|arrivals| arrivals.steps_left.is_none() && !arrivals.is_settling)
}

pub fn enqueue(actor: &Rc<Actor>) {
    let needs_guard = arrivals(|arrivals| {
        arrivals.actors.push(actor.clone());
        arrivals.physics_guard.is_none()
    });
    if needs_guard
        && actor.config().needs_baseline()
        && let Some(mut guard) = engine::node(actor.component)
    {
        let mode = guard.get_process_mode();
        arrivals(|arrivals| arrivals.physics_guard = Some((actor.component, mode)));
        guard.set_process_mode(ProcessMode::ALWAYS);
        guard.set_physics_process_priority(i32::MIN);
        guard.set_physics_process_internal(true);
    }
    schedule();
}

pub fn take_baseline_again(actor: &Rc<Actor>) {
    arrivals(|arrivals| arrivals.to_retake.push(actor.clone()));
    schedule();
}

pub fn look_for_spawned() {
    arrivals(|arrivals| arrivals.world_entered = true);
    schedule();
}

pub fn schedule() {
    if arrivals(|arrivals| arrivals.steps_left.replace(SETTLE_DELAY)).is_none() {
        engine::defer(deferred_step);
    }
}

/// At start-up, or when it is added from input or physics, a node gets one physics step before any
/// deferred call. One component runs first in that step and switches off physics on the new actors,
/// so they can't move before their baseline.
pub fn guard_physics_step() {
    let actors = arrivals(|arrivals| arrivals.actors.clone());
    let roots = actors
        .iter()
        .filter(|actor| actor.config().needs_baseline())
        .filter_map(|actor| actor.node());
    for node in roots.flat_map(|root| engine::branch(&root)) {
        if !node.is_class("StateComponent") {
            engine::skip_physics_step(
                &node,
                engine::Processing {
                    script: true,
                    engine: true,
                },
            );
        }
    }
}

fn release_physics_guard() {
    if let Some((guard, mode)) = arrivals(|arrivals| arrivals.physics_guard.take())
        && let Some(mut guard) = engine::node(guard)
    {
        guard.set_physics_process_internal(false);
        guard.set_physics_process_priority(0);
        guard.set_process_mode(mode);
    }
    engine::end_skipped_step();
}

fn deferred_step() {
    contain(release_physics_guard);
    let is_due = arrivals(|arrivals| {
        arrivals.steps_left = arrivals.steps_left.and_then(|left| left.checked_sub(1));
        arrivals.is_settling = arrivals.steps_left.is_none();
        arrivals.is_settling
    });
    if !is_due {
        return engine::defer(deferred_step);
    }
    // The pump waits for this, so it must end even after a panic.
    contain(settle);
    arrivals(|arrivals| arrivals.is_settling = false);
    if is_settled() {
        ownership::forget_early_notes();
        contain(rebuild::end);
        reporting::end_job();
    }
}

fn settle() {
    let added = arrivals(|arrivals| take(&mut arrivals.added));
    let (mut actors, to_retake, world_entered) = arrivals(|arrivals| {
        (
            take(&mut arrivals.actors),
            take(&mut arrivals.to_retake),
            take(&mut arrivals.world_entered),
        )
    });
    if world_entered {
        departure::retire_orphans();
        pools::forget_freed();
    }
    unsettled::remember_stranded();
    for actor in to_retake.iter().filter(|actor| actor.is_alive()) {
        baseline::retake(actor, None);
    }
    actors.retain(|actor| !is_copy_of_moved(actor));
    actors.retain(|actor| admit(actor));
    spawners::take_counted_as_spawned(&mut actors, &added);
    rebuild::remove_duplicate_spawns(&mut actors);
    for actor in &actors {
        check_placement(actor);
    }
    let mut tweens = take_baselines(&actors);
    ownership::forget_tables();
    if world_entered && actors.iter().any(|actor| actor.remembers_values()) {
        ownership::note_tables();
        resources::release_unused();
    }
    resources::watch_baselines(&actors);
    note_spawned(&actors, world_entered);
    let newcomers = actors;
    let (actors, claims) = claim_records(&newcomers);
    let successors = rebuild::inherit_baselines(&actors);
    pools::note_listed(&newcomers);
    for actor in &newcomers {
        conditions::note_start(actor);
    }

    // Every record is written before any actor is removed, since a record may name one of those.
    let mut has_written = false;
    let mut outcomes = Vec::with_capacity(actors.len());
    for (actor, arrival) in actors.iter().zip(&claims) {
        let rewrite = arrival.rewrite(successors.get(&actor.node).copied(), &mut has_written);
        let extent = rewrite
            .filter(|_| actor.is_alive())
            .map(|rewrite| match rewrite {
                Rewrite::Record => Extent::Overlay,
                Rewrite::Everything => Extent::Everything,
            });
        let write = |extent| actor.apply_record(&arrival.claim.record, extent, &mut tweens);
        // A panic costs only this actor its record.
        outcomes.push(contain(|| extent.map(write)).flatten());
    }
    for actor in state(|state| take(&mut state.unresolved))
        .into_iter()
        .filter_map(registry::get)
    {
        actor.resolve_references();
    }
    resources::watch_met();
    for (actor, arrival) in actors.iter().zip(&claims) {
        let record = &arrival.claim.record;
        if actor.is_alive()
            && !moved::remove_if_elsewhere(actor, record)
            && record.destroyed
            && !super::worlds::was_root(actor.node)
        {
            departure::remove(actor, Ending::Destroyed);
        }
    }
    for ((actor, arrival), problems) in actors.iter().zip(&claims).zip(outcomes) {
        if actor.is_alive() {
            announce(
                actor,
                arrival,
                successors.contains_key(&actor.node),
                problems,
            );
        }
    }
    returning::bring_back(world_entered);
    engine::faults::point("settle");
}

/// Whether the actor's room has returned while the actor itself stands in another. It is then removed.
fn is_copy_of_moved(actor: &Actor) -> bool {
    if !actor.is(|state| matches!(state, State::Waiting { .. })) || rebuild::is_under_way() {
        return false;
    }
    let Some(holder) = registry::find(&actor.id).filter(|holder| !holder.has_left()) else {
        return false;
    };
    if moved::has_no_parent_to_return_to(&holder) || tiles::are_of_one_cell(holder.node, actor.node)
    {
        moved::replace_copy(&holder, actor);
        return true;
    }
    // The copy of an actor under a moved one goes with the copy of that one.
    let ancestors = registry::select(|core| core.ancestors(holder.key()).collect());
    ancestors.iter().any(|above| above.is_moved())
}

fn note_spawned(actors: &[Rc<Actor>], world_entered: bool) {
    let is_room = |actor: &Rc<Actor>| {
        actor.data().placement.source.is_some()
            && actor.id.spawned_host().is_none()
            && !actor.config().policy.spawned
    };
    if !world_entered && !rebuild::is_under_way() && actors.iter().any(is_room) {
        laid_out::begin_visit();
    }
    let mut counters = Counters::default();
    for actor in actors.iter().filter(|actor| actor.config().policy.spawned) {
        if actor.config().policy.outlives_its_world() {
            laid_out::recognize(actor);
        } else {
            counters.check_saved_count(actor);
            one_time_spawns::note_arrival(actor);
        }
    }
}

/// Whether the actor is still there to be settled, and has its ID.
fn admit(actor: &Actor) -> bool {
    let is_waiting = || actor.is(|state| matches!(state, State::Waiting { .. }));
    if let Some(node) = actor.node().filter(engine::is_present) {
        if is_waiting() {
            entry::take_id(actor);
        }
        if !is_waiting() {
            return actor.is(|state| matches!(state, State::Arriving { .. }));
        }
        refuse_duplicate(actor, &node);
    }
    if !actor.is_alive() {
        departure::end_now(actor);
    }
    false
}

fn refuse_duplicate(actor: &Actor, node: &Gd<Node>) {
    let Some(holder) = registry::find(&actor.id) else {
        return;
    };
    if !rebuild::is_under_way() {
        return engine::error(format!(
            "{} has the same ID as {} ({}), so WSRF ignores it. Give it another stable_id, call WSRF.assign_id \
             before adding it, or set its origin to Runtime if it is spawned.",
            actor.path(),
            holder.path(),
            actor.id,
        ));
    }
    // A re-created actor has brought a second copy of one that outlived it.
    engine::remove_quietly(node);
    // The duplicate that was just freed had the holder's name and sibling index. Give them back.
    if let Some(mut node) = holder.node().filter(|_| holder.is_under_its_parent()) {
        holder.placement().apply(&mut node, 0);
    }
}

fn check_placement(actor: &Actor) {
    let Some(node) = actor.node().filter(|node| actor.note_placement(node)) else {
        return;
    };
    super::player::arrived(actor, &node);
    for path in broken_paths(&node, &actor.config().settings.paths) {
        engine::error(format!(
            "the StateComponent of {} lists \"{path}\", which the actor doesn't have. Write `property`, `Node:property` or `Node:`.",
            actor.path(),
        ));
    }
}

fn take_baselines(actors: &[Rc<Actor>]) -> Tweens {
    let shared = Shared::default();
    let is_due = |actor: &&Rc<Actor>| {
        let is_remembered = || state(|state| state.core.ledger.record(&actor.id).is_some());
        actor.first_baseline().is_none() && (actor.config().needs_baseline() || is_remembered())
    };
    let snapshots: Vec<_> = actors
        .iter()
        .filter(is_due)
        .filter_map(|actor| Some((actor, contain(|| actor.snapshot(&shared))??)))
        .collect();
    let tweens = Tweens::of(
        snapshots
            .iter()
            .flat_map(|(_, snapshot)| snapshot.node_ids()),
    );
    for (actor, mut snapshot) in snapshots {
        tweens.note_in(&mut snapshot);
        actor.data().first_baseline = Some(Rc::new(snapshot));
        if actor.config().settings.capture_timing == CaptureTiming::Manual {
            actor.extras_mut().provisional = Some(Overlay::default());
        }
    }
    tweens
}

/// Makes the actors live. Gives those that have a past, in their order, with what each finds.
fn claim_records(actors: &[Rc<Actor>]) -> (Vec<Rc<Actor>>, Vec<Arrival>) {
    let mut found = rustc_hash::FxHashMap::default();
    let mut returning = Vec::new();
    for actor in actors {
        if let Effect::Settle(arrival) = actor.handle(Event::Settled) {
            found.insert(actor.key(), *arrival);
            returning.push(actor.clone());
        }
    }
    let sorted = registry::sorted(&returning).into_iter();
    sorted
        .filter_map(|actor| found.remove(&actor.key()).map(|arrival| (actor, arrival)))
        .unzip()
}

/// `problems` is set if anything was written to the actor.
fn announce(
    actor: &Actor,
    arrival: &Arrival,
    is_successor: bool,
    problems: Option<RestoreProblems>,
) {
    let reset = arrival.claim.reset.as_ref();
    if is_successor && let Some(node) = actor.node() {
        reporting::report(|report| {
            report.recreated += u32::from(reset.is_some() || report.request.reason.is_empty());
        });
        engine::announce("actor_recreated", vslice![node]);
    }
    if let Some(problems) = problems {
        reporting::finish(actor, problems, reset);
    }
}
