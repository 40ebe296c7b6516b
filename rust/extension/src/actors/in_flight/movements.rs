//! The finite tweens of remembered actors: a gate that opens, or a coin that fades.

use std::rc::Rc;

use engine::ffi;
use godot::classes::Tween;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::world::{Memory, Persistence};

use super::{deaths, live_actors, state};
use crate::actors::actor::Actor;
use crate::actors::registry;
use crate::project::settings;
use crate::snapshot::Snapshot;
use crate::snapshot::tweens::{self, Preview, Tweens};

/// A tween that eases in may take this many seconds to move an actor at all.
const SLOW_START: f64 = 0.1;

/// A tween, and the actors that it moves.
struct Movement {
    tween: Gd<Tween>,
    /// The tween's own node or, if it has none, that of an actor.
    node: InstanceId,
    /// This is empty for a tween that has only just begun, and may yet move some.
    actors: Vec<Rc<Actor>>,
}

pub fn is_going_on(actors: &[Rc<Actor>]) -> bool {
    let mut moving = FxHashSet::default();
    let mut may_move = false;
    for movement in movements(actors) {
        let runs = engine::node(movement.node)
            .is_some_and(|node| node.is_inside_tree() && node.can_process());
        may_move |= runs && movement.actors.is_empty();
        let actors = movement.actors.iter().filter(|it| runs && is_running(it));
        moving.extend(actors.map(|actor| actor.key()));
    }
    let limit = settings::settle_seconds();
    state(|state| {
        state.waited.retain(|key, _| moving.contains(key));
        moving.retain(|key| state.waited.get(key).is_none_or(|waited| *waited < limit));
        state.awaited = moving.into_iter().collect();
        may_move || !state.awaited.is_empty()
    })
}

/// Runs `record` while the actors are as the current steps of their tweens will leave them. A
/// resettable actor is left as it is, since a reset mends it.
pub fn look_ahead<R>(actors: &[Rc<Actor>], record: impl FnOnce() -> R) -> R {
    let mut actors = actors.to_vec();
    actors.retain(|actor| actor.config().policy.persistence != Persistence::Resettable);
    if actors.is_empty() || tweens::finite().is_empty() {
        return record();
    }
    // All of a one shot is remembered only once it is consumed.
    deaths::notice(&actors);
    let mut previews = Vec::new();
    for movement in movements(&actors).iter().filter(|it| !it.actors.is_empty()) {
        let known = state(|state| {
            let mut previews = state.previews.iter();
            let at = previews.position(|preview| preview.is_of(&movement.tween))?;
            state.previews.remove(at)
        });
        let make = || Preview::of(&movement.tween, movement.node, &baselines(&movement.actors));
        if let Some(preview) = known.or_else(make) {
            preview.show_end();
            if preview.leaves_work() {
                let keys = movement.actors.iter().map(|actor| actor.key());
                state(|state| state.unfinished.extend(keys));
            }
            previews.push(preview);
        }
    }
    engine::panics::finally(record, || {
        for preview in previews.iter().rev() {
            preview.show_present();
        }
        state(|state| {
            state.previews.extend(previews);
            state.unfinished.clear();
        });
    })
}

/// Whether a finite tween runs on one of the actor's nodes, other than those that `_ready` started.
pub fn has_tween(actor: &Actor) -> bool {
    actor.first_baseline().is_some_and(|first| {
        let bound = Tweens::among(tweens::finite(), first.node_ids());
        let mut own = first.node_ids().flat_map(|node| bound.of_node(node));
        own.any(|tween| !first.had_tween(tween))
    })
}

