//! What is remembered about one actor.

use std::collections::BTreeMap;

use super::{
    Consumption, FileRef, Memory, NodeRef, Persistence, Policy, PolicyEdits, ResetRequest, Value,
    WorldId,
};
use crate::tag::Tag;

/// Differences from an actor's first baseline: address, then property, then value.
///
/// An address is a node's path from the actor (`.`, `Body/Mesh`) or leads on to an object that the
/// node owns (`Body/Mesh:material_override`). A property that starts with `@` is live state that
/// the engine has no property for.
pub type Changes = BTreeMap<String, BTreeMap<String, Value>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub destroyed: bool,
    pub consumed: bool,
    /// It is filled in for a consumed actor, and for loot whose tag code has set.
    pub consumption: Consumption,
    /// What a reset undoes.
    pub changes: Changes,
    /// The `persistent_properties`, which only a forced reset undoes.
    pub kept: Changes,
    /// What resets return to, once the game has recaptured the baseline.
    pub baseline: Option<Changes>,
    pub edits: PolicyEdits,
    /// Set for an actor that WSRF brings back itself: a spawned one, or a placed one that was
    /// moved to another parent.
    pub spawn: Option<Box<Spawn>>,
    /// The ledger's clock when this was written. The actor owes the resets logged after it.
    pub since: u64,
    /// Resets asked of this very actor while it was away.
    pub owed: Vec<ResetRequest>,
}

/// How to make an actor again where no level's file has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub scene: FileRef,
    pub parent: NodeRef,
    /// The name is empty where the engine gave it.
    pub name: String,
    /// What the game set before `add_child`, and `_ready` therefore expects.
    pub setup: Changes,
    /// Saves of the first release lack this, and so does an actor outside every level.
    pub whereabouts: Option<Whereabouts>,
    /// Set for a placed actor. The changes of any other are differences from its scene file.
    pub source: Option<Source>,
    /// Set for a spawned actor that came as its level started. If the level adds one with these
    /// values on a later visit, that is the same actor.
    pub laid_out: Option<Changes>,
}

/// Where an actor stood, in a form that outlasts the renaming of its parent.
#[derive(Clone, Debug, PartialEq)]
pub struct Whereabouts {
    /// The world of its parent, which need not be that of its ID.
    pub world: WorldId,
    /// The path from that world's root to the lowest node above the actor that code added. The
    /// actor waits while this room is not loaded.
    pub room: String,
    /// The path from the room to the parent. Scene files have these nodes, so only an update can
    /// take them away.
    pub path: String,
    /// Its global transform, or nil if it is neither 2D nor 3D.
    pub transform: Value,
}

/// Where a placed actor comes from.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// Its path in the spawn's scene.
    pub path: String,
    /// The regions that it inherits there.
    pub regions: Vec<Tag>,
}

impl Record {
    /// A blank record says only when its actor was unloaded, which is not worth saving.
    pub fn is_blank(&self) -> bool {
        let blank = Record {
            since: self.since,
            ..Record::default()
        };
        *self == blank
    }

    /// Whether applying it writes anything to an actor's nodes.
    pub fn has_values(&self) -> bool {
        !self.changes.is_empty() || !self.kept.is_empty() || self.baseline.is_some()
    }

    /// Notes that the actor was freed, which consumes a one shot.
    pub fn destroy(&mut self, policy: &Policy) {
        self.destroyed = true;
        self.consumed |= policy.persistence == Persistence::OneShot;
        self.changes.clear();
        // A level that lays the actor out again must be able to learn that it was taken.
        self.spawn.take_if(|spawn| spawn.laid_out.is_none());
    }

    /// Whether it counts for a tag, and so is needed even if its actor can never return.
    pub fn gives_a_tag(&self) -> bool {
        self.consumed && self.consumption.tag.is_some()
    }

    /// Whether it is of a placed actor that stood under another parent than its own.
    pub fn is_moved(&self) -> bool {
        self.spawn
            .as_ref()
            .is_some_and(|spawn| spawn.source.is_some())
    }

    /// Drops what the policy says does not outlast an unload.
    pub fn trim(&mut self, policy: &Policy) {
        let memory = policy.remembers(self.consumed);
        if memory != Memory::Everything {
            self.changes = self.baseline.clone().unwrap_or_default();
        }
        if memory == Memory::Nothing || policy.is_player {
            self.destroyed = false;
        }
    }

    /// Returns the actor to its baseline. A forced reset goes back to the first one.
    pub fn reset(&mut self, forced: bool) {
        if forced {
            self.baseline = None;
            self.kept.clear();
        }
        self.destroyed = false;
        self.consumed = false;
        self.spawn.take_if(|spawn| spawn.source.is_some());
        self.changes = self.baseline.clone().unwrap_or_default();
    }

    /// Calls `visit` on every node reference in the record.
    pub fn visit_nodes(&mut self, visit: &mut impl FnMut(&mut NodeRef)) {
        let all = [&mut self.changes, &mut self.kept].into_iter();
        let of_spawn = self
            .spawn
            .iter_mut()
            .flat_map(|spawn| spawn.laid_out.iter_mut().chain([&mut spawn.setup]));
        all.chain(&mut self.baseline)
            .chain(of_spawn)
            .flat_map(|changes| changes.values_mut())
            .flat_map(|properties| properties.values_mut())
            .for_each(|value| value.visit_nodes(visit));
        if let Some(spawn) = &mut self.spawn {
            visit(&mut spawn.parent);
        }
    }
}
