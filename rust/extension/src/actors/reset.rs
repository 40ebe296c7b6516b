//! Resets and loads. Both bring a set of actors to a state: in place where that is exact, and else
//! by making them anew.

use std::rc::Rc;

use engine::ffi;
use wsrf_core::world::{Ledger, Record, Recreate, ResetRequest, ScopedId, Verdict};

use super::actor::{Actor, Life};
use super::departure::{self, Cause};
use super::registry::{self, registry};
use super::reporting::{self, Job};
use super::{arrival, consumption, entry, order, rebuild, worlds};
use crate::snapshot::tweens::Tweens;
use crate::snapshot::{Extent, Overlay, Snapshot};

/// Whom a reset is for.
pub enum Target {
    /// The request's region.
    Region,
    Actor(ScopedId),
    /// A player's own respawn. One that the game freed is re-created.
    Player(u32),
}

enum Step {
    Reset,
    TakeOn(Box<Record>),
    Rebuild,
}

/// Runs game code. Call it only while [`super::is_settled`].
pub fn reset(request: &ResetRequest, target: Target) -> Job {
    let job = Job::begin(request);
    let single = match &target {
        Target::Region => None,
        Target::Actor(id) => Some(id.clone()),
        Target::Player(index) => Some(entry::player_id(*index)),
    };
    let gather = || match &single {
        Some(id) => registry::find(id).into_iter().collect(),
        None => {
            let mut actors = registry(|registry| registry.in_region(&request.region));
            actors.retain(|actor| actor.player.is_none());
            actors
        }
    };
    let mut steps = Vec::new();
    for actor in order::sorted(without_the_leaving(gather())) {
        let must_live = matches!(target, Target::Player(_)) && actor.life.get() == Life::Dead;
        steps.extend(plan_reset(&actor, request, must_live).map(|step| (actor, step)));
    }
    let doubt = registry(|registry| match &single {
        Some(id) => {
            registry.ledger.owe(id, request);
            None
        }
        None => {
            registry.ledger.log(request);
            registry.ledger.unknown_region_warning(&request.region)
        }
    });
    if let Some(doubt) = doubt {
        engine::warn(&doubt);
        reporting::warn(doubt);
    }
    carry_out(steps, Some(request));
    job
}

/// Replaces all that is remembered, and makes every live actor what `ledger` says: a load, a roll
/// back or, with an empty ledger, a new game. Runs game code. Call it only while [`super::is_settled`].
pub fn restore(mut ledger: Ledger) -> Job {
    let job = Job::begin(&ResetRequest::new("*", "", true));
    let actors = registry(|registry| registry.by_id.values().cloned().collect());
    let mut steps = Vec::new();
    for actor in order::sorted(without_the_leaving(actors)) {
        steps.extend(plan_load(&actor, &ledger).map(|step| (actor, step)));
    }
    for (actor, _) in steps
        .iter()
        .filter(|(actor, step)| actor.is_live() && matches!(step, Step::TakeOn(_)))
    {
        ledger.forget(&actor.id);
    }
    for world in worlds::loaded_worlds() {
        ledger.note_world(&world.id, world.scene.as_ref());
    }
    registry(|registry| registry.replace_ledger(ledger));
    carry_out(steps, None);
    arrival::look_for_spawned();
    job
}

/// All that is remembered, live actors included. Runs game code.
pub fn capture() -> Ledger {
    let mut actors: Vec<_> = registry(|registry| registry.by_id.values().cloned().collect());
    actors.retain(|actor| actor.is_live());
    let mut ledger = registry(|registry| registry.ledger.clone());
    for actor in actors {
        let is_killed = departure::is_killed(&actor);
        let parting = actor.state().peek(|rare| rare.parting.clone());
        let mut record = parting.unwrap_or_else(|| actor.record(is_killed));
        let policy = &actor.setup().policy;
        if is_killed {
            record.destroy(policy);
        }
        if !record.is_blank() {
            ledger.remember(&actor.id, record, policy);
        }
    }
    ledger
}

/// Completes the departures that the game has begun, so that each actor is either here or gone.
fn without_the_leaving(mut actors: Vec<Rc<Actor>>) -> Vec<Rc<Actor>> {
    departure::retire_detached();
    for actor in actors.iter().filter(|actor| actor.is_live()) {
        let queued = ffi::lineage(actor.node).filter(|node| ffi::is_queued_for_deletion(*node));
        match queued.last().and_then(engine::node) {
            // The kill is the game's own, so its handlers run.
            Some(node)
                if registry::of_node(node.instance_id())
                    .is_some_and(|top| departure::is_killed(&top)) =>
            {
                node.free()
            }
            Some(room) => departure::unload(&room),
            None => {}
        }
    }
    actors.retain(|actor| matches!(actor.life.get(), Life::Live | Life::Dead));
    actors
}

