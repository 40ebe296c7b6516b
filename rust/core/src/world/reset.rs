//! A reset's request, order and report.

use super::ScopedId;
use crate::tag::Tag;

/// The built-in reasons.
pub mod reason {
    pub const MANUAL: &str = "WSRF.Reset.Manual";
    pub const REGION: &str = "WSRF.Reset.Region";
    pub const REST: &str = "WSRF.Reset.Rest";
    pub const PLAYER_DEATH: &str = "WSRF.Reset.PlayerDeath";
    /// What a new component responds to.
    pub const DEFAULT: &[&str] = &[MANUAL, REGION];
    pub const ALL: [&str; 4] = [MANUAL, REGION, REST, PLAYER_DEATH];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResetRequest {
    pub reason: Tag,
    /// Empty for the reset of one actor.
    pub region: Tag,
    pub forced: bool,
}

impl ResetRequest {
    pub fn new(region: &str, reason: &str, forced: bool) -> Self {
        Self {
            reason: Tag::new(reason),
            region: Tag::new(region),
            forced,
        }
    }
}

/// An actor's turn in a reset, by which actors are sorted.
///
/// Actors go by priority, then by ID. One whose turn would come before that of an actor above it
/// waits, and follows that actor directly.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(Vec<(i32, ScopedId)>);

impl Rank {
    /// `above` is the rank of the nearest actor above this one that takes part.
    pub fn new(priority: i32, id: ScopedId, above: Option<&Rank>) -> Self {
        let own = (priority, id);
        let above = above.map_or(&[][..], |rank| &rank.0);
        let waits_for = above.iter().take_while(|turn| **turn > own);
        let mut turns: Vec<_> = waits_for.cloned().collect();
        turns.push(own);
        Self(turns)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub request: ResetRequest,
    /// Restored in place.
    pub restored: u32,
    pub recreated: u32,
    pub removed: u32,
    pub skipped: u32,
    pub failures: Vec<Failure>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub id: ScopedId,
    pub path: String,
    pub message: String,
}

impl Report {
    pub fn new(request: ResetRequest) -> Self {
        Self {
            request,
            restored: 0,
            recreated: 0,
            removed: 0,
            skipped: 0,
            failures: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::sample::Index;

    proptest! {
        #[test]
        fn parents_come_first_and_unrelated_roots_go_by_priority(
            actors in prop::collection::vec((-3..3i32, any::<Option<Index>>()), 1..20),
        ) {
            let mut ranks: Vec<Rank> = Vec::new();
            let mut roots = Vec::new();
            for (at, (priority, parent)) in actors.into_iter().enumerate() {
                let id = ScopedId::new("w", at.to_string());
                let above = parent.filter(|_| at > 0).map(|parent| &ranks[parent.index(at)]);
                let rank = Rank::new(priority, id.clone(), above);
                match above {
                    Some(above) => prop_assert!(*above < rank),
                    None => roots.push((rank.clone(), (priority, id))),
                }
                ranks.push(rank);
            }
            roots.sort();
            prop_assert!(roots.is_sorted_by_key(|(_, turn)| turn));
        }
    }
}
