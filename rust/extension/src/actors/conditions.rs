//! Watches a component's `consumed_when` and `dies_when`. Each is a signal or an expression.

use std::collections::BTreeSet;
use std::mem::replace;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::world::actors::{Actors, Departure, Key, State};
use wsrf_core::world::{Persistence, ScopedId};

use super::actor::Actor;
use super::config::Settings;
use super::state::state;
use super::{consumption, expressions, registry, worlds};

/// The expressions of this many actors are tested in each frame, however large the level is.
const TESTED_EACH_FRAME: usize = 32;

#[derive(Clone, Copy)]
enum Condition {
    Consumed,
    Dies,
}

/// One actor's conditions.
#[derive(Default)]
pub struct Conditions {
    watches: [Option<Watch>; 2],
    /// Whether `dies_when` held at the baseline, as `hp <= 0` does where `hp` is filled in later.
    holds_at_start: Option<bool>,
    /// Such an expression must be false once before it can kill.
    is_waiting: bool,
    /// The frame in which the actor last left the tree.
    left_in: u64,
}

struct Watch {
    text: GString,
    /// It is `None` for an expression.
    connection: Option<(Signal, Callable)>,
    /// An expression that fails is reported once, though it is tested again and again.
    has_failed: bool,
}

/// The actors that have an expression to test.
#[derive(Default)]
pub struct Watched {
    keys: BTreeSet<Key>,
    /// The next frame's tests begin here.
    next: Key,
    hears_physics: bool,
    /// An expression may call a method that asks WSRF a question, which must not test it again.
    is_testing: bool,
    /// The `dies_when` of these players has come true, and their deaths are not reported yet.
    dead_players: Vec<Key>,
}

impl Condition {
    const ALL: [Self; 2] = [Self::Consumed, Self::Dies];

    fn property(self) -> &'static str {
        match self {
            Self::Consumed => "consumed_when",
            Self::Dies => "dies_when",
        }
    }

    fn text(self, settings: &Settings) -> &GString {
        match self {
            Self::Consumed => &settings.consumed_when,
            Self::Dies => &settings.dies_when,
        }
    }

    fn fulfil(self, actor: &Actor) {
        match self {
            Self::Consumed => actor.consume(),
            // A world's root can't be destroyed, since nothing would be left to load.
            Self::Dies if worlds::was_root(actor.node) => {}
            Self::Dies => {
                if actor.player.is_some() && !actor.has_died() {
                    watched(|watched| watched.dead_players.push(actor.key()));
                }
                set_died(actor, true);
            }
        }
    }
}

fn watched<R>(borrow: impl FnOnce(&mut Watched) -> R) -> R {
    state(|state| borrow(&mut state.watched))
}

fn conditions<R>(actor: &Actor, borrow: impl FnOnce(&mut Conditions) -> Option<R>) -> Option<R> {
    actor.extra(|extras| borrow(&mut extras.conditions))
}

fn set_died(actor: &Actor, has_died: bool) {
    state(|state| state.core.set_died(actor.key(), has_died));
}

/// Connects to the signals that the conditions name, and has their expressions tested from now on.
/// Call it again whenever the texts or the actor's nodes may have changed.
pub fn listen(actor: &Actor) {
    let config = actor.config();
    for condition in Condition::ALL {
        let text = condition.text(&config.settings);
        let mut old = conditions(actor, |all| all.watches[condition as usize].take());
        if let Some((signal, callable)) = old.as_mut().and_then(|old| old.connection.take())
            && signal.object().is_some()
            && signal.is_connected(&callable)
        {
            signal.disconnect(&callable);
        }
        if text.is_empty() {
            continue;
        }
        let connection = signal(actor, &text.to_string()).map(|signal| {
            let callable = handler(actor.component, condition);
            signal.connect(&callable);
            (signal, callable)
        });
        if connection.is_none() {
            test_regularly(actor);
        }
        actor.extras_mut().conditions.watches[condition as usize] = Some(Watch {
            text: text.clone(),
            connection,
            has_failed: old.is_some_and(|old| old.has_failed && old.text == *text),
        });
    }
}

