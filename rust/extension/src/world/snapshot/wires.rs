//! Signal connections, in a form that outlasts the nodes at their ends.

use std::hash::Hasher;

use godot::builtin::inner::InnerCallable;
use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHasher;

use super::{Part, Snapshot, scripts};
use crate::direct;
use crate::state::name;
use crate::world::link::Link;

#[derive(Clone)]
pub struct Wire {
    pub(super) source: Link,
    pub(super) signal: StringName,
    pub(super) call: Call,
    pub(super) flags: u32,
    pub(super) span: Span,
}

#[derive(Clone)]
pub(super) enum Call {
    Method {
        target: Link,
        name: StringName,
        binds: Vec<Bind>,
        unbinds: usize,
    },
    /// A lambda, or the like. It can't be aimed at another node.
    Fixed(Lambda),
    /// A function that awaits the signal.
    Await(Callable),
}

/// A lambda has a bare pointer to its object, and must not be asked anything once that is freed.
#[derive(Clone, PartialEq)]
pub struct Lambda {
    home: Option<InstanceId>,
    callable: Callable,
}

impl Lambda {
    pub(super) fn of(callable: &Callable) -> Self {
        Self {
            home: callable.object_id(),
            callable: callable.clone(),
        }
    }

    pub(super) fn callable(&self) -> Option<&Callable> {
        self.home
            .is_none_or(InstanceId::lookup_validity)
            .then_some(&self.callable)
    }
}

#[derive(Clone)]
pub(super) enum Bind {
    Value(Variant),
    Node(Link),
}

/// How a connection stands to the actor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Span {
    Inside,
    Outgoing,
    Incoming,
    /// From a tween or a `SceneTreeTimer`: work in flight.
    Passing,
}

/// The engine's lists of connections, as they are now.
pub(super) struct Wiring(Vec<AnyArray>);

