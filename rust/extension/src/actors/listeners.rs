//! Saves the connections from a spawned actor to its level. The code that dropped a key and connected
//! its `picked_up` does not run again when WSRF brings the key back.
//!
//! A save must not call whatever it likes, so these are only connections from a signal of the actor's
//! script, to a script's method in the same level, with no bound arguments.

use engine::Connection;
use godot::classes::Script;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wsrf_core::world::Changes;

use super::references::ReferenceScope;
use super::worlds;
use crate::codec::Decoder;
use crate::snapshot::Difference;

/// The label among a spawned actor's set-up. Each listener is `[signal, target, method, deferred, one shot]`.
const LABEL: &str = "@listeners";
const FLAGS: [ConnectFlags; 2] = [ConnectFlags::DEFERRED, ConnectFlags::ONE_SHOT];

pub fn note(node: &Gd<Node>, scope: &ReferenceScope, setup: &mut Changes) {
    let mut listeners = VarArray::new();
    for signal in declared(node, Script::get_script_signal_list) {
        let connections = Connection::all_from(node.instance_id(), &signal);
        listeners.extend(connections.iter().filter_map(|found| describe(node, found)));
    }
    if !listeners.is_empty() {
        let difference = Difference {
            address: ".".to_owned(),
            label: LABEL.to_owned(),
            value: listeners.to_variant(),
            kept: false,
        };
        for (address, values) in scope.encode([difference].iter()) {
            setup.entry(address).or_default().extend(values);
        }
    }
}

fn describe(node: &Gd<Node>, connection: &Connection) -> Option<Variant> {
    let Connection {
        signal,
        callable,
        flags,
    } = connection;
    let target = engine::node(callable.object_id().filter(|_| !callable.is_custom())?)?;
    let is_outside = *node != target && !node.is_ancestor_of(&target);
    let [deferred, once] = FLAGS.map(|flag| u64::from(*flags) & flag.ord() != 0);
    let method = callable.method_name()?;
    is_outside.then(|| varray![&signal.name(), &target, &method, deferred, once].to_variant())
}

/// Takes the listeners out of `setup`, to be given to [`connect`].
pub fn take(setup: &mut Changes, scope: &ReferenceScope) -> VarArray {
    let saved = setup.get_mut(".").and_then(|values| values.remove(LABEL));
    let decoded = saved.and_then(|saved| {
        Decoder::new(scope, [&saved].into_iter())
            .decode(&saved)
            .ok()
    });
    decoded
        .and_then(|list| list.try_to().ok())
        .unwrap_or_default()
}

/// Call this once the actor is in the tree, since its `_ready` or the level may connect some themselves.
pub fn connect(node: &Gd<Node>, listeners: &VarArray) {
    for listener in listeners.iter_shared() {
        _ = listener
            .try_to()
            .ok()
            .and_then(|fields| connect_one(node, &fields));
    }
}

fn connect_one(node: &Gd<Node>, fields: &VarArray) -> Option<()> {
    let signal: StringName = fields.get(0)?.try_to().ok()?;
    let target = engine::node(fields.get(1)?.object_id_unchecked()?)?;
    let method: StringName = fields.get(2)?.try_to().ok()?;
    let callable = Callable::from_object_method(&target, &method);
    let is_allowed = declared(node, Script::get_script_signal_list).contains(&signal)
        && declared(&target, Script::get_script_method_list).contains(&method)
        && worlds::world_of(&target)? == worlds::world_of(node)?;
    if is_allowed && !node.is_connected(&signal, &callable) {
        let is_set = |at: usize| fields.get(3 + at).is_some_and(|set| set.booleanize());
        let flags = (0..FLAGS.len())
            .filter(|at| is_set(*at))
            .map(|at| FLAGS[at].ord());
        node.clone()
            .connect_flags(&signal, &callable, ConnectFlags::from_ord(flags.sum()));
    }
    Some(())
}

/// The names in one of the lists of the node's script.
fn declared(node: &Gd<Node>, list: fn(&Script) -> Array<VarDictionary>) -> Vec<StringName> {
    let members = node
        .get_script()
        .map(|script| list(&script))
        .unwrap_or_default();
    members
        .iter_shared()
        .filter_map(|member| member.get("name")?.try_to_relaxed().ok())
        .collect()
}
