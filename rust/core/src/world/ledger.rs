//! The records of the actors that are away, and the resets that they owe.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Anchor, FileRef, Policy, Record, ResetRequest, ScopedId, Verdict, WorldId};
use crate::tag::Tag;

/// The records of the actors that are dead or not loaded. A living actor's nodes are its record.
///
/// A region's reset changes no record. It is only logged, and each actor gets the resets that it
/// missed when it returns. So a clone is cheap, and an unloaded world stays the same `Arc`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    pub worlds: BTreeMap<WorldId, Arc<WorldMemory>>,
    /// The last time of each different reset, oldest first.
    pub resets: Vec<LoggedReset>,
    /// Every region that an actor was seen in.
    pub regions: BTreeSet<Tag>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorldMemory {
    /// The level's file, by which the world is known again after an update.
    pub scene: Option<FileRef>,
    pub records: BTreeMap<Arc<str>, Record>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LoggedReset {
    pub at: u64,
    pub request: ResetRequest,
}

/// What a returning actor finds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    /// Its record, with the resets that it owed already made.
    pub record: Record,
    /// The last of those resets.
    pub reset: Option<ResetRequest>,
}

impl Ledger {
    /// The clock goes up by one with each logged reset.
    pub fn clock(&self) -> u64 {
        self.resets.last().map_or(0, |reset| reset.at)
    }

    pub fn record(&self, id: &ScopedId) -> Option<&Record> {
        self.worlds.get(&id.world)?.records.get(&id.key)
    }

    /// A cheap copy with the records of one world.
    pub fn only(&self, world: &WorldId) -> Ledger {
        let memory = self.worlds.get(world).cloned();
        Ledger {
            worlds: memory
                .map(|memory| (world.clone(), memory))
                .into_iter()
                .collect(),
            resets: self.resets.clone(),
            ..Ledger::default()
        }
    }

    pub fn note_world(&mut self, world: &WorldId, scene: Option<&FileRef>) {
        let memory = self.worlds.entry(world.clone()).or_default();
        if memory.scene.as_ref() != scene {
            Arc::make_mut(memory).scene = scene.cloned();
        }
    }