impl Wiring {
    /// What a baseline keeps up: the connections from scripts' signals and from what is special to a
    /// class, and those into nodes and scripts.
    pub(super) fn watched(parts: &[Part]) -> Self {
        let mut wiring = Self(Vec::new());
        for part in parts.iter().filter(|part| !part.is_loose()) {
            wiring.add_outgoing(part.id, &part.layout.signals);
            if part.is_node() || part.layout.script.is_some() {
                wiring.0.extend(direct::get_incoming_connections(part.id));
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
            wiring.0.extend(direct::get_incoming_connections(part.id));
        }
        wiring
    }

    fn add_outgoing(&mut self, source: InstanceId, signals: &[StringName]) {
        let connected = signals
            .iter()
            .filter(|signal| direct::has_connections(source, signal));
        (self.0).extend(
            connected.filter_map(|signal| direct::get_signal_connection_list(source, signal)),
        );
    }

    /// Covers each connection's source, signal, callable and flags.
    fn digest(&self) -> u64 {
        let mut hasher = FxHasher::default();
        (self.0.iter()).for_each(|list| hasher.write_u32(list.hash_u32()));
        hasher.finish()
    }

    pub(super) fn wires(&self, parts: &[Part]) -> Vec<Wire> {
        let mut wires: Vec<Wire> = Vec::new();
        for connection in self.0.iter().flat_map(AnyArray::iter_shared) {
            let wire = Wire::read(&connection, parts);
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
    pub fn outer_wires(&self) -> Vec<Wire> {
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
        let is_stale = |wire: &&Wire| match (&wire.call, wire.span) {
            _ if wire.is_among(&self.wires) => false,
            (Call::Await(_), _) => self.is_own_await(wire),
            (_, span) => [Span::Inside, Span::Passing].contains(&span),
        };
        let is_missing = |wire: &&Wire| wire.is_lasting() && !wire.is_among(&present);
        let stale = present
            .iter()
            .filter(is_stale)
            .inspect(|wire| wire.disconnect())
            .count();
        let missing = self
            .wires
            .iter()
            .filter(is_missing)
            .inspect(|wire| wire.connect())
            .count();
        if stale + missing == 0 {
            self.wiring.set(Some(wiring.digest()));
        }
    }

    /// Whose function awaits can't be seen. One that began since the baseline, on a timer or an
    /// animation of the actor, is taken to be the actor's.
    fn is_own_await(&self, wire: &Wire) -> bool {
        let Some(part) = self
            .index_of(wire.source.id())
            .map(|index| &self.parts[index])
        else {
            return false;
        };
        let was_awaited = |known: &Wire| {
            matches!(known.call, Call::Await(_))
                && known.source == wire.source
                && known.signal == wire.signal
        };
        part.layout.script.is_none() && !self.wires.iter().any(was_awaited)
    }
}

/// Whether the game made this connection, and not the engine or WSRF.
fn is_the_games(callable: &Callable) -> bool {
    if !callable.is_custom() {
        return true;
    }
    // Without arguments to bind or drop, only a script makes such a callable.
    let is_bare_node = |id: InstanceId| !id.is_ref_counted() && direct::get_script(id).is_nil();
    if callable.object_id().is_some_and(is_bare_node)
        && callable.get_bound_arguments_count() == 0
        && unbinds(callable) == 0
    {
        return false;
    }
    if is_await(callable) {
        return true;
    }
    let text = text_of(callable);
    let names_a_method = |(_, method): (&str, &str)| {
        callable
            .object()
            .is_some_and(|target| target.has_method(method))
    };
    is_fixed(&text) || text.rsplit_once("::").is_some_and(names_a_method)
}

fn is_await(callable: &Callable) -> bool {
    (callable.object_id().filter(|id| id.is_ref_counted()))
        .is_some_and(|id| direct::get_class(id) == "GDScriptFunctionState")
}

fn text_of(callable: &Callable) -> String {
    callable.to_variant().stringify().chars().iter().collect()
}

fn unbinds(callable: &Callable) -> usize {
    InnerCallable::from_outer(callable).get_unbound_arguments_count() as usize
}

/// One entry of a list of connections: its callable and its flags, if the game made it.
pub fn games_connection(connection: &Variant) -> Option<(Callable, u32)> {
    let callable = field(connection, name!("callable")).filter(is_the_games)?;
    Some((callable, field(connection, name!("flags"))?))
}

fn field<T: FromGodot>(connection: &Variant, name: StringName) -> Option<T> {
    direct::entry(connection, &name).try_to().ok()
}

fn is_fixed(text: &str) -> bool {
    text.ends_with("lambda)") || text.ends_with("(Callable)")
}

impl Wire {
    fn read(connection: &Variant, parts: &[Part]) -> Option<Wire> {
        let (callable, flags) = games_connection(connection)?;
        let signal: Signal = field(connection, name!("signal"))?;
        let source = signal.object()?;
        let has = |id| parts.iter().any(|part| part.id == id);
        let mut wire = Wire {
            source: Link::to(source.instance_id()),
            signal: signal.name(),
            flags,
            call: Call::of(&callable)?,
            span: Span::Incoming,
        };
        if has(source.instance_id()) {
            let stays_inside = callable.object_id().is_some_and(has) || wire.is_own_lambda(parts);
            wire.span = if stays_inside {
                Span::Inside
            } else {
                Span::Outgoing
            };
        } else if super::classes::is_any(&source, &["SceneTreeTimer", "Tween", "Tweener"]) {
            wire.span = Span::Passing;
        }
        Some(wire)
    }

    /// A lambda belongs to its object or, if it doesn't use `self`, to its script.
    pub(super) fn is_own_lambda(&self, parts: &[Part]) -> bool {
        let Call::Fixed(Lambda {
            home: Some(home), ..
        }) = self.call
        else {
            return false;
        };
        let is_home = |script: Gd<Script>| script.instance_id() == home;
        (parts.iter()).any(|part| {
            part.id == home
                || part
                    .layout
                    .script
                    .iter()
                    .flat_map(scripts::lineage)
                    .any(is_home)
        })
    }

    /// Work in flight is not made again.
    pub(super) fn is_lasting(&self) -> bool {
        self.span != Span::Passing && !matches!(self.call, Call::Await(_))
    }

    pub(super) fn is_among(&self, wires: &[Wire]) -> bool {
        wires.iter().any(|other| self.is_same(other))
    }

    /// The engine tells connections apart without their bound arguments.
    fn is_same(&self, other: &Wire) -> bool {
        self.source == other.source
            && self.signal == other.signal
            && match (&self.call, &other.call) {
                (
                    Call::Method { target, name, .. },
                    Call::Method {
                        target: other,
                        name: other_name,
                        ..
                    },
                ) => target == other && name == other_name,
                (Call::Fixed(one), Call::Fixed(other)) => one == other,
                (Call::Await(one), Call::Await(other)) => one == other,
                _ => false,
            }
    }

    /// Does nothing if the connection is there, or one of its ends is not.
    pub fn connect(&self) {
        if let Some((source, callable)) = self.ends()
            && !source.is_connected(&self.signal, &callable)
        {
            connect(&source, &self.signal, &callable, self.flags);
        }
    }

    pub(super) fn disconnect(&self) {
        if let Some((mut source, callable)) = self.ends()
            && source.is_connected(&self.signal, &callable)
        {
            source.disconnect(&self.signal, &callable);
        }
    }

    fn ends(&self) -> Option<(Gd<Object>, Callable)> {
        let source = self
            .source
            .object()
            .filter(|source| source.has_signal(&self.signal))?;
        let callable = match &self.call {
            Call::Method {
                target,
                name,
                binds,
                unbinds,
            } => {
                let binds: VarArray = binds.iter().map(Bind::value).collect();
                method(&target.object()?, name, &binds, *unbinds)
            }
            Call::Fixed(lambda) => lambda.callable()?.clone(),
            Call::Await(callable) => {
                let is_waiting = callable
                    .object()?
                    .call("is_valid", &[true.to_variant()])
                    .booleanize();
                is_waiting.then(|| callable.clone())?
            }
        };
        callable.is_valid().then_some((source, callable))
    }
}

impl Call {
    fn of(callable: &Callable) -> Option<Call> {
        let (mut binds, mut dropped) = (Vec::new(), 0);
        if callable.is_custom() {
            if is_await(callable) {
                return Some(Call::Await(callable.clone()));
            }
            if is_fixed(&text_of(callable)) {
                return Some(Call::Fixed(Lambda::of(callable)));
            }
            binds = super::held::items(&callable.to_variant().call("get_bound_arguments", &[]))
                .into_iter()
                .map(Bind::of)
                .collect();
            dropped = unbinds(callable);
        }
        Some(Call::Method {
            target: Link::to(callable.object_id()?),
            name: callable.method_name()?,
            binds,
            unbinds: dropped,
        })
    }
}

impl Bind {
    pub(super) fn of(value: Variant) -> Bind {
        match value
            .object_id_unchecked()
            .filter(|id| !id.is_ref_counted())
        {
            Some(id) => Bind::Node(Link::to(id)),
            None => Bind::Value(value),
        }
    }

    pub(super) fn value(&self) -> Variant {
        match self {
            Bind::Value(value) => value.clone(),
            Bind::Node(link) => link.value(),
        }
    }
}

pub fn method(
    target: &Gd<Object>,
    name: &StringName,
    binds: &VarArray,
    unbinds: usize,
) -> Callable {
    let mut callable = Callable::from_object_method(target, name);
    if !binds.is_empty() {
        callable = callable.bindv(binds);
    }
    if unbinds > 0 {
        callable.unbind(unbinds)
    } else {
        callable
    }
}

/// Takes flags as the engine reports them, which include some that have no name.
pub fn connect(source: &Gd<Object>, signal: &StringName, callable: &Callable, flags: u32) {
    source.clone().call(
        "connect",
        &[
            signal.to_variant(),
            callable.to_variant(),
            flags.to_variant(),
        ],
    );
}
