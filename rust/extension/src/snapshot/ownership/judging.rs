//! Decides which of the data in a new snapshot is the actor's own.

use engine::Link;
use engine::quirks::DataId;
use rustc_hash::FxHashSet;

use super::graph::{fingerprint, spread};
use super::held::{Claim, Recorded, Sharing};
use super::{Held, Shared};
use crate::snapshot::values::CapturedValue;
use crate::snapshot::{FieldMode, Snapshot};

/// Shared data that the actor's own `_ready` may have made and handed on. It is never written to,
/// and if it changes, only a new instance is sure to be right.
#[derive(Clone)]
pub struct Doubted {
    /// Each piece, with its fingerprint.
    data: Vec<(Held, u64)>,
    /// Whether a node in the level holds it. What an autoload holds is expected to last.
    is_held_by_a_node: bool,
}

impl Snapshot {
    /// Marks the data that has more references than the snapshot knows of, and all that it holds.
    fn held_elsewhere(&self) -> Vec<bool> {
        let mut references = vec![0; self.parts.data_count()];
        let of_extras = self.extras.iter().map(|extra| &extra.value);
        let values = (0..references.len()).flat_map(|at| self.parts.values_of(at));
        for inner in values
            .chain(of_extras)
            .filter_map(|it| self.parts.data_in(it))
        {
            references[inner] += 1;
        }
        let has_more = |(at, count)| {
            let held = self.parts.held(at).filter(|_| !self.parts.is_engines(at));
            held.is_some_and(|held| held.holders() > count)
        };
        let mut marks: Vec<_> = references.into_iter().enumerate().map(has_more).collect();
        spread(&mut marks, |at| self.parts.held_by(at));
        marks
    }

    /// Lists what anything else holds. That takes no search, and serves an actor that is not ready.
    pub fn not_alone(&self) -> FxHashSet<DataId> {
        let marks = self.held_elsewhere();
        let marked = self.parts.all_held().filter(|(at, _)| marks[*at]);
        marked.map(|(_, held)| held.id).collect()
    }

    /// Lists the data that is not the actor's, and claims the rest. `named` marks what the game
    /// has asked for, which needs no claim and is never handed on.
    pub fn judge(&self, named: &[bool], shared: &Shared) -> (FxHashSet<DataId>, Option<Doubted>) {
        let actor = self.parts[0].id;
        let mut others = FxHashSet::default();
        if self.parts.all_held().next().is_none() {
            return (others, None);
        }
        let elsewhere = self.held_elsewhere();
        let (link, mut doubted) = (Link::to(actor), None);
        for (at, held) in self.parts.all_held() {
            let claim = held.claim_of(actor);
            if named[at] || self.parts.is_engines(at) {
                if claim.is_some() {
                    held.set_claim(None);
                }
                continue;
            }
            if !elsewhere[at] || claim == Some(Claim::Own) {
                held.is_shown.set(elsewhere[at]);
            } else {
                let holders = shared.holders(held);
                let by_a_node = holders.plain || holders.has_actor_but(actor);
                if holders.global || (by_a_node && claim != Some(Claim::Made)) {
                    others.insert(held.id);
                    held.note_pointed_at_by(actor);
                    if matches!(claim, Some(Claim::Made | Claim::Acquired)) {
                        let doubted = doubted.get_or_insert(Doubted {
                            data: Vec::new(),
                            is_held_by_a_node: false,
                        });
                        doubted.data.push((held.clone(), fingerprint(&held.value)));
                        doubted.is_held_by_a_node |= !holders.global && holders.plain;
                        held.set_claim(Some((link.clone(), Claim::Brought)));
                    }
                    continue;
                }
                held.is_shown.set(holders.has_any_but(actor));
            }
            held.set_claim(Some((link.clone(), Claim::Own)));
        }
        self.note_lasting_data(named, &elsewhere, shared);
        (others, doubted)
    }

    /// Kept data that an autoload or a table holds too will have its changes at the next
    /// baseline, so its differences alone would not do.
    fn note_lasting_data(&self, named: &[bool], elsewhere: &[bool], shared: &Shared) {
        let is_kept = |at: usize| match self.parts.get(at) {
            Some(part) => part
                .modes
                .as_deref()
                .is_some_and(|modes| modes.contains(&FieldMode::Persistent)),
            None => self.parts.collections[at - self.parts.len()].is_kept,
        };
        let lasts = |at: usize| {
            let held = self.parts.held(at).filter(|_| named[at] && elsewhere[at]);
            held.is_some_and(|held| shared.holders(held).global)
        };
        let kept = self
            .parts
            .all_held()
            .filter(|(at, _)| is_kept(*at) && lasts(*at));
        let kept: Vec<_> = kept.collect();
        if kept.is_empty() {
            return;
        }
        // The variable itself is listed, so all of its value is asked for.
        let mut is_whole = vec![false; named.len()];
        for at in self
            .nodes()
            .flat_map(|(index, _)| self.parts.held_by(index))
        {
            is_whole[at] = lasts(at);
        }
        spread(&mut is_whole, |at| self.parts.held_by(at));
        for (at, held) in kept {
            match &mut *held.recorded.borrow_mut() {
                recorded if is_whole[at] => *recorded = Recorded::Whole,
                recorded @ Recorded::AsUsual => *recorded = Recorded::Changes(Box::default()),
                _ => {}
            }
        }
    }

    /// If data has changed that may be the actor's own, gives the variable that leads to it, and
    /// whether a node in the level holds that data.
    pub fn changed_in_doubt(&self) -> Option<(String, bool)> {
        let doubted = self.doubted.as_ref()?;
        let in_doubt = || {
            doubted
                .data
                .iter()
                .filter(|it| it.0.sharing.get() != Sharing::Common)
        };
        in_doubt().find(|(held, before)| fingerprint(&held.value) != *before)?;
        let ids: FxHashSet<_> = in_doubt().map(|(held, _)| held.id).collect();
        let leads_there = |value: &CapturedValue| matches!(value, CapturedValue::Shared(it) if ids.contains(&it.held.id));
        let variable = self.parts.iter().enumerate().find_map(|(index, part)| {
            let at = part.layout.value_fields[part.values().iter().position(leads_there)?];
            Some(format!(
                "{}:{}",
                self.address(index),
                part.layout.fields[at].label
            ))
        });
        Some((
            variable.unwrap_or_else(|| ".:data".to_owned()),
            doubted.is_held_by_a_node,
        ))
    }
}
