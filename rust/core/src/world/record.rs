//! What is remembered about one actor.

use std::collections::BTreeMap;

use super::{FileRef, Memory, NodeRef, Persistence, Policy, PolicyEdits, ResetRequest, Value};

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
    /// What a reset undoes.
    pub changes: Changes,
    /// The `persistent_properties`, which only a forced reset undoes.
    pub kept: Changes,
    /// What resets return to, once the game has recaptured the baseline.
    pub baseline: Option<Changes>,
    pub edits: PolicyEdits,
    /// Set for a spawned actor that WSRF brings back itself.
    pub spawn: Option<Box<Spawn>>,
    /// The ledger's clock when this was written. The actor owes the resets logged after it.
    pub since: u64,
    /// Resets asked of this very actor while it was away.
    pub owed: Vec<ResetRequest>,
}

/// How to make a spawned actor again. Its changes are differences from the scene file.
#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub scene: FileRef,
    pub parent: NodeRef,
    /// The name is empty where the engine gave it.
    pub name: String,
    /// What the game set before `add_child`, and `_ready` therefore expects.
    pub setup: Changes,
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
        self.changes = self.baseline.clone().unwrap_or_default();
    }

    /// Calls `visit` on every node reference in the record.
    pub fn visit_nodes(&mut self, visit: &mut impl FnMut(&mut NodeRef)) {
        let all = [&mut self.changes, &mut self.kept].into_iter();
        let setup = self.spawn.as_mut().map(|spawn| &mut spawn.setup);
        all.chain(&mut self.baseline)
            .chain(setup)
            .flat_map(|changes| changes.values_mut())
            .flat_map(|properties| properties.values_mut())
            .for_each(|value| value.visit_nodes(visit));
        if let Some(spawn) = &mut self.spawn {
            visit(&mut spawn.parent);
        }
    }
}
