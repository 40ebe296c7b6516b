//! What happens between an actor's `_ready` and its first frame: its baseline, then its record.
//!
//! Actors that enter together are settled together, a few deferred calls after the last of them.

use std::rc::Rc;

use engine::{Link, shared};
use godot::classes::node::ProcessMode;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::Claim;

use super::actor::{Actor, Life};
use super::departure::{self, Cause};
use super::recording::Trouble;
use super::registry::{self, registry};
use super::setup::CaptureTiming;
use super::{baseline, entry, order, rebuild, reporting, spawned};
use crate::snapshot::tweens::Tweens;
use crate::snapshot::{Extent, Overlay, Shared, broken_paths};

/// This many deferred calls in a row come after an actor's own deferred set-up.
const HOPS: u32 = 3;

#[derive(Default)]
struct Arrivals {
    actors: Vec<Rc<Actor>>,
    /// Living actors whose property lists have changed.
    to_retake: Vec<Rc<Actor>>,
    world_entered: bool,
    /// `None` while nothing is scheduled.
    hops_left: Option<u32>,
    is_settling: bool,
    /// The component that is told of a physics step, and the process mode that it had.
    lookout: Option<(InstanceId, ProcessMode)>,
    /// Nodes kept from a physics step, each with its two switches as they were.
    held: Vec<(InstanceId, bool, bool)>,
}

shared!(fn arrivals() -> Arrivals);

/// Whether every actor in the tree has its baseline and its record. It comes within a few deferred calls.
pub fn is_settled() -> bool {
    arrivals(|arrivals| arrivals.hops_left.is_none() && !arrivals.is_settling)
}

