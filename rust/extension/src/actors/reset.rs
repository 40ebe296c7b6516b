//! Carries out resets and loads. Both bring a set of actors to a state: in place where that is
//! exact, and else by making them anew.
//!
//! A panic is contained for each actor. It fails the operation, but the other actors, of which some
//! are removed already, are still brought to their state.

use std::rc::Rc;

use engine::ffi;
use engine::panics::contain;
use rustc_hash::FxHashSet;
use wsrf_core::world::actors::{Actors, Effect, Ending, Event, Identity, Key};
use wsrf_core::world::{Ledger, Record, ResetRequest, ScopedId, Verdict, WorldId};

use super::actor::Actor;
use super::replacing::must_be_replaced;
use super::reporting::{self, Job};
use super::spawners::Counters;
use super::state::state;
use super::{
    arrival, conditions, departure, former_ids, laid_out, moved, one_time_spawns, ownership,
    placement, pools, rebuild, registry, resources, tiles, worlds,
};
use crate::snapshot::ownership::forget_tables;
use crate::snapshot::tweens::Tweens;
use crate::snapshot::{Extent, Overlay};

/// Whom a reset is for.
pub enum Target {
    /// The actors of the request's region.
    Region,
    Actor(ScopedId),
    /// A player's own respawn. One that the game freed is re-created.
    Player(u32),
}

/// What is left to do to an actor once every actor that must go has been removed.
enum Step {
    Restore,
    Apply(Box<Record>),
    Rebuild,
}

/// Removes the spawned actors of one reset or load, with care for the pools and spawners around them.
struct Removal<'a> {
    is_restored: &'a dyn Fn(&Actor) -> bool,
    counters: Counters,
}

impl Removal<'_> {
    fn remove(&mut self, actor: &Actor, why: Ending) {
        let Some(node) = actor.node().filter(|_| why == Ending::Removed) else {
            return departure::remove(actor, why);
        };
        if pools::return_to_pool(&node) {
            return;
        }
        let is_restored = |node| {
            ffi::lineage(node)
                .find_map(registry::of_node)
                .is_some_and(|actor| (self.is_restored)(&actor))
        };
        pools::check_unlisted(&node, &is_restored);
        one_time_spawns::note_removal(actor, &node, &is_restored);
        let spawners = self
            .counters
            .of(actor.node)
            .into_iter()
            .map(|(spawner, _)| spawner);
        let spawners: Vec<_> = spawners.filter(|spawner| !is_restored(*spawner)).collect();
        departure::remove_telling(actor, why, &spawners);
    }
}

/// Runs game code. Call it only while [`super::is_settled`].
pub fn reset(request: &ResetRequest, target: Target) -> Job {
    let job = Job::begin(request);
    let is_respawn = matches!(target, Target::Player(_));
    let only = match target {
        Target::Region => None,
        Target::Actor(id) => Some(id),
        Target::Player(index) => Some(Identity::of_player(index).id),
    };
    let mut steps = Vec::new();
    let is_restored = |actor: &Actor| {
        let policy = &actor.config().policy;
        only.as_ref()
            .map_or_else(|| policy.is_reached_by(request), |id| *id == actor.id)
            && policy.verdict(request, actor.is_consumed()) == Verdict::Restore
    };
    let mut removal = Removal {
        is_restored: &is_restored,
        counters: Counters::default(),
    };
    let actors = gather(|core| core.reached_by(request, only.as_ref()));
    contain(|| ownership::release_handed_on(actors.iter().filter(|actor| is_restored(actor))));
    for actor in actors {
        let step = contain(|| plan_reset(&actor, request, is_respawn, &mut removal));
        steps.extend(step.flatten().map(|step| (actor, step)));
    }
    let warning = state(|state| {
        state.core.log_reset(request, only.as_ref());
        let ledger = only.is_none().then_some(&state.core.ledger)?;
        ledger.unknown_region_warning(&request.region)
    });
    if let Some(warning) = warning {
        engine::warn(&warning);
        reporting::warn(warning);
    }
    carry_out(steps, Some(request));
    job
}

/// Replaces all that is remembered, and makes every loaded actor what `ledger` says. That is a
/// load, a roll back or, with an empty ledger, a new game. Runs game code. Call it only while
/// [`super::is_settled`].
pub fn restore(ledger: Ledger) -> Job {
    replace(ledger, None)
}

