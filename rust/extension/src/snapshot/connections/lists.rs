//! All the connections of an actor: reading them, and putting them back.

use std::hash::Hasher;

use engine::ffi;
use godot::prelude::*;

use super::{Call, CapturedConnection, ConnectionSet, Scope};
use crate::snapshot::digest::Digest;
use crate::snapshot::{Part, Parts, Snapshot};

/// The engine's lists of connections, as they are now.
pub struct Lists(Vec<AnyArray>);

impl Lists {
    /// Reads the connections that a reset restores: those from the signals of scripts and of
    /// particular classes, and those into nodes and scripted objects.
    fn watched(parts: &[Part]) -> Self {
        let mut lists = Self(Vec::new());
        for part in parts.iter().filter(|part| !part.in_ignored_branch()) {
            lists.add_outgoing(part.id, &part.layout.signals);
            if part.is_node() || part.layout.script.is_some() {
                lists.0.extend(ffi::get_incoming_connections(part.id));
            }
        }
        lists
    }

    /// Reads every connection that could lead out of the actor or into it.
    fn all(parts: &[Part]) -> Self {
        let mut lists = Self(Vec::new());
        for part in parts {
            lists.add_outgoing(part.id, &part.layout.signals);
            lists.add_outgoing(part.id, &part.layout.unwatched_signals);
            lists.0.extend(ffi::get_incoming_connections(part.id));
        }
        lists
    }

    fn add_outgoing(&mut self, source: InstanceId, signals: &[StringName]) {
        for signal in signals {
            if ffi::has_connections(source, signal) {
                self.0
                    .extend(ffi::get_signal_connection_list(source, signal));
            }
        }
    }

    /// Hashes each connection's source, signal, callable and flags.
    fn digest(&self) -> u64 {
        let mut hasher = Digest::default();
        for list in &self.0 {
            hasher.write_u32(list.hash_u32());
        }
        hasher.finish()
    }

    pub fn connections(&self, parts: &Parts) -> Vec<CapturedConnection> {
        let entries = self.0.iter().flat_map(AnyArray::iter_shared);
        let read: Vec<_> = entries
            .filter_map(|entry| CapturedConnection::read(&entry, parts))
            .collect();
        // One inside the actor is listed at both of its ends.
        let mut seen = ConnectionSet::default();
        let mut connections: Vec<_> = read.iter().filter(|it| seen.insert(it)).cloned().collect();
        connections.shrink_to_fit();
        connections
    }
}

impl Snapshot {
    pub fn note_connections(&mut self) {
        let lists = Lists::watched(&self.parts);
        self.connections = lists.connections(&self.parts);
        self.digest.set(Some(lists.digest()));
    }

    /// Reads the present lists, and gives them unless they are known to agree with the snapshot.
    pub fn changed_lists(&self) -> Option<Lists> {
        Some(Lists::watched(&self.parts)).filter(|lists| self.digest.get() != Some(lists.digest()))
    }

    /// Lists the present connections between the actor and the rest of the game, which a re-created
    /// actor inherits.
    pub fn outer_connections(&self) -> Vec<CapturedConnection> {
        let mut connections = Lists::all(&self.parts).connections(&self.parts);
        connections.retain(|connection| {
            matches!(connection.scope, Scope::Outgoing | Scope::Incoming)
                && !connection.call.is_own_lambda(&self.parts)
        });
        self.drop_made_late(&mut connections);
        connections
    }

    /// Makes the connections that went missing, and cuts those inside the actor that are new.
    pub fn restore_connections(&self) {
        let Some(lists) = self.changed_lists() else {
            return;
        };
        let present = lists.connections(&self.parts);
        let (then, now) = (
            ConnectionSet::of(&self.connections),
            ConnectionSet::of(&present),
        );
        let is_stale = |it: &&CapturedConnection| match (&it.call, it.scope) {
            _ if then.has(it) => false,
            (Call::Await(_), _) => self.is_own_await(it),
            (_, scope) => [Scope::Inside, Scope::Transient].contains(&scope),
        };
        let is_missing = |it: &&CapturedConnection| it.is_lasting() && !now.has(it);
        let mut is_unchanged = true;
        for stale in present.iter().filter(is_stale) {
            stale.disconnect();
            is_unchanged = false;
        }
        for missing in self.connections.iter().filter(is_missing) {
            missing.connect();
            is_unchanged = false;
        }
        if is_unchanged {
            self.digest.set(Some(lists.digest()));
        }
    }

    /// The engine doesn't say whose function awaits a signal. An `await` that began since the
    /// baseline, on a timer or an animation of the actor, is taken to be the actor's.
    fn is_own_await(&self, connection: &CapturedConnection) -> bool {
        let source = self.index_of(connection.source.id());
        let was_awaited = |known: &CapturedConnection| {
            matches!(known.call, Call::Await(_))
                && known.source == connection.source
                && known.signal == connection.signal
        };
        source.is_some_and(|index| self.parts[index].layout.script.is_none())
            && !self.connections.iter().any(was_awaited)
    }
}