pub fn enqueue(actor: &Rc<Actor>) {
    let needs_lookout = arrivals(|arrivals| {
        arrivals.actors.push(actor.clone());
        arrivals.lookout.is_none()
    });
    if needs_lookout
        && actor.setup().needs_baseline()
        && let Some(mut lookout) = engine::node(actor.component)
    {
        arrivals(|arrivals| arrivals.lookout = Some((actor.component, lookout.get_process_mode())));
        lookout.set_process_mode(ProcessMode::ALWAYS);
        lookout.set_physics_process_priority(i32::MIN);
        lookout.set_physics_process_internal(true);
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
    if arrivals(|arrivals| arrivals.hops_left.replace(HOPS)).is_none() {
        engine::defer(hop);
    }
}

/// At start-up, or when added from input or physics, a node gets one physics step before any
/// deferred call. The lookout comes first in that step, and keeps the newcomers out of it.
pub fn hold_physics() {
    let actors = arrivals(|arrivals| arrivals.actors.clone());
    let roots = actors
        .iter()
        .filter(|actor| actor.setup().needs_baseline())
        .filter_map(|actor| actor.node());
    for mut node in roots.flat_map(|root| engine::branch(&root)) {
        let (by_script, by_engine) = (
            node.is_physics_processing(),
            node.is_physics_processing_internal(),
        );
        if (by_script || by_engine) && !node.is_class("StateComponent") {
            arrivals(|arrivals| {
                arrivals
                    .held
                    .push((node.instance_id(), by_script, by_engine))
            });
            node.set_physics_process(false);
            node.set_physics_process_internal(false);
        }
    }
}

fn release_physics() {
    let (lookout, held) =
        arrivals(|arrivals| (arrivals.lookout.take(), std::mem::take(&mut arrivals.held)));
    if let Some((mut lookout, mode)) =
        lookout.and_then(|(id, mode)| Some((engine::node(id)?, mode)))
    {
        lookout.set_physics_process_internal(false);
        lookout.set_physics_process_priority(0);
        lookout.set_process_mode(mode);
    }
    for (id, by_script, by_engine) in held {
        if let Some(mut node) = engine::node(id) {
            node.set_physics_process(by_script);
            node.set_physics_process_internal(by_engine);
        }
    }
}

fn hop() {
    release_physics();
    let is_due = arrivals(|arrivals| {
        arrivals.hops_left = arrivals.hops_left.and_then(|left| left.checked_sub(1));
        arrivals.is_settling = arrivals.hops_left.is_none();
        arrivals.is_settling
    });
    if !is_due {
        return engine::defer(hop);
    }
    settle();
    arrivals(|arrivals| arrivals.is_settling = false);
    if is_settled() {
        rebuild::end();
        reporting::end_job();
    }
}

fn settle() {
    use std::mem::take;
    let (mut actors, to_retake, world_entered) = arrivals(|arrivals| {
        (
            take(&mut arrivals.actors),
            take(&mut arrivals.to_retake),
            take(&mut arrivals.world_entered),
        )
    });
    to_retake
        .iter()
        .filter(|actor| actor.is_live())
        .for_each(|actor| baseline::retake(actor, None));
    actors.retain(admit);
    rebuild::remove_echoes(&mut actors);
    actors.iter().for_each(|actor| move_in(actor));
    let tweens = take_baselines(&actors);

    actors.retain(|actor| actor.life.get() == Life::Arriving);
    actors.iter().for_each(|actor| actor.life.set(Life::Live));
    actors.retain(|actor| has_a_past(actor));
    let actors = order::sorted(actors);
    let successors = rebuild::succeed(&actors);
    // All records first: one may name an actor that is about to be removed again.
    let mut batch = Batch {
        tweens,
        successors,
        is_disturbed: false,
    };
    let outcomes: Vec<_> = actors
        .iter()
        .map(|actor| apply_record(actor, &mut batch))
        .collect();
    for actor in registry(|registry| take(&mut registry.waiting)).into_values() {
        actor.resolve_references();
    }
    for (actor, _) in actors
        .iter()
        .zip(&outcomes)
        .filter(|(actor, outcome)| outcome.claim.record.destroyed && actor.is_live())
    {
        departure::remove(actor, Cause::Destroyed);
    }
    for (actor, outcome) in actors
        .iter()
        .zip(outcomes)
        .filter(|(actor, _)| actor.is_live())
    {
        announce(actor, outcome);
    }
    spawned::bring_back(world_entered);
}

/// Whether the actor is still there to be settled, and has its ID.
fn admit(actor: &Rc<Actor>) -> bool {
    let node = actor
        .node()
        .filter(|node| node.is_inside_tree() && !engine::is_leaving(node));
    if node.is_some() && actor.life.get() == Life::Contending {
        entry::take_id(actor);
    }
    match (node, actor.life.get()) {
        (Some(_), Life::Arriving) => return true,
        // A re-created actor has made again what outlived it.
        (Some(node), Life::Contending) if rebuild::is_under_way() => {
            engine::remove_quietly(&node);
            registry::find(&actor.id).inspect(|original| take_back_seat(original));
        }
        (Some(_), Life::Contending) => engine::error(format!(
            "{} has the same ID as {} ({}), so WSRF ignores it. Give it another stable_id, call WSRF.assign_id \
             before adding it, or set its origin to Runtime if it is spawned.",
            actor.path(),
            registry::find(&actor.id)
                .map(|holder| holder.path())
                .unwrap_or_default(),
            actor.id,
        )),
        (_, Life::Live | Life::Dead) => return false,
        _ => {}
    }
    departure::retire(actor);
    false
}

/// An actor that went home while its double stood there has yet to get its name and place.
fn take_back_seat(actor: &Actor) {
    let home = actor.state().home.clone();
    if let Some(mut node) = actor
        .node()
        .filter(|node| node.get_parent() == home.parent.node())
    {
        rebuild::take_seat(&mut node, &home, 0);
    }
}

/// Completes what is known of its home, now that the nodes around it are there.
fn move_in(actor: &Actor) {
    let Some(node) = actor.node().filter(|_| actor.state().home.index < 0) else {
        return;
    };
    let Some(parent) = node.get_parent() else {
        return;
    };
    let index = node.get_index();
    let next = (index + 1 < parent.get_child_count())
        .then(|| parent.get_child(index + 1))
        .flatten();
    let above = engine::lineage(&parent).find_map(|above| registry::of_node(above.instance_id()));
    // IDs that the game assigns could make two actors each other's home.
    let above =
        above.filter(|above| order::actors_above(above).all(|further| further.id != actor.id));
    let setup = actor.setup();
    let mut state = actor.state();
    state.authored = setup.clone();
    let home = &mut state.home;
    if home.parent.id() != parent.instance_id() {
        home.parent = Link::to(parent.instance_id());
    }
    (home.index, home.name) = (index, node.get_name());
    home.next_sibling = next.map(|next| Link::to(next.instance_id()));
    home.above = above.map(|above| above.id.clone());
    drop(state);
    for path in broken_paths(&node, &setup.settings.paths) {
        engine::error(format!(
            "the StateComponent of {} lists \"{path}\", which the actor doesn't have. Write `property`, `Node:property` or `Node:`.",
            actor.path(),
        ));
    }
}

fn take_baselines(actors: &[Rc<Actor>]) -> Tweens {
    let shared = Shared::default();
    let is_due = |actor: &&Rc<Actor>| {
        let is_remembered = || registry(|registry| registry.ledger.record(&actor.id).is_some());
        actor.first_baseline().is_none() && (actor.setup().needs_baseline() || is_remembered())
    };
    let snapshots: Vec<_> = actors
        .iter()
        .filter(is_due)
        .filter_map(|actor| Some((actor, actor.snapshot(&shared)?)))
        .collect();
    let tweens = Tweens::of(
        snapshots
            .iter()
            .flat_map(|(_, snapshot)| snapshot.node_ids()),
    );
    for (actor, mut snapshot) in snapshots {
        tweens.note_in(&mut snapshot);
        actor.state().first = Some(Rc::new(snapshot));
        if actor.setup().settings.capture_timing == CaptureTiming::Manual {
            actor.state().rare().provisional = Some(Overlay::default());
        }
    }
    tweens
}

fn has_a_past(actor: &Actor) -> bool {
    actor
        .state()
        .peek(|rare| rare.predecessor.is_some() || rare.retired_in.is_some())
        || registry(|registry| registry.ledger.record(&actor.id).is_some())
}

struct Outcome {
    claim: Claim,
    /// Set if anything was written.
    trouble: Option<Trouble>,
    is_successor: bool,
}

struct Batch {
    tweens: Tweens,
    /// The re-created actors, each with whether it came out just as its baseline.
    successors: FxHashMap<InstanceId, bool>,
    /// Whether anything was written, so that a setter may have changed any of them since.
    is_disturbed: bool,
}

fn apply_record(actor: &Rc<Actor>, batch: &mut Batch) -> Outcome {
    let authored = actor.state().authored.clone();
    let (mut claim, era) = registry(|registry| {
        (
            registry.ledger.claim(&actor.id, &authored.policy),
            registry.era,
        )
    });
    let (due, retired_in) = actor
        .state()
        .peek(|rare| (rare.due.take(), rare.retired_in.take()));
    claim.reset = claim.reset.or(due);
    claim.record.consumed |= actor.consumed.get() && retired_in.is_none();
    let is_as_baseline = batch.successors.get(&actor.node).copied();
    batch.is_disturbed |=
        claim.record.has_values() || retired_in.is_some() || is_as_baseline == Some(false);
    let extent = match (retired_in, is_as_baseline) {
        // A level that the game kept outside the tree is as it was, unless something happened meanwhile.
        (Some(then), _) => (then != era || claim.reset.is_some()).then_some(Extent::Everything),
        (None, Some(_)) if batch.is_disturbed => Some(Extent::Everything),
        (None, Some(_)) => Some(Extent::Overlay),
        (None, None) => {
            (claim.reset.is_some() || !claim.record.is_blank()).then_some(Extent::Overlay)
        }
    };
    let trouble = extent
        .filter(|_| actor.is_live())
        .map(|extent| actor.take_on(&claim.record, extent, &mut batch.tweens));
    Outcome {
        claim,
        trouble,
        is_successor: is_as_baseline.is_some(),
    }
}

fn announce(actor: &Actor, outcome: Outcome) {
    if outcome.is_successor
        && let Some(node) = actor.node()
    {
        reporting::report(|report| {
            report.recreated +=
                u32::from(outcome.claim.reset.is_some() || report.request.reason.is_empty())
        });
        engine::announce("actor_recreated", &[node.to_variant()]);
    }
    if let Some(trouble) = outcome.trouble {
        reporting::finish(actor, trouble, outcome.claim.reset.as_ref());
    }
}
