//! Signal connections, in a form that outlasts the nodes at their ends.

use engine::Link;
use engine::quirks::callables;
use godot::classes::Script;
use godot::prelude::*;

use super::{Part, scripts};

#[derive(Clone)]
pub struct CapturedConnection {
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

impl CapturedConnection {
    pub(super) fn read(connection: &Variant, parts: &[Part]) -> Option<CapturedConnection> {
        let engine::Connection {
            signal,
            callable,
            flags,
        } = engine::Connection::read_games(connection)?;
        let source = signal.object()?;
        let has = |id| parts.iter().any(|part| part.id == id);
        let mut wire = CapturedConnection {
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

    pub(super) fn is_among(&self, wires: &[CapturedConnection]) -> bool {
        wires.iter().any(|other| self.is_same(other))
    }

    /// The engine tells connections apart without their bound arguments.
    fn is_same(&self, other: &CapturedConnection) -> bool {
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
            engine::connect_once(&source, &self.signal, &callable, self.flags);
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
                engine::method_callable(&target.object()?, name, &binds, *unbinds)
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
            if callables::is_await(callable) {
                return Some(Call::Await(callable.clone()));
            }
            if callables::is_lambda(callable) {
                return Some(Call::Fixed(Lambda::of(callable)));
            }
            binds = super::values::items(&callable.to_variant().call("get_bound_arguments", &[]))
                .into_iter()
                .map(Bind::of)
                .collect();
            unbinds = callables::unbinds(callable);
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
