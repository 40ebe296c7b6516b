//! The states of an actor, the events that change them, and the effects that the extension carries
//! out. `docs/architecture.md` has them as a table.

use strum::{EnumCount, IntoStaticStr};

use super::Key;
use crate::world::{Claim, Ledger, PolicyEdits, Record, ResetRequest};

/// A `generation` is that of the ledger to which the actor gave its record. It is `None` for an
/// actor that has never given one.
#[derive(Clone, Debug, PartialEq, EnumCount, IntoStaticStr)]
pub enum State {
    /// Another living actor holds its ID.
    Waiting { generation: Option<u64> },
    /// It holds its ID, and waits for its baseline and its record.
    Arriving {
        generation: Option<u64>,
        /// Whether it took its ID from a dead actor.
        has_predecessor: bool,
        /// The reset for which that actor was to be re-created.
        due: Option<Box<ResetRequest>>,
    },
    /// It is in the tree, and its nodes are its record.
    Live,
    /// It has left the tree, and it is not yet known whether it will be freed.
    Outside {
        record: Box<Record>,
        left: Departure,
    },
    /// Its record is in the ledger. It keeps its ID, so that a reset can bring it back.
    Dead {
        generation: u64,
        /// The reset for which it is to be re-created.
        due: Option<Box<ResetRequest>>,
    },
    /// It holds no ID. Its node may still exist, and enter the tree again.
    Retired { generation: Option<u64> },
}

/// How an actor left the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Departure {
    /// Its level or room left, or it is being reparented.
    WithLevel,
    /// An actor above it left, or WSRF is removing it.
    WithActor,
    /// The game took out this very actor, to free it or to keep it in a pool.
    Alone,
}

/// Why an actor ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Destroyed,
    /// It goes with its level, or a new node is about to take its place.
    Unloaded,
    /// Its component is being freed, which is a kill if it had left the tree alone.
    Freed,
    /// It is spawned, and a reset or a load takes it away with no trace.
    Removed,
}

#[derive(Clone, Debug, EnumCount, IntoStaticStr)]
pub enum Event<'a> {
    /// Its component entered the tree. A waiting actor tries again for its ID.
    Entered,
    /// It has its baseline, or needs none.
    Settled,
    /// It is leaving the tree, and this is its record.
    Exiting(Box<Record>),
    /// It has left the tree, and its connections to the rest of the game were noted.
    Detached(Departure),
    /// An actor with no baseline can't be re-created.
    Ended {
        why: Ending,
        has_baseline: bool,
    },
    /// The node that it belongs under is gone, and no reset will bring that back.
    ParentLost,
    Reset(&'a ResetRequest),
    /// It must return for this reset whatever its policy says: it is a player, or WSRF has just
    /// removed it because a restore in place would not be exact.
    Revive(&'a ResetRequest),
    /// This ledger is about to replace the present one.
    Load {
        ledger: &'a Ledger,
        is_world_root: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    None,
    /// This living actor holds the ID. If it is on its way out, end it and send `Entered` again.
    Wait {
        holder: Key,
    },
    /// Settle the actor soon. It inherits from its predecessor, which is now retired.
    Arrive {
        predecessor: Option<Key>,
    },
    /// The actor has a past, which may have to be written to it.
    Settle(Box<Arrival>),
    /// Send `Exiting` with the actor's record, and then `Ended` again.
    TakeRecord,
    /// The actor is spawned, and its record says to make it again when its parent returns.
    AwaitParent,
    /// The reset does not concern the actor.
    Skip,
    /// Return the actor to its baseline. Where that can't be exact, end it and send `Revive`.
    Restore,
    /// Write this record. Where that can't be exact, end the actor and send `Load` again.
    Apply(Box<Record>),
    /// Free the actor, which ends it for this reason. After `Destroyed`, send `Load` again.
    Free(Ending),
    /// Make the dead actor anew. One that the game still keeps in a pool is put back instead.
    Rebuild,
    /// The actor stays dead, with these changes to its authored policy.
    Edit(Box<PolicyEdits>),
}

/// What an actor finds when it enters a world that knows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrival {
    pub claim: Claim,
    /// For nodes that the game kept outside the tree: whether a load or a reset has come since.
    pub is_outdated: Option<bool>,
}

/// How much is written to an arriving actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// Only the values of its record.
    Record,
    /// Its baseline, with the record laid over it.
    Everything,
}

impl State {
    /// Whether its node exists and WSRF looks after it.
    pub fn is_registered(&self) -> bool {
        matches!(self, Self::Arriving { .. }) || self.is_alive()
    }

    /// Whether it has its baseline and its record, in the tree or outside.
    pub fn is_alive(&self) -> bool {
        matches!(self, Self::Live | Self::Outside { .. })
    }

    pub fn is_dead(&self) -> bool {
        matches!(self, Self::Dead { .. })
    }

    pub fn holds_id(&self) -> bool {
        self.is_registered() || self.is_dead()
    }

    pub(super) fn generation(&self) -> Option<u64> {
        match self {
            Self::Waiting { generation }
            | Self::Arriving { generation, .. }
            | Self::Retired { generation } => *generation,
            Self::Dead { generation, .. } => Some(*generation),
            Self::Live | Self::Outside { .. } => None,
        }
    }
}

impl Arrival {
    /// Decides how much to write, or `None` for nothing.
    ///
    /// `matches_baseline` is set for a re-created actor, and says whether it came out exactly as the
    /// baseline that it inherited. `has_written` lasts for all the actors that settle together: once
    /// a setter has run, it may have changed any of them.
    pub fn rewrite(
        &self,
        matches_baseline: Option<bool>,
        has_written: &mut bool,
    ) -> Option<Rewrite> {
        let Claim { record, reset } = &self.claim;
        *has_written |=
            record.has_values() || self.is_outdated.is_some() || matches_baseline == Some(false);
        match (self.is_outdated, matches_baseline) {
            (Some(is_outdated), _) => is_outdated.then_some(Rewrite::Everything),
            (None, Some(_)) if *has_written => Some(Rewrite::Everything),
            (None, Some(_)) => Some(Rewrite::Record),
            (None, None) => (reset.is_some() || !record.is_blank()).then_some(Rewrite::Record),
        }
    }
}
