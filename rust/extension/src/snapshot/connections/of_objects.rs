//! The connections of objects that a baseline doesn't have: those made in play, and the copies of
//! those that were handed on.

use engine::{Link, ffi};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::world::Value;

use super::{Bind, Call, CapturedConnection, Scope};
use crate::snapshot::{Layout, Snapshot, scripts, values};

/// This label of the actor lists `[source, signal, target, method, flags, unbinds, binds…]` for each
/// connection of an object that the record copies.
pub const OF_OBJECTS: &str = "@connections";

impl Snapshot {
    /// Lists the connections that these objects have with the actor's scripts and with each other.
    pub fn connections_of(&self, objects: &[InstanceId]) -> VarArray {
        let copied: FxHashSet<_> = objects.iter().copied().collect();
        let is_inside = |id| copied.contains(&id) || self.index_of(id).is_some();
        let mut list = VarArray::new();
        for object in objects.iter().copied().filter_map(ffi::object) {
            let id = object.instance_id();
            let layout = Layout::of(&object);
            let changed = object
                .is_class("Resource")
                .then(|| StringName::from("changed"));
            let signals = layout.signals.iter().chain(&changed);
            let outgoing = signals.filter_map(|signal| ffi::get_signal_connection_list(id, signal));
            let lists: Vec<_> = outgoing.chain(ffi::get_incoming_connections(id)).collect();
            for entry in lists.iter().flat_map(AnyArray::iter_shared) {
                let Some(connection) = CapturedConnection::read(&entry, &self.parts) else {
                    continue;
                };
                let source = connection.source.id();
                // One between two copied objects is listed by its source.
                if source != id && self.index_of(source).is_none() {
                    continue;
                }
                match &connection.call {
                    Call::Method(call) if is_inside(call.target.id()) => {
                        let script = call.target.object().and_then(|it| it.get_script());
                        if scripts::is_recordable(script.as_ref(), &call.name.to_string()) {
                            let mut entry = varray![
                                &connection.source.value(),
                                &connection.signal,
                                &call.target.value(),
                                &call.name,
                                connection.flags,
                                call.unbinds as u32
                            ];
                            entry.extend(call.binds.iter().map(Bind::value));
                            list.push(&entry.to_variant());
                        }
                    }
                    call if call.is_own_lambda(&self.parts) && source == id => {
                        self.note_lambda(&layout, &connection.signal);
                    }
                    _ => {}
                }
            }
        }
        list
    }

    fn note_lambda(&self, object: &Layout, signal: &StringName) {
        let script = object
            .script
            .as_ref()
            .map(|it| it.get_path())
            .unwrap_or_default();
        if let Some(actor) = self.parts[0].node() {
            engine::note_once(
                format!("lambda {script} {signal}"),
                format!(
                    "{} has connected a lambda to `{signal}` of an object that it got in play. A save or a change \
                     of level can't keep that connection. Connect a method, with bind() if it needs the object.",
                    engine::describe(&actor)
                ),
            );
        }
    }

    /// Moves the connections of the objects that were handed on to their copies. `before` is this
    /// snapshot with the originals, which the actor stops listening to.
    pub fn hand_connections_over(
        &mut self,
        before: &Snapshot,
        copies: &FxHashMap<InstanceId, InstanceId>,
    ) {
        let renew = |link: &mut Link| {
            copies
                .get(&link.id())
                .map(|copy| *link = Link::to(*copy))
                .is_some()
        };
        for (connection, original) in self.connections.iter_mut().zip(&before.connections) {
            let mut has_moved_target = false;
            if let Call::Method(call) = &mut connection.call {
                has_moved_target = renew(&mut call.target);
                for bind in &mut call.binds {
                    let copy = bind
                        .value()
                        .object_id_unchecked()
                        .and_then(|id| copies.get(&id));
                    if let Some(copy) = copy.and_then(|copy| ffi::object(*copy)) {
                        *bind = Bind::of(copy.to_variant());
                    }
                }
            }
            if renew(&mut connection.source) != has_moved_target && original.scope == Scope::Inside
            {
                original.disconnect();
            }
        }
        self.digest.set(None);
    }
}

/// Makes the connections of a saved list. A save may join only the actor's own parts and the objects
/// that it makes, and only by a recordable method.
pub fn decode_connections(saved: &Value, decoded: &Variant) -> Vec<CapturedConnection> {
    let Value::Array { items, .. } = saved else {
        return Vec::new();
    };
    let is_own = |end: &Value| matches!(end, Value::Part(_) | Value::Again(_));
    let decode = |(saved, decoded): (&Value, Variant)| {
        let Value::Array { items: ends, .. } = saved else {
            return None;
        };
        ends.first()
            .filter(|it| is_own(it))
            .and(ends.get(2).filter(|it| is_own(it)))?;
        let mut items = values::items(&decoded).into_iter();
        let source = items.next()?.object_id_unchecked()?;
        let signal = items.next()?.try_to().ok()?;
        let target = items.next()?.try_to::<Gd<Object>>().ok()?;
        let method = items.next()?.try_to::<StringName>().ok()?.to_string();
        CapturedConnection::from_record(source, signal, &target, &method, items)
    };
    items
        .iter()
        .zip(values::items(decoded))
        .filter_map(decode)
        .collect()
}

impl CapturedConnection {
    /// `rest` has the flags, the number of unbinds and the bound arguments.
    pub fn from_record(
        source: InstanceId,
        signal: StringName,
        target: &Gd<Object>,
        method: &str,
        mut rest: impl Iterator<Item = Variant>,
    ) -> Option<Self> {
        if !scripts::is_recordable(target.get_script().as_ref(), method) {
            return None;
        }
        let flags = rest.next()?.try_to().ok()?;
        let unbinds = rest.next()?.try_to::<u8>().ok()?.into();
        let call = Call::Method(super::MethodCall {
            target: Link::to(target.instance_id()),
            name: method.into(),
            is_member: true,
            binds: rest.map(Bind::of).collect(),
            unbinds,
        });
        Some(Self {
            source: Link::to(source),
            signal,
            call,
            flags,
            scope: Scope::Inside,
        })
    }
}
