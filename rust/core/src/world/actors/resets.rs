//! What a reset and a load do to each actor, and to the ledger.

use super::{Actors, Effect, Ending, Key, State};
use crate::world::{Ledger, ResetRequest, ScopedId, Verdict, WorldId};

impl Actors {
    /// The actors that a reset is for: the one that is named, or else those of its region.
    pub fn reached_by(&self, request: &ResetRequest, only: Option<&ScopedId>) -> Vec<Key> {
        if let Some(id) = only {
            return self.holder(id).into_iter().collect();
        }
        let mut keys = self.in_region(&request.region);
        keys.retain(|key| {
            self.get(*key)
                .is_some_and(|actor| actor.identity.player.is_none())
        });
        keys
    }

    /// Makes the actors that are away owe a reset. Call it once each loaded actor has had its event.
    pub fn log_reset(&mut self, request: &ResetRequest, only: Option<&ScopedId>) {
        match only {
            Some(id) => _ = self.ledger.owe(id, request),
            None => self.ledger.log(request),
        }
    }

    /// Completes a load. Call it once each loaded actor has had its event.
    pub fn replace_ledger(&mut self, mut ledger: Ledger) {
        // A living actor holds its own record.
        for actor in self.actors.values() {
            if actor.state.is_alive() && !actor.authored.spawned {
                ledger.forget(&actor.identity.id);
            }
        }
        ledger.note_regions(self.index.regions());
        self.ledger = ledger;
        self.generation += 1;
    }

    /// The holders of IDs in one world.
    pub fn in_world(&self, world: &WorldId) -> Vec<Key> {
        let holders = self.index.holders.iter();
        let holders = holders.filter(|(id, _)| id.world == *world);
        holders.map(|(_, key)| *key).collect()
    }

    /// Like [`Self::replace_ledger`], but takes only one world from `ledger`.
    pub fn replace_world(&mut self, world: &WorldId, mut ledger: Ledger) {
        self.ledger.worlds.remove(world);
        self.ledger.worlds.extend(ledger.worlds.remove_entry(world));
        self.generation += 1;
    }

    pub(super) fn reset(&mut self, key: Key, request: &ResetRequest) -> Option<Effect> {
        let actor = self.get(key)?;
        let verdict = match actor.policy.verdict(request, actor.consumed) {
            Verdict::Remove if actor.is_listed => Verdict::Restore,
            verdict => verdict,
        };
        Some(match (verdict, &actor.state) {
            (Verdict::Restore, State::Live | State::Outside { .. }) => Effect::Restore,
            (Verdict::Restore, State::Dead { .. }) => return self.revive(key, request),
            // A spawned actor that is outside the tree waits in the game's pool.
            (Verdict::Remove, State::Live) => Effect::Free(Ending::Removed),
            _ => Effect::Skip,
        })
    }

    pub(super) fn revive(&mut self, key: Key, request: &ResetRequest) -> Option<Effect> {
        let State::Dead { due, .. } = &mut self.actors.get_mut(&key)?.state else {
            return None;
        };
        *due = Some(Box::new(request.clone()));
        Some(Effect::Rebuild)
    }

    pub(super) fn load(
        &mut self,
        key: Key,
        ledger: &Ledger,
        is_world_root: bool,
    ) -> Option<Effect> {
        let actor = self.actors.get_mut(&key)?;
        if actor.authored.spawned && !actor.is_listed {
            // The new ledger brings back the spawned actors that it has, and has their tags.
            actor.consumed = false;
            return match actor.state {
                State::Live => Some(Effect::Free(Ending::Removed)),
                _ => self.retire_dead(key),
            };
        }
        let record = ledger.preview(&actor.identity.id, &actor.authored).record;
        match &mut actor.state {
            State::Live | State::Outside { .. } if record.destroyed && !is_world_root => {
                actor.consumed = record.consumed;
                Some(Effect::Free(Ending::Destroyed))
            }
            State::Live | State::Outside { .. } => Some(Effect::Apply(Box::new(record))),
            State::Dead { due, .. } => {
                *due = None;
                actor.consumed = record.consumed;
                Some(if record.destroyed {
                    Effect::Edit(Box::new(record.edits))
                } else {
                    Effect::Rebuild
                })
            }
            _ => None,
        }
    }
}
