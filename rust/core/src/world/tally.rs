//! Counts the consumed actors that are dead or not loaded, by their tags.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::{Ledger, LoggedReset, Policy, Record, ScopedId, WorldId, WorldMemory};
use crate::tag::Tag;

/// What a record needs so that its actor can be counted while it is away.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Consumption {
    pub tag: Option<Tag>,
    /// Whether code set the tag, so that no scene file can tell it.
    pub is_tag_from_code: bool,
    /// The actor's regions, which say whether a forced reset has reached it.
    pub regions: Vec<Tag>,
    /// Whether this run of the game wrote it. A save may be from before an update.
    pub is_current: bool,
}

/// Gives the policy that today's scene files have for an actor, if they have that actor. It may
/// load files, so it is called only where a record can't tell.
pub type ReadScenes<'a> = &'a dyn Fn(&ScopedId, &Record) -> Option<Policy>;

/// A world is counted again only when its records have changed, or a forced reset has come.
#[derive(Default)]
pub struct Tally {
    forced: Vec<LoggedReset>,
    worlds: BTreeMap<WorldId, Counted>,
}

struct Counted {
    /// `Arc::make_mut` moves a value to which a `Weak` points, so any change shows in the address.
    memory: Weak<WorldMemory>,
    counts: BTreeMap<Tag, usize>,
}

impl Counted {
    fn is_of(&self, memory: &Arc<WorldMemory>) -> bool {
        std::ptr::eq(self.memory.as_ptr(), Arc::as_ptr(memory))
    }
}

impl Tally {
    pub fn is_up_to_date(&self, ledger: &Ledger) -> bool {
        let mut pairs = self.worlds.values().zip(ledger.worlds.values());
        self.forced.iter().eq(ledger.forced_resets())
            && self.worlds.len() == ledger.worlds.len()
            && pairs.all(|(counted, memory)| counted.is_of(memory))
    }

    pub fn update(&mut self, ledger: &Ledger, scenes: ReadScenes) {
        let mut before = std::mem::take(&mut self.worlds);
        if !self.forced.iter().eq(ledger.forced_resets()) {
            self.forced = ledger.forced_resets().cloned().collect();
            before.clear();
        }
        for (world, memory) in &ledger.worlds {
            let known = before.remove(world).filter(|counted| counted.is_of(memory));
            let counted = known.unwrap_or_else(|| Counted {
                memory: Arc::downgrade(memory),
                counts: ledger.count_tags(world, memory, scenes),
            });
            self.worlds.insert(world.clone(), counted);
        }
    }

    /// Each tag that `tag` covers with its count, once for each world that has it.
    pub fn covered_by<'a>(&'a self, tag: &'a Tag) -> impl Iterator<Item = (&'a Tag, usize)> {
        let worlds = self.worlds.values();
        let entries = worlds.flat_map(|counted| tag.covered_in(&counted.counts));
        entries.map(|(tag, count)| (tag, *count))
    }
}

impl Ledger {
    /// Whether the actor's record says that it is consumed, and it owes no forced reset.
    pub fn is_consumed(&self, id: &ScopedId, scenes: ReadScenes) -> bool {
        self.record(id)
            .is_some_and(|record| record.consumed && !self.owes_forced_reset(id, record, scenes))
    }

    fn forced_resets(&self) -> impl Iterator<Item = &LoggedReset> {
        self.resets.iter().filter(|reset| reset.request.forced)
    }

    fn count_tags(
        &self,
        world: &WorldId,
        memory: &WorldMemory,
        scenes: ReadScenes,
    ) -> BTreeMap<Tag, usize> {
        let mut counts = BTreeMap::new();
        for (key, record) in memory.records.iter().filter(|(_, record)| record.consumed) {
            let id = ScopedId::new(world.clone(), key.clone());
            if !self.owes_forced_reset(&id, record, scenes)
                && let Some(tag) = tag_of(&id, record, scenes)
            {
                *counts.entry(tag).or_default() += 1;
            }
        }
        counts
    }

    fn owes_forced_reset(&self, id: &ScopedId, record: &Record, scenes: ReadScenes) -> bool {
        let reaches = |region: &Tag| {
            let covers = |regions: &[Tag]| regions.iter().any(|own| region.covers(own));
            let known = &record.consumption;
            if known.is_current || !known.regions.is_empty() {
                return covers(&known.regions);
            }
            let authored = scenes(id, record).unwrap_or_default();
            covers(&authored.edited(&record.edits).regions)
        };
        let mut missed = self.forced_resets().filter(|reset| reset.at > record.since);
        record.owed.iter().any(|request| request.forced)
            || missed.any(|reset| {
                let region = &reset.request.region;
                region.is_everything() || reaches(region)
            })
    }
}

/// An update may have added, changed or removed the tag since a save was written.
fn tag_of(id: &ScopedId, record: &Record, scenes: ReadScenes) -> Option<Tag> {
    let known = &record.consumption;
    let may_be_outdated = !known.is_current && !known.is_tag_from_code;
    match may_be_outdated.then(|| scenes(id, record)).flatten() {
        Some(authored) => authored.edited(&record.edits).tag().cloned(),
        None => known.tag.clone(),
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::world::ResetRequest;

    fn take(ledger: &mut Ledger, world: &str, key: &str) {
        let record = Record {
            consumed: true,
            consumption: Consumption {
                tag: Some(Tag::new("Coin.Gold")),
                regions: vec![Tag::new(world)],
                ..Consumption::default()
            },
            ..Record::default()
        };
        let memory = ledger.worlds.entry(world.into()).or_default();
        Arc::make_mut(memory).records.insert(key.into(), record);
    }

    #[test]
    fn only_a_world_that_has_changed_is_counted_again() {
        let (mut ledger, mut tally) = (Ledger::default(), Tally::default());
        let mut count_and_reads = |ledger: &Ledger| {
            let reads = Cell::new(0);
            if !tally.is_up_to_date(ledger) {
                tally.update(ledger, &|_, _| {
                    reads.set(reads.get() + 1);
                    None
                });
            }
            let tag = Tag::new("coin");
            let count: usize = tally.covered_by(&tag).map(|(_, count)| count).sum();
            (count, reads.get())
        };
        take(&mut ledger, "castle", "a");
        take(&mut ledger, "forest", "a");
        assert_eq!(count_and_reads(&ledger), (2, 2));
        ledger.log(&ResetRequest::new("*", "Rest", false));
        assert_eq!(count_and_reads(&ledger), (2, 0));
        take(&mut ledger, "forest", "b");
        assert_eq!(count_and_reads(&ledger), (3, 2));
        ledger.log(&ResetRequest::new("Castle", "Rest", true));
        assert_eq!(count_and_reads(&ledger), (2, 2));
    }
}