/// Does to one world what a new game does to all.
pub fn forget(world: &WorldId) -> Job {
    let resets = state(|state| state.core.ledger.resets.clone());
    let ledger = Ledger {
        resets,
        ..Ledger::default()
    };
    replace(ledger, Some(world))
}

fn replace(mut ledger: Ledger, only: Option<&WorldId>) -> Job {
    let job = Job::begin(&ResetRequest::new("*", "", true));
    former_ids::update(&mut ledger);
    laid_out::add_missing(&mut ledger);
    let mut steps = Vec::new();
    let mut removal = Removal {
        is_restored: &|_| true,
        counters: Counters::default(),
    };
    let actors = gather(|core| only.map_or_else(|| core.holders(), |world| core.in_world(world)));
    if only.is_none() {
        resources::watch_before_load(&actors);
    }
    contain(|| ownership::release_handed_on(actors.iter()));
    for actor in actors {
        let step = contain(|| plan_load(&actor, &ledger, &mut removal));
        steps.extend(step.flatten().map(|step| (actor, step)));
    }
    for world in worlds::loaded_worlds() {
        ledger.note_world(&world.id, world.scene.as_ref());
    }
    state(|state| match only {
        Some(world) => state.core.replace_world(world, ledger),
        None => state.core.replace_ledger(ledger),
    });
    if only.is_none() {
        resources::restore();
    }
    forget_tables();
    carry_out(steps, None);
    resources::watch_met();
    arrival::look_for_spawned();
    job
}

/// Gives the chosen actors in their order. First it completes the departures that the game has
/// begun, so that each is either here or gone.
fn gather(choose: impl FnOnce(&Actors) -> Vec<Key>) -> Vec<Rc<Actor>> {
    tiles::before_writing();
    departure::retire_orphans();
    let mut actors = registry::select(choose);
    departure::end_detached();
    for actor in actors.iter().filter(|actor| actor.is_alive()) {
        let queued = ffi::lineage(actor.node).filter(|node| ffi::is_queued_for_deletion(*node));
        let Some(top) = queued.last().and_then(engine::node) else {
            continue;
        };
        if registry::of_node(top.instance_id()).is_some_and(|top| top.is_killed()) {
            // The kill is the game's own, so its handlers run.
            top.free();
        } else {
            departure::note_unloading(&top);
        }
    }
    actors.retain(|actor| actor.is(|state| state.is_alive() || state.is_dead()));
    registry::sorted(&actors)
}

/// Asks the core what the reset does to an actor, and removes the actor if that is part of it.
fn plan_reset(
    actor: &Actor,
    request: &ResetRequest,
    is_respawn: bool,
    removal: &mut Removal,
) -> Option<Step> {
    conditions::test(actor);
    let is_revival = is_respawn && actor.is_dead();
    match actor.handle(if is_revival {
        Event::Revive(request)
    } else {
        Event::Reset(request)
    }) {
        Effect::Restore if moved::has_no_parent_to_return_to(actor) => {
            // It gets this reset when its own room returns.
            reporting::started(actor, request);
            departure::remove(actor, Ending::Unloaded);
            reporting::report(|report| report.removed += 1)
        }
        Effect::Restore => {
            let baseline = actor.baseline(request.forced);
            if !baseline
                .is_some_and(|baseline| must_be_replaced(actor, &baseline, &Overlay::default()))
            {
                return Some(Step::Restore);
            }
            reporting::started(actor, request);
            departure::remove(actor, Ending::Unloaded);
            actor.handle(Event::Revive(request));
            return Some(Step::Rebuild);
        }
        Effect::Rebuild => return Some(Step::Rebuild),
        Effect::Free(why) => {
            reporting::started(actor, request);
            removal.remove(actor, why);
            reporting::report(|report| report.removed += 1)
        }
        _ => {
            // A player that ignores its own death must still get its health back.
            if let Some(player) = actor.player.filter(|_| is_respawn) {
                super::refill(player);
            }
            reporting::report(|report| report.skipped += 1)
        }
    };
    None
}