/// Finds the signal of a text such as `died`, or `Health:died` for a node under the actor.
fn signal(actor: &Actor, text: &str) -> Option<Signal> {
    let (path, name) = text.trim().split_once(':').unwrap_or((".", text.trim()));
    let source = actor.node()?.get_node_or_null(path)?;
    source
        .has_signal(name)
        .then(|| Signal::from_object_signal(&source, name))
}

fn handler(component: InstanceId, condition: Condition) -> Callable {
    let fulfil = move |_: &[&Variant]| {
        if let Some(actor) = registry::of_component(component).filter(|it| it.is_registered()) {
            condition.fulfil(&actor);
        }
    };
    // An actor in a thread group emits its signals on another thread.
    #[cfg(feature = "threads")]
    return Callable::from_sync_fn("wsrf_condition", move |arguments| {
        if godot::init::is_main_thread() {
            fulfil(arguments);
        } else {
            Callable::from_sync_fn("wsrf_condition", fulfil).call_deferred(&[]);
        }
    });
    #[cfg(not(feature = "threads"))]
    Callable::from_fn("wsrf_condition", fulfil)
}

fn test_regularly(actor: &Actor) {
    let needs_physics = watched(|watched| {
        watched.keys.insert(actor.key());
        actor.player.is_some() && !replace(&mut watched.hears_physics, true)
    });
    if let Some(mut tree) = engine::tree().filter(|_| needs_physics) {
        let on_step = Callable::from_fn("wsrf_test_players", |_| test_players());
        tree.connect("physics_frame", &on_step);
    }
}

/// Tests the players' expressions. Runs game code.
pub fn test_players() {
    for player in registry::select(Actors::players) {
        test_unasked(&player);
    }
}

/// Call this when an actor has its baseline, before its record is written to it.
pub fn note_start(actor: &Actor) {
    // Its `_ready` may have made the node that has the signal.
    listen(actor);
    if conditions(actor, |all| all.holds_at_start.is_none().then_some(())).is_some() {
        let holds = holds(actor, Condition::Dies) == Some(true);
        let all = &mut actor.extras_mut().conditions;
        (all.holds_at_start, all.is_waiting) = (Some(holds), holds);
    }
}

/// Call this after anything was written to an actor, which may have made lost nodes again.
pub fn note_restored(actor: &Actor) {
    let has_lost_signal = conditions(actor, |all| {
        all.is_waiting = all.holds_at_start == Some(true);
        let mut connections = all.watches.iter().flatten().flat_map(|it| &it.connection);
        Some(connections.any(|(signal, _)| signal.object().is_none()))
    });
    if has_lost_signal == Some(true) {
        listen(actor);
    }
}

/// Returns the players whose `dies_when` has come true since the last call, and who are still dead.
pub fn take_dead_players() -> Vec<ScopedId> {
    let keys = watched(|watched| std::mem::take(&mut watched.dead_players));
    let actors = keys.into_iter().filter_map(registry::get);
    let dead = actors.filter(|actor| actor.has_died() || actor.is_dead());
    dead.map(|actor| actor.id.clone()).collect()
}

/// Call this when a respawn has revived a player. If its `dies_when` still holds, the game has yet
/// to heal it, and the expression must be false once before it can kill again. Runs game code.
pub fn note_respawned(player: InstanceId) {
    if let Some(actor) = registry::of_node(player)
        && holds(&actor, Condition::Dies) == Some(true)
    {
        actor.extras_mut().conditions.is_waiting = true;
        set_died(&actor, false);
        let message = format!(
            "dies_when of {} still holds after its respawn. List its health in refilled_properties, \
             and not in persistent_properties.",
            actor.path()
        );
        engine::note_once(format!("still dead {}", actor.id), message);
    }
}

/// The component's `EXIT_TREE`.
pub fn exiting(component: InstanceId) {
    if let Some(actor) = registry::of_component(component) {
        conditions(&actor, |all| {
            all.left_in = Engine::singleton().get_process_frames();
            Some(())
        });
    }
}

