//! The tags of the loaded actors, and what a record keeps of them.

use super::{Actor, Actors, Key, State};
use crate::tag::Tag;
use crate::world::{Consumption, Record};

impl Actor {
    fn is_tag_from_code(&self) -> bool {
        self.policy.consumed_tag != self.scene_tag
    }

    /// Adds to a record what only the end of its actor, or a save, can tell.
    pub(super) fn complete(&self, record: &mut Record, is_destroyed: bool) {
        if is_destroyed {
            record.destroy(&self.policy);
        }
        // Loot that a reset swept away while its level was not loaded was never taken.
        if self.has_died && self.policy.spawned {
            record.consumed = self.consumed;
        }
        let is_tag_from_code = self.is_tag_from_code();
        if record.consumed || (record.spawn.is_some() && is_tag_from_code) {
            record.consumption = Consumption {
                tag: self.policy.tag().cloned(),
                is_tag_from_code,
                regions: self.policy.regions.clone(),
                is_current: true,
            };
        }
    }
}

impl Actors {
    /// Notes the `consumed_tag` that the scene files give an actor.
    pub fn note_scene_tag(&mut self, key: Key, tag: Option<Tag>) {
        if let Some(actor) = self.actors.get_mut(&key) {
            actor.scene_tag = tag;
        }
    }

    pub fn is_tag_from_code(&self, key: Key) -> bool {
        self.get(key).is_some_and(Actor::is_tag_from_code)
    }

    /// The registered actors that are not consumed, and have a tag that `tag` covers.
    pub fn unconsumed_with(&self, tag: &Tag) -> Vec<Key> {
        let keys = self.index.tagged(tag).map(|(_, key)| key);
        keys.filter(|key| self.get(*key).is_some_and(|actor| !actor.consumed))
            .collect()
    }

    /// The tag of each consumed actor that the ledger does not count, if `tag` covers it.
    pub fn consumed_tags<'a>(&'a self, tag: &'a Tag) -> impl Iterator<Item = &'a Tag> {
        let counts = |actor: &Actor| match actor.state {
            // The record is still in the ledger, and an old node's flag may be out of date.
            State::Arriving { generation, .. } => {
                generation.is_none()
                    && actor.consumed
                    && !self
                        .ledger
                        .preview(&actor.identity.id, &actor.policy)
                        .record
                        .consumed
            }
            _ => actor.consumed,
        };
        self.index
            .tagged(tag)
            .filter(move |(_, key)| self.get(*key).is_some_and(counts))
            .map(|(tag, _)| tag)
    }
}
