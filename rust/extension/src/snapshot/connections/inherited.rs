//! Which of its predecessor's connections a re-created actor gets.

use engine::Connection;
use engine::quirks::callables::{bound_arguments, text_of};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Call, CapturedConnection, ConnectionSet};
use crate::snapshot::rolled::outline;
use crate::snapshot::{Snapshot, scripts};

impl CapturedConnection {
    /// Makes those of a predecessor's connections that its successor lacks.
    pub fn inherit(mut connections: Vec<Self>) {
        Self::drop_remade(&mut connections, |source| source);
        for connection in &connections {
            connection.note_freed_argument();
            connection.connect();
        }
    }

    /// Drops the connections that the successor's own set-up has made again. Two such callables
    /// need not be equal, so they are paired by their object and their text: first those with the
    /// same bound arguments, then the rest in order.
    pub(in crate::snapshot) fn drop_remade(
        connections: &mut Vec<Self>,
        successor_of: impl Fn(InstanceId) -> InstanceId,
    ) {
        let mut unpaired = FxHashMap::default();
        for needs_same_arguments in [true, false] {
            connections.retain(|connection| {
                let Some(old) = connection.fixed_callable() else {
                    return true;
                };
                let (source, signal) = (successor_of(connection.source.id()), &connection.signal);
                let present = unpaired.entry((source, signal.clone()));
                let present = present.or_insert_with(|| Connection::games_from(source, signal));
                let twin = present.iter().map(|it| &it.callable).position(|new| {
                    new.object_id() == old.object_id()
                        && text_of(new) == text_of(old)
                        && (!needs_same_arguments || bound_arguments(new) == bound_arguments(old))
                });
                twin.map(|at| present.remove(at)).is_none()
            });
        }
    }

    pub(in crate::snapshot) fn fixed_callable(&self) -> Option<&Callable> {
        match &self.call {
            Call::Fixed(lambda) => lambda.callable(),
            _ => None,
        }
    }

    /// The engine doesn't give the array behind `list.erase.bind(node)`, so no other node can be bound.
    fn note_freed_argument(&self) {
        let is_freed = |it: &Variant| {
            it.object_id_unchecked()
                .is_some_and(|id| !id.lookup_validity())
        };
        if let Some(callable) = self.fixed_callable()
            && callable.object_id().is_none()
            && bound_arguments(callable).iter().any(is_freed)
            && let Some(source) = self.source.node()
        {
            let (source, signal) = (engine::describe(&source), &self.signal);
            let text = text_of(callable);
            engine::note_once(
                format!("freed argument {signal} {text}"),
                format!(
                    "{source} was re-created, but its signal `{signal}` is connected to {text} with the old node \
                     bound. Connect a method of a script instead, as in `_on_{signal}.bind(node)`."
                ),
            );
        }
    }
}

impl Snapshot {
    /// Drops the connections that a `_ready` of the actor made after an `await`. A successor will
    /// make those itself, and would get an error if they were there.
    pub(super) fn drop_made_late(&self, connections: &mut Vec<CapturedConnection>) {
        if connections.is_empty() {
            return;
        }
        let awaiting = self
            .parts
            .iter()
            .filter(|it| it.layout.may_have_pending_work);
        let late: FxHashSet<_> = awaiting
            .flat_map(|part| part.layout.script.iter().flat_map(scripts::lineage))
            .filter_map(|script| outline(&script))
            .flat_map(|outline| outline.late_connections())
            .collect();
        if late.is_empty() {
            return;
        }
        let at_baseline = ConnectionSet::of(&self.connections);
        connections.retain(|connection| {
            let Call::Method(call) = &connection.call else {
                return true;
            };
            !late.contains(&(connection.signal.to_string(), call.name.to_string()))
                || at_baseline.has(connection)
        });
    }
}
