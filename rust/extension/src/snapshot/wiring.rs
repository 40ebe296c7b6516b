//! All the connections of an actor: reading them, and putting them back.

use std::hash::Hasher;

use engine::{ffi, name};
use godot::prelude::*;
use rustc_hash::FxHasher;

use super::wires::{Call, CapturedConnection, Span};
use super::{Part, Snapshot};

/// The engine's lists of connections, as they are now.
pub(super) struct Wiring(Vec<AnyArray>);

impl Wiring {
    /// What a baseline keeps up: the connections from scripts' signals and from what is special to a
    /// class, and those into nodes and scripts.
    fn watched(parts: &[Part]) -> Self {
        let mut wiring = Self(Vec::new());
        for part in parts.iter().filter(|part| !part.is_loose()) {
            wiring.add_outgoing(part.id, &part.layout.signals);
            if part.is_node() || part.layout.script.is_some() {
                wiring.0.extend(ffi::get_incoming_connections(part.id));
            }
        }
        wiring
    }

    fn thorough(parts: &[Part]) -> Self {
        let mut wiring = Self(Vec::new());
        let life = [
            name!("tree_entered"),
            name!("tree_exiting"),
            name!("tree_exited"),
            name!("ready"),
        ];
        wiring.add_outgoing(parts[0].id, &life);
        for part in parts {
            wiring.add_outgoing(part.id, &part.layout.signals);
            wiring.0.extend(ffi::get_incoming_connections(part.id));
        }
        wiring
    }

    fn add_outgoing(&mut self, source: InstanceId, signals: &[StringName]) {
        let connected = signals
            .iter()
            .filter(|signal| ffi::has_connections(source, signal));
        (self.0)
            .extend(connected.filter_map(|signal| ffi::get_signal_connection_list(source, signal)));
    }

    /// Covers each connection's source, signal, callable and flags.
    fn digest(&self) -> u64 {
        let mut hasher = FxHasher::default();
        (self.0.iter()).for_each(|list| hasher.write_u32(list.hash_u32()));
        hasher.finish()
    }

    pub(super) fn wires(&self, parts: &[Part]) -> Vec<CapturedConnection> {
        let mut wires: Vec<CapturedConnection> = Vec::new();
        for connection in self.0.iter().flat_map(AnyArray::iter_shared) {
            let wire = CapturedConnection::read(&connection, parts);
            wires.extend(wire.filter(|wire| !wire.is_among(&wires)));
        }
        wires.shrink_to_fit();
        wires
    }
}

impl Snapshot {
    pub(super) fn note_wires(&mut self) {
        let wiring = Wiring::watched(&self.parts);
        self.wires = wiring.wires(&self.parts);
        self.wiring.set(Some(wiring.digest()));
    }

    /// The present wiring, unless it is known to agree with the snapshot.
    pub(super) fn changed_wiring(&self) -> Option<Wiring> {
        Some(Wiring::watched(&self.parts))
            .filter(|wiring| self.wiring.get() != Some(wiring.digest()))
    }

    /// The connections between the actor and the rest of the game as they are now, which a
    /// successor inherits.
    pub fn outer_connections(&self) -> Vec<CapturedConnection> {
        let mut wires = Wiring::thorough(&self.parts).wires(&self.parts);
        wires.retain(|wire| {
            matches!(wire.span, Span::Outgoing | Span::Incoming) && !wire.is_own_lambda(&self.parts)
        });
        wires
    }

    /// Makes the connections that went missing, and cuts those inside the actor that are new.
    pub(super) fn restore_wires(&self) {
        let Some(wiring) = self.changed_wiring() else {
            return;
        };
        let present = wiring.wires(&self.parts);
        let is_stale = |wire: &&CapturedConnection| match (&wire.call, wire.span) {
            _ if wire.is_among(&self.wires) => false,
            (Call::Await(_), _) => self.is_own_await(wire),
            (_, span) => [Span::Inside, Span::Passing].contains(&span),
        };
        let is_missing = |wire: &&CapturedConnection| wire.is_lasting() && !wire.is_among(&present);
        let stale: Vec<_> = present.iter().filter(is_stale).collect();
        let missing: Vec<_> = self.wires.iter().filter(is_missing).collect();
        if stale.is_empty() && missing.is_empty() {
            self.wiring.set(Some(wiring.digest()));
        }
        stale.into_iter().for_each(CapturedConnection::disconnect);
        missing.into_iter().for_each(CapturedConnection::connect);
    }

    /// Whose function awaits can't be seen. One that began since the baseline, on a timer or an
    /// animation of the actor, is taken to be the actor's.
    fn is_own_await(&self, wire: &CapturedConnection) -> bool {
        let Some(part) = self
            .index_of(wire.source.id())
            .map(|index| &self.parts[index])
        else {
            return false;
        };
        let was_awaited = |known: &CapturedConnection| {
            matches!(known.call, Call::Await(_))
                && known.source == wire.source
                && known.signal == wire.signal
        };
        part.layout.script.is_none() && !self.wires.iter().any(was_awaited)
    }
}
