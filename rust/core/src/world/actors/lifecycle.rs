//! How an actor enters, leaves and ends.

use super::{Actors, Arrival, Departure, Effect, Ending, Event, Key, State};
use crate::world::{Record, RuntimeMode, ScopedId};

impl Actors {
    #[must_use]
    pub fn handle(&mut self, key: Key, event: Event) -> Effect {
        let effect = match event {
            Event::Entered => self.enter(key),
            Event::Settled => self.settle(key),
            Event::Exiting(record) => self.exit(key, record),
            Event::Detached(how) => self.detach(key, how),
            Event::Ended { why, has_baseline } => self.end(key, why, has_baseline),
            Event::ParentLost => self.retire_dead(key),
            Event::Reset(request) => self.reset(key, request),
            Event::Revive(request) => self.revive(key, request),
            Event::Load {
                ledger,
                is_world_root,
            } => self.load(key, ledger, is_world_root),
        };
        effect.unwrap_or(Effect::None)
    }

    fn enter(&mut self, key: Key) -> Option<Effect> {
        let actor = self.get(key)?;
        let generation = match actor.state {
            State::Arriving { .. } | State::Live => return None,
            State::Outside { .. } => {
                self.set_state(key, State::Live);
                return None;
            }
            ref state => state.generation(),
        };
        let holder = self.holder(&actor.identity.id);
        if let Some(holder) = holder.filter(|holder| self.state(*holder).is_registered()) {
            self.set_state(key, State::Waiting { generation });
            return Some(Effect::Wait { holder });
        }
        // The dead holder is this very actor where the game has kept its node in a pool.
        let due = match holder.map(|dead| self.retire(dead)) {
            Some(State::Dead { due, .. }) => due,
            _ => None,
        };
        let predecessor = holder.filter(|dead| *dead != key);
        let has_predecessor = predecessor.is_some();
        self.set_state(
            key,
            State::Arriving {
                generation,
                has_predecessor,
                due,
            },
        );
        Some(Effect::Arrive { predecessor })
    }

    fn settle(&mut self, key: Key) -> Option<Effect> {
        let actor = self.actors.get_mut(&key)?;
        let State::Arriving {
            generation,
            has_predecessor,
            due,
        } = actor.state.clone()
        else {
            return None;
        };
        actor.state = State::Live;
        let id = &actor.identity.id;
        if !has_predecessor && generation.is_none() && self.ledger.record(id).is_none() {
            return None;
        }
        let mut claim = self.ledger.claim(id, &actor.authored);
        claim.reset = claim.reset.or(due.map(|request| *request));
        // A new node may have consumed itself in its `_ready`. An old one's flag may be out of date.
        claim.record.consumed |= actor.consumed && generation.is_none();
        actor.consumed = claim.record.consumed;
        // Until it is freed again, it must not pass for living, even if it goes with its host.
        actor.has_died = claim.record.destroyed || (actor.has_died && generation.is_none());
        let is_outdated = generation.map(|then| then != self.generation || claim.reset.is_some());
        Some(Effect::Settle(Box::new(Arrival { claim, is_outdated })))
    }

    fn exit(&mut self, key: Key, record: Box<Record>) -> Option<Effect> {
        let left = match self.state(key) {
            State::Live => Departure::WithLevel,
            State::Outside { left, .. } => *left,
            _ => return None,
        };
        self.set_state(key, State::Outside { record, left });
        None
    }

    fn detach(&mut self, key: Key, how: Departure) -> Option<Effect> {
        if let State::Outside { left, .. } = &mut self.actors.get_mut(&key)?.state {
            *left = how.max(*left);
        }
        None
    }

    fn end(&mut self, key: Key, why: Ending, has_baseline: bool) -> Option<Effect> {
        let actor = self.actors.get_mut(&key)?;
        let (mut record, left) = match &mut actor.state {
            State::Dead { .. } | State::Retired { .. } => return None,
            State::Outside { record, left } if why != Ending::Removed => {
                (std::mem::take(&mut **record), *left)
            }
            State::Live if why != Ending::Removed => return Some(Effect::TakeRecord),
            State::Live | State::Outside { .. } => {
                self.ledger.forget_nested(&actor.identity.id);
                self.retire(key);
                return None;
            }
            // An actor that has not settled never claimed its record, so the ledger still has it.
            State::Waiting { .. } | State::Arriving { .. } => {
                let has_spawn = self
                    .ledger
                    .record(&actor.identity.id)
                    .is_some_and(|record| record.spawn.is_some());
                self.retire(key);
                return has_spawn.then_some(Effect::AwaitParent);
            }
        };
        let policy = &actor.policy;
        // A dead player is revived in whatever level it respawns in, and leaves nothing in this one.
        let destroyed = (actor.has_died_in(&record) && !policy.is_player)
            || why == Ending::Destroyed
            || (why == Ending::Freed && left == Departure::Alone);
        actor.complete(&mut record, destroyed);
        if record.consumed && !actor.consumed && !actor.has_died {
            self.newly_consumed.push(actor.identity.id.clone());
        }
        actor.consumed = record.consumed;
        let can_return = (destroyed || left != Departure::WithLevel || record.is_moved())
            && has_baseline
            && (!policy.spawned || actor.is_listed || policy.runtime_mode == RuntimeMode::Restore);
        let awaits_parent = record.spawn.is_some() && !destroyed;
        // The record of an actor inside loot is of no use once that loot is gone for good.
        let is_known = |host: &ScopedId| {
            self.index.holders.contains_key(host) || self.ledger.record(host).is_some()
        };
        if actor
            .identity
            .id
            .spawned_host()
            .as_ref()
            .is_none_or(is_known)
            || record.gives_a_tag()
        {
            self.ledger.remember(&actor.identity.id, record, policy);
        }
        let generation = self.generation;
        let state = if can_return {
            State::Dead {
                generation,
                due: None,
            }
        } else {
            State::Retired {
                generation: Some(generation),
            }
        };
        self.set_state(key, state);
        awaits_parent.then_some(Effect::AwaitParent)
    }

    /// The record stays in the ledger.
    pub(super) fn retire_dead(&mut self, key: Key) -> Option<Effect> {
        if self.state(key).is_dead() {
            self.retire(key);
        }
        None
    }

    /// Takes the actor's ID away, and returns the state that it had.
    fn retire(&mut self, key: Key) -> State {
        let generation = self.state(key).generation();
        self.set_state(key, State::Retired { generation })
    }
}
