//! This module answers "why did this enemy not come back?" from the same rules that a reset
//! follows.

use super::{Memory, Persistence, Policy, ResetRequest, RuntimeMode, Verdict};
use crate::tag::Tag;

/// A case holds all the facts that decide whether one actor comes back.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub policy: Policy,
    /// This is false while the actor's world or room is not loaded.
    pub loaded: bool,
    pub destroyed: bool,
    pub consumed: bool,
    /// These are the resets of regions since the actor died or was unloaded, oldest first. A living
    /// actor has all of them.
    pub resets: Vec<ResetRequest>,
    /// If the actor lies under a dead actor, this is the path of that one.
    pub dead_above: Option<String>,
    /// If the last reset failed for the actor, this is the message in its report.
    pub failure: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
enum Cause<'a> {
    Failed(&'a str),
    Player,
    Spawned,
    Owed(&'a ResetRequest),
    Persistent,
    Consumed,
    Forgotten,
    Inside(&'a str),
    NoReasons,
    Reached(&'a ResetRequest),
    OtherReason(&'a ResetRequest),
    OtherRegion(&'a ResetRequest),
    NoReset,
}

impl Case {
    /// Tells a developer what resets did to the actor, why, and what to change.
    pub fn explain(&self) -> String {
        let reasons = list(&self.policy.reasons);
        match self.cause() {
            Cause::Failed(message) => format!("Its last reset failed: {message}."),
            Cause::Player => "It is a player. Only its own respawn resets it, and no region's reset.".into(),
            Cause::Spawned => "Code added it after its parent was ready, so it counts as spawned: a reset removes it and never brings it back. \
                To make it count as placed, call WSRF.assign_id(node, id) before add_child."
                .into(),
            Cause::Owed(reset) => format!(
                "It is not loaded. It gets {} when its level returns.",
                name(reset)
            ),
            Cause::Persistent => "It is persistent, so only a forced reset touches it. For one that comes back, pick the preset Enemy or Breakable Prop.".into(),
            Cause::Consumed => "It is a one shot and was consumed, so only a forced reset brings it back. For one that comes back, pick the preset Enemy or Breakable Prop.".into(),
            Cause::Forgotten => "Its memory is Nothing, so it is as new whenever its level loads.".into(),
            Cause::Inside(path) => format!("It lies under {path}, which is dead. It can only return with that."),
            Cause::NoReasons => "Its reset_reasons are empty, so it responds to no reset.".into(),
            Cause::Reached(reset) => format!("It responded to {}.", name(reset)),
            Cause::OtherReason(reset) => format!(
                "It did not respond to {}, since its reset_reasons are {reasons}. Add {} to them.",
                name(reset),
                reset.reason
            ),
            Cause::OtherRegion(reset) => format!(
                "It was not reached by {}, since it is in {}. Put it in {}, or reset a region that covers it.",
                name(reset),
                self.regions(),
                reset.region
            ),
            Cause::NoReset => format!(
                "No region was reset {}. It is in {}, and responds to {reasons}.",
                match (self.destroyed, self.loaded) {
                    (true, _) => "since it died",
                    (false, false) => "since it was unloaded",
                    (false, true) => "yet",
                },
                self.regions()
            ),
        }
    }

    fn cause(&self) -> Cause<'_> {
        let policy = &self.policy;
        let reached = || {
            self.resets
                .iter()
                .filter(|reset| policy.is_reached_by(reset))
        };
        let answered =
            reached().rfind(|reset| policy.verdict(reset, self.consumed) == Verdict::Restore);
        let is_permanent = policy.is_permanent(self.consumed);
        if let Some(message) = &self.failure {
            Cause::Failed(message)
        } else if policy.is_player {
            Cause::Player
        } else if policy.spawned && policy.runtime_mode == RuntimeMode::Remove && !is_permanent {
            Cause::Spawned
        } else if let Some(reset) = answered.filter(|_| !self.loaded) {
            Cause::Owed(reset)
        } else if policy.persistence == Persistence::Persistent {
            Cause::Persistent
        } else if is_permanent {
            Cause::Consumed
        } else if !self.loaded && policy.remembers(self.consumed) == Memory::Nothing {
            Cause::Forgotten
        } else if let Some(path) = &self.dead_above {
            Cause::Inside(path)
        } else if policy.reasons.is_empty() {
            Cause::NoReasons
        } else if let Some(reset) = answered.filter(|reset| self.resets.last() == Some(reset)) {
            Cause::Reached(reset)
        } else {
            match self.resets.last() {
                Some(reset) if policy.is_reached_by(reset) => Cause::OtherReason(reset),
                Some(reset) => Cause::OtherRegion(reset),
                None => Cause::NoReset,
            }
        }
    }

    fn regions(&self) -> String {
        if self.policy.regions.is_empty() {
            "no region but *".to_owned()
        } else {
            list(&self.policy.regions)
        }
    }
}

fn name(reset: &ResetRequest) -> String {
    format!("the reset of {} for {}", reset.region, reset.reason)
}

fn list(tags: &[Tag]) -> String {
    let names: Vec<_> = tags.iter().map(Tag::as_str).collect();
    names.join(", ")
}

#[cfg(test)]
mod tests {
    use super::super::{Ledger, Record, ScopedId, reason};
    use super::*;
    use proptest::prelude::*;
    use proptest::sample::{select, subsequence};

    fn dead_enemy(resets: &[(&str, &str)]) -> Case {
        let request = |(region, reason): &(&str, &str)| ResetRequest::new(region, reason, false);
        Case {
            policy: Policy {
                regions: vec![Tag::new("Castle.Crypt")],
                reasons: vec![Tag::new(reason::REST)],
                ..Policy::default()
            },
            loaded: true,
            destroyed: true,
            resets: resets.iter().map(request).collect(),
            ..Case::default()
        }
    }

    #[test]
    fn names_the_cause() {
        let changed = |change: fn(&mut Case)| {
            let mut case = dead_enemy(&[("Castle", reason::REST)]);
            change(&mut case);
            case
        };
        let consumed = |case: &mut Case| {
            case.policy.persistence = Persistence::OneShot;
            case.consumed = true;
        };
        for (case, words) in [
            (dead_enemy(&[]), "No region was reset since it died"),
            (dead_enemy(&[("Marsh", reason::REST)]), "Put it in Marsh"),
            (dead_enemy(&[("*", "Tide")]), "Add Tide to them"),
            (changed(consumed), "was consumed"),
            (
                changed(|case| case.loaded = false),
                "when its level returns",
            ),
            (changed(|case| case.policy.spawned = true), "assign_id"),
            (changed(|case| case.policy.is_player = true), "own respawn"),
            (changed(|case| case.policy.reasons.clear()), "are empty"),
            (
                changed(|case| case.dead_above = Some("Pot".into())),
                "under Pot",
            ),
            (
                changed(|case| case.failure = Some("no".into())),
                "failed: no",
            ),
            (changed(|case| case.destroyed = false), "It responded"),
        ] {
            assert!(case.explain().contains(words), "{}", case.explain());
        }
    }

    proptest! {
        #[test]
        fn promises_a_return_just_when_the_ledger_gives_one(
            reasons in subsequence(reason::ALL.to_vec(), 0..=4),
            persistence in select(vec![Persistence::Resettable, Persistence::Persistent, Persistence::OneShot]),
            resets in prop::collection::vec(
                (select(vec!["*", "Castle", "Marsh"]), select(reason::ALL.to_vec()), any::<bool>()),
                0..4,
            ),
        ) {
            let mut case = dead_enemy(&[]);
            case.loaded = false;
            case.policy.reasons = reasons.into_iter().map(Tag::new).collect();
            case.policy.persistence = persistence;
            let (id, mut ledger, mut record) = (ScopedId::new("w", "a"), Ledger::default(), Record::default());
            record.destroy(&case.policy);
            case.consumed = record.consumed;
            ledger.remember(&id, record, &case.policy);
            for (region, reason, forced) in resets {
                case.resets.push(ResetRequest::new(region, reason, forced));
                ledger.log(&ResetRequest::new(region, reason, forced));
            }
            let returns = !ledger.preview(&id, &case.policy).record.destroyed;
            prop_assert_eq!(matches!(case.cause(), Cause::Owed(_)), returns);
        }
    }
}
