//! Data of a baseline that has since passed to someone else, as an item does from a pot to the
//! player. It is theirs now, so the baseline gets a copy in its place.

use engine::quirks::DataId;
use engine::{Link, ffi};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::spread;
use super::held::{Claim, Sharing};
use super::{Held, Shared};
use crate::codec;
use crate::snapshot::classes::Nature;
use crate::snapshot::comparison::Comparison;
use crate::snapshot::digest::digest_of;
use crate::snapshot::{Role, Snapshot, values};

/// The copy of each piece of data that was handed on. An object that can't be made again has none.
#[derive(Default)]
pub struct Copies(FxHashMap<DataId, Option<Held>>);

impl Snapshot {
    /// Lists the data that a script could have handed on, and that something else holds now. Each
    /// comes with the number of all its references, and of the actor's own.
    fn held_elsewhere_now(&self, is_wanted: impl Fn(&Held) -> bool) -> Vec<(usize, usize, usize)> {
        let candidates = || {
            self.parts
                .all_held()
                .filter(|(at, held)| self.parts.can_be_handed_on(*at) && is_wanted(held))
        };
        let mut references: FxHashMap<_, _> = candidates().map(|(_, held)| (held.id, 0)).collect();
        if references.is_empty() {
            return Vec::new();
        }
        let mut count = |value: &Variant| {
            if let Some(count) = DataId::of(value).and_then(|id| references.get_mut(&id)) {
                *count += 1;
            }
        };
        for part in self
            .parts
            .iter()
            .filter(|part| part.layout.script.is_some())
        {
            for name in part.layout.object_variables() {
                count(&ffi::get(part.id, name));
            }
        }
        for collection in self.parts.collections.iter().filter(|it| !it.is_engines) {
            for item in values::items(&collection.held.value) {
                count(&item);
            }
        }
        let counts = candidates().map(|(at, held)| (at, held.holders(), references[&held.id]));
        counts.filter(|(_, all, own)| all > own).collect()
    }

    /// Adds a blank copy for each piece of data that has passed to someone else. Runs their `_init`.
    ///
    /// Data that the actor still holds has passed only if another actor or an autoload got it in
    /// play, and never if the actor is a player.
    pub fn find_handed_on(&self, is_player: bool, shared: &Shared, copies: &mut Copies) {
        let actor = self.parts[0].id;
        let counts = self.held_elsewhere_now(|held| held.is_owned_by(actor));
        let digest = digest_of(&counts);
        let is_counted = counts.iter().all(|(_, all, _)| *all < usize::MAX);
        if counts.is_empty() || (self.checked_holders.replace(digest) == digest && is_counted) {
            return;
        }
        let own: FxHashSet<_> = self.parts.all_held().map(|(_, held)| held.id).collect();
        let still_held = shared.reached_by(actor, |held| {
            own.contains(&held.id) || held.sharing.get() == Sharing::Unknown
        });
        let mut elsewhere = vec![false; self.parts.data_count()];
        for (at, ..) in counts {
            elsewhere[at] = true;
        }
        spread(&mut elsewhere, |at| self.parts.held_by(at));
        for (at, held) in self.parts.all_held() {
            if !elsewhere[at] || !self.parts.can_be_handed_on(at) || !held.is_owned_by(actor) {
                continue;
            }
            let holders = shared.holders(held);
            let is_taken = holders.global || holders.has_actor_but(actor);
            let has_passed = match (still_held.contains(&held.id), held.is_shown.get()) {
                (true, is_shown) => is_taken && !is_shown && !is_player,
                (false, true) => is_taken,
                (false, false) => holders.has_any_but(actor),
            };
            if has_passed {
                let copy = copies.0.entry(held.id).or_insert_with(|| blank_copy(held));
                if let Some(copy) = copy {
                    copy.set_claim(Some((Link::to(actor), Claim::Own)));
                }
            }
        }
    }

    /// Gives this snapshot with the copies in place of what was handed on, and fills them.
    pub fn with_copies(&self, copies: &Copies) -> Snapshot {
        let mut snapshot = self.clone();
        snapshot.checked_holders.set(0);
        let mut renewed = FxHashMap::default();
        let mut parts = Vec::new();
        for (index, part) in snapshot.parts.iter_mut().enumerate() {
            match copies.0.get(&DataId::Object(part.id)) {
                Some(Some(copy)) => {
                    let id = copy.value.object_id_unchecked().unwrap_or(part.id);
                    renewed.insert(std::mem::replace(&mut part.id, id), id);
                    part.role = Role::Object(copy.clone());
                    parts.push(index);
                }
                Some(None) => part.modes = Some(part.layout.all_ignored.clone()),
                None => continue,
            }
            snapshot.has_handed_on = true;
        }
        let mut collections = Vec::new();
        for (index, collection) in snapshot.parts.collections.iter_mut().enumerate() {
            if let Some(Some(copy)) = copies.0.get(&collection.held.id) {
                collection.held = copy.clone();
                collections.push(index);
            }
        }
        snapshot.hand_connections_over(self, &renewed);
        let mut comparison = Comparison::exact(&snapshot.parts);
        for index in collections {
            comparison.refill(index);
        }
        for index in parts {
            snapshot.write_stored(index, &mut comparison, |it| matches!(it, Nature::Stored));
        }
        snapshot
    }

    /// Pairs the data that others show with what `aligned`, a successor's snapshot, has in its place.
    pub fn shown_data(&self, aligned: &Snapshot) -> Vec<(DataId, Variant)> {
        let pairs = self.parts.all_held().zip(aligned.parts.all_held());
        let pairs = pairs.filter(|((_, old), (_, new))| old.is_shown.get() && old != new);
        let hand_over = |((_, old), (_, new)): ((usize, &Held), (usize, &Held))| {
            new.is_shown.set(true);
            (old.id, new.value.clone())
        };
        pairs.map(hand_over).collect()
    }

    /// Makes a blueprint only point at the data that others hold, unless that is the actor's own.
    /// Gives the collections among it.
    pub fn leave_shared_data(&mut self) -> FxHashSet<usize> {
        let actor = self.parts[0].id;
        let mut is_shared = vec![false; self.parts.data_count()];
        for (at, ..) in self.held_elsewhere_now(|_| true) {
            is_shared[at] = true;
        }
        spread(&mut is_shared, |at| self.parts.held_by(at));
        let shared = self.parts.all_held().filter(|(at, held)| {
            (is_shared[*at] || held.is_known_as_shared(actor)) && !held.is_owned_by(actor)
        });
        let mut collections = FxHashSet::default();
        for at in shared.map(|(at, _)| at).collect::<Vec<_>>() {
            match self.parts.get_mut(at) {
                Some(part) => part.modes = Some(part.layout.all_ignored.clone()),
                None => _ = collections.insert(at - self.parts.len()),
            }
        }
        collections
    }
}

impl Copies {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Call this once every snapshot has the copies.
    pub fn give_up_originals(self) {
        for held in self.0.into_keys().filter_map(Held::find) {
            held.set_claim(None);
        }
    }
}

fn blank_copy(held: &Held) -> Option<Held> {
    Held::of(match held.id {
        DataId::Collection(_) => values::refilled(&held.value, Vec::new()),
        DataId::Object(id) => codec::blank_like(&ffi::object(id)?)?.to_variant(),
    })
}
