//! Signal connections, in a form that outlasts the nodes at their ends.

use godot::classes::Script;
use godot::prelude::*;

use super::{Part, Snapshot, scripts};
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

/// The connections that a baseline keeps up: those from scripts' signals and from what is special
/// to a class, and those into nodes and scripts.
pub(super) fn watched(parts: &[Part]) -> Vec<Wire> {
    gather(parts, false)
}

fn gather(parts: &[Part], thorough: bool) -> Vec<Wire> {
    const LIFE: [&str; 4] = ["tree_entered", "tree_exiting", "tree_exited", "ready"];
    let mut wires: Vec<Wire> = Vec::new();
    for (index, part) in parts
        .iter()
        .enumerate()
        .filter(|(_, part)| thorough || !part.is_loose())
    {
        let Some(object) = part.object() else {
            continue;
        };
        let life = (thorough && index == 0).then(|| LIFE.map(StringName::from));
        let outgoing = (part.layout.signals.iter().chain(life.iter().flatten()))
            .filter(|signal| object.has_connections(*signal))
            .map(|signal| object.get_signal_connection_list(signal));
        let incoming = (thorough || part.is_node() || part.layout.script.is_some())
            .then(|| object.get_incoming_connections());
        for list in outgoing.chain(incoming) {
            for wire in list
                .iter_shared()
                .filter_map(|connection| Wire::read(&connection, parts))
            {
                if !wires.iter().any(|known| known.is_same(&wire)) {
                    wires.push(wire);
                }
            }
        }
    }
    wires.shrink_to_fit();
    wires
}

impl Snapshot {
    /// The connections between the actor and the rest of the game as they are now, which a
    /// successor inherits.
    pub fn outer_wires(&self) -> Vec<Wire> {
        let mut wires = gather(&self.parts, true);
        wires.retain(|wire| {
            matches!(wire.span, Span::Outgoing | Span::Incoming) && !wire.is_own_lambda(&self.parts)
        });
        wires
    }

    /// Makes the connections that went missing, and cuts those inside the actor that are new.
    pub(super) fn restore_wires(&self) {
        let present = watched(&self.parts);
        for wire in present
            .iter()
            .filter(|wire| !self.wires.iter().any(|known| known.is_same(wire)))
        {
            let is_stale = match (&wire.call, wire.span) {
                (Call::Await(_), _) => self.is_own_await(wire),
                (_, Span::Inside | Span::Passing) => true,
                _ => false,
            };
            if is_stale {
                wire.disconnect();
            }
        }
        let lasting = self
            .wires
            .iter()
            .filter(|wire| wire.span != Span::Passing && !matches!(wire.call, Call::Await(_)));
        lasting
            .filter(|wire| !present.iter().any(|found| found.is_same(wire)))
            .for_each(Wire::connect);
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
pub fn is_the_games(callable: &Callable) -> bool {
    if !callable.is_custom() {
        return true;
    }
    let text = callable.to_string();
    let names_a_method = |(_, method): (&str, &str)| {
        callable
            .object()
            .is_some_and(|target| target.has_method(method))
    };
    is_fixed(&text) || text.rsplit_once("::").is_some_and(names_a_method)
}

fn is_fixed(text: &str) -> bool {
    text.ends_with("lambda)") || text.ends_with("(Callable)")
}

impl Wire {
    fn read(connection: &VarDictionary, parts: &[Part]) -> Option<Wire> {
        let callable: Callable = connection.get("callable")?.try_to().ok()?;
        if !is_the_games(&callable) {
            return None;
        }
        let signal: Signal = connection.get("signal")?.try_to().ok()?;
        let source = signal.object()?;
        let has = |id| parts.iter().any(|part| part.id == id);
        let mut wire = Wire {
            source: Link::to(source.instance_id()),
            signal: signal.name(),
            flags: connection.get("flags")?.try_to().ok()?,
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

    /// The engine tells connections apart without their bound arguments.
    pub(super) fn is_same(&self, other: &Wire) -> bool {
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
        let (mut binds, mut unbinds) = (Vec::new(), 0);
        if callable.is_custom() {
            if is_fixed(&callable.to_string()) {
                return Some(Call::Fixed(Lambda::of(callable)));
            }
            if callable.object()?.is_class("GDScriptFunctionState") {
                return Some(Call::Await(callable.clone()));
            }
            let ask = |question| callable.to_variant().call(question, &[]);
            binds = super::held::items(&ask("get_bound_arguments"))
                .into_iter()
                .map(Bind::of)
                .collect();
            unbinds = ask("get_unbound_arguments_count").try_to::<u32>().ok()? as usize;
        }
        Some(Call::Method {
            target: Link::to(callable.object_id()?),
            name: callable.method_name()?,
            binds,
            unbinds,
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
