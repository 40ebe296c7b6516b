//! New Game+ keeps this much of the ledger.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Ledger, Record, ScopedId};

impl Ledger {
    /// Forgets the worlds. What stays is the game-wide world, where the autoloads are, and the
    /// persistent values of the players. `players` adds those that are ordinary actors of a level.
    pub fn next_cycle(&self, players: &[ScopedId]) -> Ledger {
        let mut next = Ledger {
            worlds: BTreeMap::new(),
            ..self.clone()
        };
        for (world, memory) in &self.worlds {
            for (key, record) in &memory.records {
                let id = ScopedId::new(world.clone(), key.clone());
                let record = if id.is_player() || players.contains(&id) {
                    Record {
                        kept: record.kept.clone(),
                        since: record.since,
                        ..Record::default()
                    }
                } else if world.is_empty() && !stands_in_a_level(record) {
                    record.clone()
                } else {
                    continue;
                };
                next.note_world(world, memory.scene.as_ref());
                let memory = next.worlds.entry(id.world).or_default();
                Arc::make_mut(memory).records.insert(id.key, record);
            }
        }
        next
    }
}

fn stands_in_a_level(record: &Record) -> bool {
    let spawn = record.spawn.as_ref();
    let place = spawn.and_then(|spawn| spawn.whereabouts.as_ref());
    place.is_some_and(|place| !place.world.is_empty())
}
