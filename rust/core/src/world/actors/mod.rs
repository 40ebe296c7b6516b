//! The actors of the loaded worlds, living and dead, and the ledger of all the others.
//!
//! The way in is [`Actors::handle`]. The extension reads the facts, sends an [`Event`], and carries
//! out the [`Effect`] that comes back. Game code may run before and after the call but never in it,
//! so every event is legal in every [`State`], and one that comes too late does nothing.

mod consumed;
mod index;
mod lifecycle;
mod order;
mod protocol;
mod resets;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Ledger, Memory, Persistence, Policy, Record, ScopedId};
use crate::tag::Tag;
use index::Index;
pub use protocol::{Arrival, Departure, Effect, Ending, Event, Rewrite, State};

/// The instance ID of an actor's `StateComponent`.
pub type Key = u64;

/// Who an actor is.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub id: ScopedId,
    /// Whether it has a `stable_id`, so that its ID holds in the next run.
    pub is_stable: bool,
    pub player: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Actor {
    pub identity: Identity,
    pub state: State,
    pub policy: Rc<Policy>,
    /// Its policy before any change in play.
    pub authored: Rc<Policy>,
    pub consumed: bool,
    /// The `consumed_tag` that its scene files give it.
    pub scene_tag: Option<Tag>,
    /// Whether it counts as destroyed although its node is still there.
    pub has_died: bool,
    /// The game's time when it was consumed or died. It is `None` if a record made it so.
    pub ended_at: Option<f64>,
    /// Whether it is spawned, but another actor's baseline lists it, as that of a pool does. Resets
    /// and loads then restore it rather than remove it.
    pub is_listed: bool,
    /// The nearest actor above the place where it belongs.
    pub parent: Option<ScopedId>,
}

#[derive(Clone, Debug, Default)]
pub struct Actors {
    pub ledger: Ledger,
    /// Counts the times that the ledger was replaced.
    generation: u64,
    /// They are boxed, because up to half of a map's places are empty.
    actors: FxHashMap<Key, Box<Actor>>,
    index: Index,
    newly_consumed: Vec<ScopedId>,
    /// The seconds for which the game has run, without its pauses.
    game_time: f64,
}

impl Actor {
    /// Whether its record is blank unless it is killed or has persistent values, like an enemy's.
    pub fn has_nothing_to_record(&self) -> bool {
        self.state == State::Live
            && !(self.consumed || self.has_died || self.policy.spawned)
            && self.policy.remembers(false) != Memory::Everything
            && Rc::ptr_eq(&self.policy, &self.authored)
    }

    /// Whether this record of it says that it has died. A one shot whose death was cut short may be
    /// recorded as unconsumed, and then it has not.
    fn has_died_in(&self, record: &Record) -> bool {
        self.has_died && (record.consumed || !self.consumed || self.ended_at.is_none())
    }
}

impl Identity {
    /// A player is the same actor in every level.
    pub fn of_player(index: u32) -> Self {
        Self {
            id: ScopedId::new("", format!("player/{index}")),
            is_stable: true,
            player: Some(index),
        }
    }
}

impl Actors {
    /// Adds an actor that holds no ID until it gets [`Event::Entered`].
    pub fn add(&mut self, key: Key, identity: Identity, policy: Rc<Policy>) {
        self.set_state(key, State::Retired { generation: None });
        let actor = Actor {
            identity,
            state: State::Retired { generation: None },
            authored: policy.clone(),
            policy,
            consumed: false,
            scene_tag: None,
            has_died: false,
            ended_at: None,
            is_listed: false,
            parent: None,
        };
        self.actors.insert(key, Box::new(actor));
    }

    /// Drops an actor whose component was freed, unless it still holds its ID. True if it is gone.
    pub fn release(&mut self, key: Key) -> bool {
        let is_needed = self.state(key).holds_id();
        if !is_needed {
            self.actors.remove(&key);
        }
        !is_needed
    }

    pub fn get(&self, key: Key) -> Option<&Actor> {
        self.actors.get(&key).map(|actor| &**actor)
    }

    /// An unknown actor counts as retired.
    pub fn state(&self, key: Key) -> &State {
        self.get(key)
            .map_or(&State::Retired { generation: None }, |actor| &actor.state)
    }

    /// The living actor with this ID, or the dead one that a reset can bring back.
    pub fn holder(&self, id: &ScopedId) -> Option<Key> {
        self.index.holders.get(id).copied()
    }

    /// The holders of IDs in a region and the regions below it, in no order.
    pub fn in_region(&self, region: &Tag) -> Vec<Key> {
        self.index.in_region(region)
    }

    pub fn holders(&self) -> Vec<Key> {
        self.index.holders.values().copied().collect()
    }

    /// The holders that pass a test, in no order.
    pub fn holders_where(&self, test: impl Fn(Key, &Actor) -> bool) -> Vec<Key> {
        let actors = self.actors.iter();
        let chosen = actors.filter(|(key, actor)| actor.state.holds_id() && test(**key, actor));
        chosen.map(|(key, _)| *key).collect()
    }

    pub fn dead(&self) -> Vec<Key> {
        self.index.dead.iter().copied().collect()
    }

    pub fn outside(&self) -> Vec<Key> {
        self.index.outside.iter().copied().collect()
    }

    /// The players, living or dead, in the order of their indexes.
    pub fn players(&self) -> Vec<Key> {
        self.index.players.values().copied().collect()
    }