fn movements(actors: &[Rc<Actor>]) -> Vec<Movement> {
    let finite = tweens::finite();
    if finite.is_empty() {
        return Vec::new();
    }
    let remembered: Vec<_> = actors.iter().filter_map(with_remembered_baseline).collect();
    // A level's script may move its gate, and so may a tween that is bound to no node.
    let permanent = remembered.iter().filter(|(actor, _)| is_permanent(actor));
    let above: FxHashSet<_> = permanent
        .flat_map(|(actor, _)| ffi::lineage(actor.node).skip(1))
        .collect();
    let mut nodes = above.clone();
    nodes.extend(remembered.iter().flat_map(|(_, first)| first.node_ids()));
    let bound = Tweens::among(finite.clone(), nodes.into_iter());
    let mut movements = Vec::new();
    for (actor, first) in &remembered {
        for node in first.node_ids() {
            let own = bound.of_node(node).iter().filter(|it| !first.had_tween(it));
            movements.extend(own.map(|tween| Movement {
                tween: tween.clone(),
                node,
                actors: vec![actor.clone()],
            }));
        }
    }
    let unbound = finite.iter().filter(|tween| !tweens::is_bound(tween));
    let outer = above
        .iter()
        .flat_map(|node| {
            bound
                .of_node(*node)
                .iter()
                .map(|tween| (tween, Some(*node)))
        })
        .chain(
            unbound
                .filter(|_| !above.is_empty())
                .map(|tween| (tween, None)),
        );
    for (tween, node) in outer {
        let moved = moved_by(tween);
        let is_asked = |one: &Rc<Actor>| remembered.iter().any(|(it, _)| Rc::ptr_eq(it, one));
        let Some(first) = moved.iter().find(|actor| is_asked(actor)) else {
            let node = node.or_else(|| Some(engine::root()?.instance_id()));
            let is_young = moved.is_empty() && tween.get_total_elapsed_time() < SLOW_START;
            movements.extend(node.filter(|_| is_young).map(|node| Movement {
                tween: tween.clone(),
                node,
                actors: Vec::new(),
            }));
            continue;
        };
        match movements.iter_mut().find(|own| own.tween == *tween) {
            Some(own) => {
                let owner = own.actors[0].key();
                let others = moved.into_iter().filter(|actor| actor.key() != owner);
                own.actors.extend(others);
            }
            None => movements.push(Movement {
                tween: tween.clone(),
                node: node.unwrap_or(first.node),
                actors: moved,
            }),
        }
    }
    movements
}

fn with_remembered_baseline(actor: &Rc<Actor>) -> Option<(Rc<Actor>, Rc<Snapshot>)> {
    let is_remembered = actor.player.is_none()
        && actor.config().policy.remembers(actor.is_consumed()) == Memory::Everything
        && actor.node().is_some_and(|node| node.is_inside_tree())
        && !actor.is_killed();
    Some((
        actor.clone(),
        actor.first_baseline().filter(|_| is_remembered)?,
    ))
}

/// Whether the actor's work can go on where it is.
fn is_running(actor: &Actor) -> bool {
    actor
        .node()
        .is_some_and(|node| engine::is_present(&node) && node.can_process())
}

fn is_permanent(actor: &Actor) -> bool {
    actor.config().policy.is_permanent(actor.is_consumed())
}

fn baselines(actors: &[Rc<Actor>]) -> Vec<Rc<Snapshot>> {
    let baselines = actors.iter().filter_map(|actor| actor.first_baseline());
    baselines.collect()
}

/// Lists the permanent actors that a tween moves from outside.
fn moved_by(tween: &Gd<Tween>) -> Vec<Rc<Actor>> {
    let id = tween.instance_id();
    let keys = state(|state| state.moved.get(&id).cloned()).unwrap_or_else(|| {
        let mut actors = live_actors();
        actors.retain(|actor| is_permanent(actor) && actor.first_baseline().is_some());
        let moved = actors
            .iter()
            .zip(tweens::moved_by(tween, &baselines(&actors)));
        let moved = moved.filter(|(_, is_moved)| *is_moved);
        let keys: Vec<_> = moved.map(|(actor, _)| actor.key()).collect();
        state(|state| state.moved.insert(id, keys.clone()));
        keys
    });
    keys.into_iter().filter_map(registry::get).collect()
}

pub fn note_unfinished(actor: &Actor) {
    let message = format!(
        "{} was remembered in the middle of a tween. Only the tween's current step is in the \
         record, without its later steps and callbacks. If they matter, set their outcome when \
         the tween begins, or use an AnimationPlayer, which goes on after a return.",
        actor.path()
    );
    engine::note_once(format!("in flight {}", actor.id), message);
}