/// The component's `ENTER_TREE`. A dead actor that the game takes from a pool lives again, unless
/// it is consumed. A corpse that is only moved to another parent stays dead.
pub fn entering(component: InstanceId) {
    let Some(actor) = registry::of_component(component).filter(|actor| actor.has_died()) else {
        return;
    };
    let left_alone = actor.is(|state| {
        matches!(
            state,
            State::Outside {
                left: Departure::Alone,
                ..
            }
        )
    });
    let has_waited = conditions(&actor, |all| Some(all.left_in))
        != Some(Engine::singleton().get_process_frames());
    if left_alone && !actor.is_consumed() && (has_waited || actor.is_under_its_parent()) {
        set_died(&actor, false);
    }
}

/// Tests an actor's expressions, because the answer is about to be needed. Runs game code.
pub fn test(actor: &Actor) {
    test_death(actor);
    let is_due = actor.config().policy.persistence == Persistence::OneShot
        && has_expression(actor, Condition::Consumed)
        && actor.is_alive()
        && !actor.is_consumed();
    if is_due && holds(actor, Condition::Consumed) == Some(true) {
        Condition::Consumed.fulfil(actor);
    }
}

pub fn with_expressions() -> Vec<Rc<Actor>> {
    let keys = watched(|watched| watched.keys.iter().copied().collect());
    registry::select(|_| keys)
}

/// Tests the expressions of all actors. Runs game code.
pub fn test_all() {
    for actor in with_expressions() {
        test(&actor);
    }
}

/// Tests the expressions of the next few actors. Runs game code.
pub fn end_frame() {
    let mut left = watched(|watched| watched.keys.len().min(TESTED_EACH_FRAME));
    while left > 0
        && let Some(key) = watched(Watched::take_turn)
    {
        if let Some(actor) = registry::get(key).filter(|actor| !actor.is_freed.get()) {
            test_unasked(&actor);
            left -= 1;
        } else {
            watched(|watched| watched.keys.remove(&key));
        }
    }
}

impl Watched {
    fn take_turn(&mut self) -> Option<Key> {
        let key = *self.keys.range(self.next..).next().or(self.keys.first())?;
        self.next = key.wrapping_add(1);
        Some(key)
    }
}

/// A `consumed_when` may hold for a moment, as between the phases of a boss. So it is tested
/// unasked only where the game wants to hear of it at once.
fn test_unasked(actor: &Actor) {
    if actor.is(|state| *state == State::Live) && consumption::is_awaited(actor) {
        test(actor);
    } else {
        test_death(actor);
    }
}

fn test_death(actor: &Actor) {
    // A game may revive its player by itself, which the expression then shows.
    let is_due = has_expression(actor, Condition::Dies)
        && actor.is(|state| *state == State::Live)
        && (actor.player.is_some() || !actor.has_died());
    let Some(holds) = is_due.then(|| holds(actor, Condition::Dies)).flatten() else {
        return;
    };
    if !holds {
        actor.extras_mut().conditions.is_waiting = false;
        if actor.player.is_some() {
            set_died(actor, false);
        }
    } else if !actor.extras_mut().conditions.is_waiting {
        Condition::Dies.fulfil(actor);
    }
}

fn has_expression(actor: &Actor, condition: Condition) -> bool {
    expression(actor, condition).is_some()
}

fn expression(actor: &Actor, condition: Condition) -> Option<GString> {
    conditions(actor, |all| {
        let watch = all.watches[condition as usize].as_ref()?;
        watch.connection.is_none().then(|| watch.text.clone())
    })
}

/// It is `None` where there is no expression, or that can't be tested.
fn holds(actor: &Actor, condition: Condition) -> Option<bool> {
    let (text, node) = (expression(actor, condition)?, actor.node()?);
    if watched(|watched| replace(&mut watched.is_testing, true)) {
        return None;
    }
    let outcome = engine::panics::finally(
        || expressions::evaluate(&node, &text),
        || watched(|watched| watched.is_testing = false),
    );
    let cause = match outcome {
        Ok(value) => return Some(value.booleanize()),
        Err(cause) => cause,
    };
    let had_failed = conditions(actor, |all| {
        let watch = all.watches[condition as usize].as_mut()?;
        Some(replace(&mut watch.has_failed, true))
    });
    if had_failed == Some(false) {
        let failure = expressions::describe_failure(actor, condition.property(), &text, &cause);
        engine::error(format!("{failure}, or one of its signals."));
    }
    None
}