    pub fn set_policy(&mut self, key: Key, policy: Rc<Policy>) {
        if let Some(actor) = self.actors.get(&key) {
            self.index.note_tag(key, &actor.policy, false);
            self.index
                .note_tag(key, &policy, actor.state.is_registered());
        }
        self.reindex(key, |actor| actor.policy = policy);
    }

    /// Notes the actor above this one, and the policy from which edits in play are counted.
    pub fn place(&mut self, key: Key, parent: Option<Key>, authored: Rc<Policy>) {
        // IDs that the game assigns could make two actors each other's parent.
        let own_id = self.get(key).map(|actor| &actor.identity.id);
        let id_of = |key| self.get(key).map(|actor| &actor.identity.id);
        let parent = parent
            .filter(|parent| self.ancestors(*parent).all(|above| id_of(above) != own_id))
            .and_then(id_of)
            .filter(|id| Some(*id) != own_id)
            .cloned();
        if let Some(actor) = self.actors.get_mut(&key) {
            (actor.parent, actor.authored) = (parent, authored);
        }
    }

    /// Notes that the game has consumed the actor.
    pub fn consume(&mut self, key: Key) {
        let is_news = !self.is_consumed(key);
        if let Some(actor) = self.actors.get_mut(&key) {
            actor.consumed = true;
            // A pool may take the actor out of the tree before WSRF hears of its death.
            if let State::Outside { record, .. } = &mut actor.state {
                record.consumed = true;
            }
            if is_news {
                actor.ended_at = Some(self.game_time);
            }
            self.newly_consumed
                .extend(is_news.then(|| actor.identity.id.clone()));
        }
    }

    /// Notes that the actor has died, which consumes a one shot, or that it lives again.
    pub fn set_died(&mut self, key: Key, has_died: bool) {
        let Some(actor) = self.actors.get_mut(&key) else {
            return;
        };
        if has_died && !actor.has_died {
            actor.ended_at = Some(self.game_time);
        }
        actor.has_died = has_died;
        if has_died && actor.policy.persistence == Persistence::OneShot {
            self.consume(key);
        }
    }

    /// Notes that a record has been written to the actor. A reset writes a blank one.
    pub fn note_restored(&mut self, key: Key, record: &Record) {
        if let Some(actor) = self.actors.get_mut(&key) {
            (actor.consumed, actor.has_died) = (record.consumed, record.destroyed);
            // A setter may have emitted the signal of `consumed_when` while the record was written.
            self.newly_consumed.retain(|id| *id != actor.identity.id);
            actor.ended_at = None;
        }
    }

    pub fn add_game_time(&mut self, seconds: f64) {
        self.game_time += seconds;
    }

    /// How long ago the actor was consumed or died, if that happened in play and still holds.
    pub fn seconds_since_end(&self, key: Key) -> Option<f64> {
        let actor = self.get(key).filter(|it| it.consumed || it.has_died)?;
        Some(self.game_time - actor.ended_at?)
    }

    /// The actors that were consumed in play since the last call, and not by a load or a return.
    pub fn take_newly_consumed(&mut self) -> Vec<ScopedId> {
        std::mem::take(&mut self.newly_consumed)
    }

    pub fn note_listed(&mut self, key: Key) {
        if let Some(actor) = self.actors.get_mut(&key) {
            actor.is_listed = true;
        }
    }

    /// Also true for an actor that has just entered, and whose record will say so.
    pub fn is_consumed(&self, key: Key) -> bool {
        self.get(key).is_some_and(|actor| {
            let is_arriving = matches!(actor.state, State::Arriving { .. });
            let remembered = || {
                self.ledger
                    .preview(&actor.identity.id, &actor.policy)
                    .record
            };
            actor.consumed || (is_arriving && remembered().consumed)
        })
    }

    /// The part of an actor's record that does not come from its nodes.
    pub fn begin_record(&self, key: Key) -> Record {
        let since = self.ledger.clock();
        let Some(actor) = self.get(key) else {
            return Record::default();
        };
        Record {
            consumed: actor.consumed,
            edits: actor.policy.edits_since(&actor.authored),
            since,
            ..Record::default()
        }
    }

    /// Puts a living actor's record into a copy of the ledger that is about to be saved.
    pub fn add_to_save(&self, key: Key, mut record: Record, is_killed: bool, save: &mut Ledger) {
        let Some(actor) = self.get(key) else { return };
        let is_destroyed = is_killed || actor.has_died_in(&record);
        actor.complete(&mut record, is_destroyed);
        if !record.is_blank() {
            save.remember(&actor.identity.id, record, &actor.policy);
        }
    }

    /// Returns the state that the actor had.
    fn set_state(&mut self, key: Key, state: State) -> State {
        let Some(actor) = self.actors.get_mut(&key) else {
            return state;
        };
        self.index.note_state(key, &state);
        self.index
            .note_tag(key, &actor.policy, state.is_registered());
        if actor.state.holds_id() == state.holds_id() {
            return std::mem::replace(&mut actor.state, state);
        }
        let mut state = state;
        self.reindex(key, |actor| std::mem::swap(&mut actor.state, &mut state));
        state
    }

    /// Makes a change that may give the actor its ID, take that away, or move it to other regions.
    fn reindex(&mut self, key: Key, change: impl FnOnce(&mut Actor)) {
        let Some(actor) = self.actors.get_mut(&key) else {
            return;
        };
        if actor.state.holds_id() {
            self.index.remove(key, actor);
        }
        change(actor);
        if actor.state.holds_id() {
            self.index.insert(key, actor);
            self.ledger.note_regions(&actor.policy.regions);
        }
    }
}
