//! Which actors are above an actor, and the order in which actors are written to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Actors, Key};
use crate::world::Rank;

impl Actors {
    /// The actors above the place where this one belongs, nearest first. A player has none.
    pub fn ancestors(&self, key: Key) -> impl Iterator<Item = Key> {
        let parent = |key: &Key| {
            let actor = self
                .get(*key)
                .filter(|actor| actor.identity.player.is_none())?;
            self.holder(actor.parent.as_ref()?)
        };
        std::iter::successors(parent(&key), parent)
    }

    /// Sorts actors so that each comes after those above it, and else by priority and ID.
    pub fn sort(&self, keys: &mut [Key]) {
        let is_nested = |key: &Key| self.get(*key).is_some_and(|actor| actor.parent.is_some());
        let taking_part = if keys.iter().any(is_nested) {
            keys.iter().copied().collect()
        } else {
            FxHashSet::default()
        };
        let mut known = FxHashMap::default();
        keys.sort_by_cached_key(|key| self.rank(*key, &taking_part, &mut known));
    }

    fn rank(
        &self,
        key: Key,
        taking_part: &FxHashSet<Key>,
        known: &mut FxHashMap<Key, Option<Rank>>,
    ) -> Option<Rank> {
        let actor = self.get(key)?;
        let above = self
            .ancestors(key)
            .find(|above| taking_part.contains(above));
        if let Some(above) = above.filter(|above| !known.contains_key(above)) {
            let rank = self.rank(above, taking_part, known);
            known.insert(above, rank);
        }
        let above = above.and_then(|above| known.get(&above)?.as_ref());
        Some(Rank::new(
            actor.policy.priority,
            actor.identity.id.clone(),
            above,
        ))
    }
}