fn plan_load(actor: &Rc<Actor>, ledger: &Ledger, removal: &mut Removal) -> Option<Step> {
    let is_world_root = worlds::was_root(actor.node);
    let load = || {
        actor.handle(Event::Load {
            ledger,
            is_world_root,
        })
    };
    let mut effect = load();
    match effect {
        Effect::Apply(record)
            if moved::is_elsewhere(actor, &record)
                || (!record.is_moved() && moved::has_no_parent_to_return_to(actor)) =>
        {
            departure::remove(actor, Ending::Unloaded);
            return None;
        }
        Effect::Apply(record) => {
            let first = actor.first_baseline()?;
            if !must_be_replaced(actor, &first, &first.losses(&record.changes)) {
                return Some(Step::Apply(record));
            }
            departure::remove(actor, Ending::Unloaded);
            effect = load();
        }
        Effect::Free(why) => {
            removal.remove(actor, why);
            reporting::report(|report| report.removed += u32::from(why == Ending::Removed));
            effect = load();
        }
        _ => {}
    }
    if let Effect::Edit(edits) = &effect {
        let authored = actor.data().authored.clone();
        let settings = actor.config().settings.edited(&authored.settings, edits);
        actor.reconfigure(settings, authored.inherited_regions.clone());
    }
    (effect == Effect::Rebuild).then_some(Step::Rebuild)
}

/// `request` is `None` for a load.
fn carry_out(steps: Vec<(Rc<Actor>, Step)>, request: Option<&ResetRequest>) {
    for (actor, _) in &steps {
        super::player::before_restore(actor);
    }
    // Move reparented and pooled actors back first. Rebuilt actors work out their index from the
    // gaps among their siblings.
    let returns =
        |actor: &&Actor| actor.player.is_none() && actor.node().is_some() && !actor.is_killed();
    placement::return_to_parents(steps.iter().map(|(actor, _)| &**actor).filter(returns));
    let forced = request.is_none_or(|request| request.forced);
    contain(|| remake_lost_parents(&steps, forced));
    let to_rebuild = steps.iter().filter(|(actor, step)| {
        matches!(step, Step::Rebuild) && actor.node().is_none_or(|node| engine::is_leaving(&node))
    });
    let mut built = rebuild::prepare(to_rebuild.map(|(actor, _)| actor));
    let in_place = steps.iter().filter(|(actor, _)| actor.is_alive());
    let baselines: Vec<_> = in_place
        .filter_map(|(actor, _)| actor.baseline(forced))
        .collect();
    let mut tweens = Tweens::of(baselines.iter().flat_map(|baseline| baseline.node_ids()));
    let mut take = |actor: Rc<Actor>, step: Step| {
        if let (Step::Restore, Some(request)) = (&step, request)
            && actor.is_alive()
        {
            reporting::started(&actor, request);
        }
        let problems = match step {
            Step::Rebuild => return built.add(&actor),
            _ if !actor.is_alive() => return,
            Step::Restore => actor.return_to_baseline(forced, &mut tweens),
            Step::Apply(record) => {
                let problems = actor.apply_record(&record, Extent::Everything, &mut tweens);
                built.note_move(&actor);
                problems
            }
        };
        reporting::report(|report| report.restored += u32::from(problems.failures.is_empty()));
        reporting::finish(&actor, problems, request);
    };
    for (actor, step) in steps {
        contain(|| take(actor, step));
    }
    built.add_tiles();
    arrival::schedule();
}

/// A host that is written to in place gets its lost nodes early, so that actors can return under them.
fn remake_lost_parents(steps: &[(Rc<Actor>, Step)], forced: bool) {
    let dead = steps.iter().filter(|(_, it)| matches!(it, Step::Rebuild));
    let hosts: FxHashSet<_> = dead
        .filter_map(|(actor, _)| Some(actor.host()?.key()))
        .collect();
    for (host, step) in steps.iter().filter(|(it, _)| hosts.contains(&it.key())) {
        // A player's lost nodes may be equipment, which its setters bring back.
        if let Some(baseline) = host.baseline(forced).filter(|_| host.player.is_none()) {
            let losses = match step {
                Step::Apply(record) => baseline.losses(&record.changes),
                _ => Overlay::default(),
            };
            host.with_lost_nodes_remade(baseline, &losses);
        }
    }
}