    pub fn note_regions<'a>(&mut self, regions: impl IntoIterator<Item = &'a Tag>) {
        for region in regions {
            if !self.regions.contains(region) {
                self.regions.insert(region.clone());
            }
        }
    }

    /// Takes the record of an actor that leaves, as far as its policy remembers it.
    pub fn remember(&mut self, id: &ScopedId, mut record: Record, policy: &Policy) {
        if policy.spawned && record.spawn.is_none() {
            self.forget_nested(id);
            if !record.gives_a_tag() {
                return;
            }
        }
        record.trim(policy);
        let memory = self.worlds.entry(id.world.clone()).or_default();
        Arc::make_mut(memory).records.insert(id.key.clone(), record);
    }

    /// Hands a returning actor its record. `authored` is its policy before any edits in play.
    pub fn claim(&mut self, id: &ScopedId, authored: &Policy) -> Claim {
        let claim = self.preview(id, authored);
        self.forget(id);
        claim
    }

    /// Gives what [`Self::claim`] would, but leaves the record in the ledger.
    pub fn preview(&self, id: &ScopedId, authored: &Policy) -> Claim {
        let Some(mut record) = self.record(id).cloned() else {
            return Claim::default();
        };
        let policy = authored.edited(&record.edits);
        let logged = self
            .resets
            .iter()
            .filter(|reset| reset.at > record.since && policy.is_reached_by(&reset.request))
            .map(|reset| reset.request.clone());
        let owed: Vec<_> = logged.chain(record.owed.drain(..)).collect();
        let mut reset = None;
        for request in owed {
            match policy.verdict(&request, record.consumed) {
                Verdict::Skip => continue,
                Verdict::Restore => record.reset(request.forced),
                Verdict::Remove => (record.destroyed, record.consumed) = (true, false),
            }
            reset = Some(request);
        }
        Claim { record, reset }
    }

    pub fn forget(&mut self, id: &ScopedId) {
        if let Some(memory) = self.worlds.get_mut(&id.world)
            && memory.records.contains_key(&id.key)
        {
            Arc::make_mut(memory).records.remove(&id.key);
        }
    }

    /// Forgets the actors that were nested in a spawned one which is gone for good, but for their tags.
    pub fn forget_nested(&mut self, host: &ScopedId) {
        for id in self.nested_in(host) {
            if !self.record(&id).is_some_and(Record::gives_a_tag) {
                self.forget(&id);
            }
        }
    }

    /// Gives the records of a spawned actor, and of those nested in it, to another.
    pub fn hand_over(&mut self, from: &ScopedId, to: &ScopedId) {
        for old in self.nested_in(from).iter().chain([from]) {
            if let Some(memory) = self.worlds.get_mut(&old.world)
                && let Some(record) = Arc::make_mut(memory).records.remove(&old.key)
            {
                let key = old.key.replacen(&*from.key, &to.key, 1);
                Arc::make_mut(self.worlds.entry(to.world.clone()).or_default())
                    .records
                    .insert(key.into(), record);
            }
        }
    }

    fn nested_in(&self, host: &ScopedId) -> Vec<ScopedId> {
        let prefix = host.nested("").key;
        let records = self
            .worlds
            .get(&host.world)
            .map(|memory| memory.records.range(prefix.clone()..));
        let keys = records.into_iter().flatten().map(|(key, _)| key);
        keys.take_while(|key| key.starts_with(&*prefix))
            .map(|key| ScopedId::new(host.world.clone(), key.clone()))
            .collect()
    }

    /// The records of the actors that WSRF brings back itself, in every world.
    pub fn spawns(&self) -> impl Iterator<Item = (ScopedId, &Record)> {
        self.worlds.iter().flat_map(|(world, memory)| {
            let records = memory
                .records
                .iter()
                .filter(|(_, record)| record.spawn.is_some());
            records.map(|(key, record)| (ScopedId::new(world.clone(), key.clone()), record))
        })
    }

    /// Makes every actor that is away owe this reset.
    pub fn log(&mut self, request: &ResetRequest) {
        let at = self.clock().saturating_add(1);
        self.resets.retain(|reset| reset.request != *request);
        let request = request.clone();
        self.resets.push(LoggedReset { at, request });
    }

    /// Makes one actor that is away owe a reset. False if nothing is known of it.
    pub fn owe(&mut self, id: &ScopedId, request: &ResetRequest) -> bool {
        let record = self
            .worlds
            .get_mut(&id.world)
            .and_then(|memory| Arc::make_mut(memory).records.get_mut(&id.key));
        let Some(record) = record else { return false };
        record.owed.retain(|owed| owed != request);
        record.owed.push(request.clone());
        true
    }

    /// The warning for a region that nothing is known to belong to.
    pub fn unknown_region_warning(&self, region: &Tag) -> Option<String> {
        if region.is_everything() || self.regions.iter().any(|known| region.covers(known)) {
            return None;
        }
        let hint = match region.nearest(&self.regions) {
            Some(nearest) => format!("Did you mean \"{nearest}\"?"),
            None => "Set `regions` on a StateComponent or a WSRFRegion.".to_owned(),
        };
        Some(format!("No actor is known in region \"{region}\". {hint}"))
    }

    /// Gives each world, and each reference into it, the ID that it has today.
    pub fn rename_worlds(&mut self, renamed: &BTreeMap<WorldId, WorldId>) {
        if renamed.is_empty() {
            return;
        }
        let mut worlds = BTreeMap::<WorldId, WorldMemory>::new();
        for (old, memory) in std::mem::take(&mut self.worlds) {
            let new = renamed.get(&old);
            let target = worlds.entry(new.unwrap_or(&old).clone()).or_default();
            let memory = Arc::unwrap_or_clone(memory);
            target.scene = target.scene.take().or(memory.scene);
            for (key, mut record) in memory.records {
                record.visit_nodes(&mut |node| {
                    if let Anchor::Actor(id) = &mut node.anchor
                        && let Some(new) = renamed.get(&id.world)
                    {
                        id.world = new.clone();
                    }
                });
                if let Some(place) = record
                    .spawn
                    .as_mut()
                    .and_then(|spawn| spawn.whereabouts.as_mut())
                    && let Some(new) = renamed.get(&place.world)
                {
                    place.world = new.clone();
                }
                // Where two worlds become one, what was written under today's ID is the later.
                if new.is_none() || !target.records.contains_key(&key) {
                    target.records.insert(key, record);
                }
            }
        }
        self.worlds = worlds
            .into_iter()
            .map(|(id, memory)| (id, Arc::new(memory)))
            .collect();
    }
}