/// Decides what a reset does to an actor, and removes it if that is part of it.
fn plan_reset(actor: &Rc<Actor>, request: &ResetRequest, must_live: bool) -> Option<Step> {
    let consumed = if actor.is_live() {
        consumption::check(actor)
    } else {
        actor.consumed.get()
    };
    let verdict = if must_live {
        Verdict::Restore
    } else {
        actor.setup().policy.verdict(request, consumed)
    };
    let is_pooled = || actor.state().peek(|rare| rare.parting.is_some());
    match (verdict, actor.life.get()) {
        (Verdict::Restore, Life::Live) => {
            let baseline = actor.baseline(request.forced);
            if !baseline
                .is_some_and(|baseline| must_be_replaced(actor, &baseline, &Overlay::default()))
            {
                return Some(Step::Reset);
            }
            reporting::started(actor, request);
            departure::remove(actor, Cause::Replaced);
        }
        (Verdict::Restore, Life::Dead) => {}
        (Verdict::Remove, Life::Live) if !is_pooled() => {
            reporting::started(actor, request);
            departure::remove(actor, Cause::Swept);
            reporting::report(|report| report.removed += 1);
            return None;
        }
        _ => {
            reporting::report(|report| report.skipped += 1);
            return None;
        }
    }
    actor.state().rare().due = Some(request.clone());
    Some(Step::Rebuild)
}

fn plan_load(actor: &Rc<Actor>, ledger: &Ledger) -> Option<Step> {
    let authored = actor.state().authored.clone();
    let record = ledger.preview(&actor.id, &authored.policy).record;
    let is_pooled = actor.state().peek(|rare| rare.parting.is_some());
    match (actor.life.get(), authored.policy.spawned, record.destroyed) {
        (Life::Live, true, _) if !is_pooled => {
            departure::remove(actor, Cause::Swept);
            reporting::report(|report| report.removed += 1);
        }
        (Life::Dead, true, _) => departure::forget(actor),
        (Life::Live, false, true) if !worlds::was_root(actor.node) => {
            actor.consumed.set(record.consumed);
            departure::remove(actor, Cause::Destroyed);
        }
        (Life::Live, false, _) => {
            let first = actor.first_baseline()?;
            if !must_be_replaced(actor, &first, &first.losses(&record.changes)) {
                return Some(Step::TakeOn(Box::new(record)));
            }
            departure::remove(actor, Cause::Replaced);
            return Some(Step::Rebuild);
        }
        (Life::Dead, false, false) => return Some(Step::Rebuild),
        _ => {}
    }
    if actor.life.get() == Life::Dead {
        actor.consumed.set(record.consumed);
        actor.reconfigure(
            super::recording::edited(&actor.setup().settings, &authored.settings, &record),
            authored.inherited_regions.clone(),
        );
    }
    None
}

fn must_be_replaced(actor: &Actor, baseline: &Snapshot, overlay: &Overlay) -> bool {
    let wanted = match actor.setup().settings.recreate {
        Recreate::WhenNeeded => !baseline.can_restore_exactly(overlay),
        Recreate::Always => true,
        Recreate::OnlyIfFreed => false,
    };
    wanted && actor.can_be_replaced()
}

fn carry_out(steps: Vec<(Rc<Actor>, Step)>, request: Option<&ResetRequest>) {
    // The carried go home first, so that only the seats of the dead are empty.
    (steps.iter())
        .filter(|(actor, step)| !matches!(step, Step::Rebuild) && actor.player.is_none())
        .for_each(|(actor, _)| actor.go_home());
    let to_rebuild = steps
        .iter()
        .filter(|(_, step)| matches!(step, Step::Rebuild));
    let mut built = rebuild::prepare(to_rebuild.map(|(actor, _)| actor));
    let in_place = steps.iter().filter(|(actor, _)| actor.is_live());
    let baselines: Vec<_> = in_place
        .filter_map(|(actor, _)| actor.baseline(request.is_none_or(|request| request.forced)))
        .collect();
    let mut tweens = Tweens::of(baselines.iter().flat_map(|baseline| baseline.node_ids()));
    for (actor, step) in steps {
        if let (Step::Reset, Some(request), true) = (&step, request, actor.is_live()) {
            reporting::started(&actor, request);
        }
        let trouble = match step {
            Step::Rebuild => {
                built.add(&actor);
                continue;
            }
            _ if !actor.is_live() => continue,
            Step::Reset => {
                actor.return_to_baseline(request.is_some_and(|request| request.forced), &mut tweens)
            }
            Step::TakeOn(record) => actor.take_on(&record, Extent::Everything, &mut tweens),
        };
        reporting::report(|report| report.restored += u32::from(trouble.failures.is_empty()));
        reporting::finish(&actor, trouble, request);
    }
    arrival::schedule();
}
