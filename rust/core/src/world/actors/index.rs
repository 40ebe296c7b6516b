//! Finds the actors that hold an ID without a search, so that the reset of a small region costs
//! the same in a large level.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Actor, Key, State};
use crate::tag::Tag;
use crate::world::{Policy, ScopedId};

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub holders: FxHashMap<ScopedId, Key>,
    pub players: BTreeMap<u32, Key>,
    pub dead: FxHashSet<Key>,
    pub outside: FxHashSet<Key>,
    regions: FxHashMap<Tag, FxHashSet<Key>>,
    /// The registered actors by their `consumed_tag`.
    tags: BTreeMap<Tag, FxHashSet<Key>>,
}

impl Index {
    pub fn insert(&mut self, key: Key, actor: &Actor) {
        self.holders.insert(actor.identity.id.clone(), key);
        self.players
            .extend(actor.identity.player.map(|index| (index, key)));
        for region in &actor.policy.regions {
            self.regions.entry(region.clone()).or_default().insert(key);
        }
    }

    pub fn remove(&mut self, key: Key, actor: &Actor) {
        self.holders.remove(&actor.identity.id);
        if let Some(index) = actor.identity.player {
            self.players.remove(&index);
        }
        for region in &actor.policy.regions {
            if let Some(keys) = self.regions.get_mut(region) {
                keys.remove(&key);
            }
        }
    }

    pub fn note_state(&mut self, key: Key, state: &State) {
        self.dead.remove(&key);
        self.outside.remove(&key);
        match state {
            State::Dead { .. } => self.dead.insert(key),
            State::Outside { .. } => self.outside.insert(key),
            _ => false,
        };
    }

    pub fn note_tag(&mut self, key: Key, policy: &Policy, is_registered: bool) {
        let Some(tag) = policy.tag() else { return };
        let keys = self.tags.entry(tag.clone()).or_default();
        if is_registered {
            keys.insert(key);
        } else {
            keys.remove(&key);
        }
        if keys.is_empty() {
            self.tags.remove(tag);
        }
    }

    /// The registered actors whose tags `tag` covers.
    pub fn tagged<'a>(&'a self, tag: &'a Tag) -> impl Iterator<Item = (&'a Tag, Key)> {
        tag.covered_in(&self.tags)
            .flat_map(|(tag, keys)| keys.iter().map(move |key| (tag, *key)))
    }

    pub fn in_region(&self, region: &Tag) -> Vec<Key> {
        if region.is_everything() {
            return self.holders.values().copied().collect();
        }
        let covered = self.regions.iter().filter(|(tag, _)| region.covers(tag));
        let keys: FxHashSet<Key> = covered.flat_map(|(_, keys)| keys).copied().collect();
        keys.into_iter().collect()
    }

    /// The regions that have an actor now.
    pub fn regions(&self) -> impl Iterator<Item = &Tag> {
        self.regions
            .iter()
            .filter(|(_, keys)| !keys.is_empty())
            .map(|(region, _)| region)
    }
}
