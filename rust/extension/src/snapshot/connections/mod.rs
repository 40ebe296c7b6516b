//! Signal connections, in a form that outlasts the nodes at their ends.

mod inherited;
mod lists;
mod of_objects;

use engine::Link;
use engine::quirks::callables;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::Parts;
use super::classes::is_any;

pub use of_objects::{OF_OBJECTS, decode_connections};

#[derive(Clone)]
pub struct CapturedConnection {
    pub(super) source: Link,
    pub(super) signal: StringName,
    pub(super) call: Call,
    pub(super) flags: u32,
    pub(super) scope: Scope,
}

#[derive(Clone)]
pub(super) enum Call {
    Method(MethodCall),
    /// Any other callable, such as a lambda or a method of an array. It can't be pointed at another node.
    Fixed(Lambda),
    /// A function that awaits the signal.
    Await(Callable),
}

#[derive(Clone)]
pub(super) struct MethodCall {
    pub target: Link,
    pub name: StringName,
    /// Whether the callable is the value of `target.name`, which may differ from one made by name.
    pub is_member: bool,
    pub binds: Vec<Bind>,
    pub unbinds: usize,
}

/// A lambda has a raw pointer to its object, and must not be asked anything once that is freed.
#[derive(Clone, PartialEq)]
pub struct Lambda {
    object: Option<InstanceId>,
    callable: Callable,
}

impl Lambda {
    pub(super) fn of(callable: &Callable) -> Self {
        Self {
            object: callable.object_id(),
            callable: callable.clone(),
        }
    }

    pub(super) fn callable(&self) -> Option<&Callable> {
        self.object
            .is_none_or(InstanceId::lookup_validity)
            .then_some(&self.callable)
    }
}

/// An argument that is bound to a connection.
#[derive(Clone)]
pub(super) enum Bind {
    Value(Variant),
    Node(Link),
}

/// Where a connection's ends are, seen from the actor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Inside,
    Outgoing,
    Incoming,
    /// The source is a tween or a `SceneTreeTimer`, so the connection is pending work.
    Transient,
}

impl CapturedConnection {
    fn read(entry: &Variant, parts: &Parts) -> Option<Self> {
        let found = engine::Connection::read_games(entry)?;
        let source = found.signal.object()?;
        let call = Call::of(&found.callable);
        let has = |id| parts.index_of(id).is_some();
        let starts_inside = has(source.instance_id());
        let ends_inside =
            || found.callable.object_id().is_some_and(has) || call.is_own_lambda(parts);
        let scope = if starts_inside && ends_inside() {
            Scope::Inside
        } else if starts_inside {
            Scope::Outgoing
        } else if is_any(&source, &["SceneTreeTimer", "Tween", "Tweener"]) {
            Scope::Transient
        } else {
            Scope::Incoming
        };
        Some(Self {
            source: Link::to(source.instance_id()),
            signal: found.signal.name(),
            call,
            flags: found.flags,
            scope,
        })
    }

    /// Whether a restore makes the connection again. It never does so for pending work.
    pub(super) fn is_lasting(&self) -> bool {
        self.scope != Scope::Transient && !matches!(self.call, Call::Await(_))
    }

    /// Connections that are the same have the same ends.
    fn ends_by_id(&self) -> (InstanceId, Option<InstanceId>) {
        let target = match &self.call {
            Call::Method(call) => Some(call.target.id()),
            Call::Fixed(lambda) => lambda.object,
            Call::Await(_) => None,
        };
        (self.source.id(), target)
    }

    /// The engine tells connections apart without their bound arguments.
    fn is_same(&self, other: &Self) -> bool {
        self.source == other.source
            && self.signal == other.signal
            && match (&self.call, &other.call) {
                (Call::Method(one), Call::Method(other)) => {
                    one.target == other.target && one.name == other.name
                }
                (Call::Fixed(one), Call::Fixed(other)) => one == other,
                (Call::Await(one), Call::Await(other)) => one == other,
                _ => false,
            }
    }

    /// Makes the connection, unless it is there already or one of its ends is missing.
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
        let source = self.source.object();
        let source = source.filter(|source| source.has_signal(&self.signal))?;
        let callable = match &self.call {
            Call::Method(call) => {
                let binds: VarArray = call.binds.iter().map(Bind::value).collect();
                let target = call.target.object()?;
                let member = call.is_member.then(|| target.get(&call.name).try_to().ok());
                let by_name = || Callable::from_object_method(&target, &call.name);
                let method = member.flatten().unwrap_or_else(by_name);
                engine::with_arguments(method, &binds, call.unbinds)
            }
            Call::Fixed(lambda) => lambda.callable()?.clone(),
            Call::Await(resume) => {
                engine::quirks::awaits::is_still_waiting(resume).then(|| resume.clone())?
            }
        };
        callable.is_valid().then_some((source, callable))
    }
}

/// Connections by their ends, so that thousands are quick to search.
#[derive(Default)]
pub(super) struct ConnectionSet<'a>(
    FxHashMap<(InstanceId, Option<InstanceId>), Vec<&'a CapturedConnection>>,
);

impl<'a> ConnectionSet<'a> {
    pub fn of(connections: &'a [CapturedConnection]) -> Self {
        let mut set = Self::default();
        for connection in connections {
            set.insert(connection);
        }
        set
    }

    pub fn has(&self, connection: &CapturedConnection) -> bool {
        let alike = self.0.get(&connection.ends_by_id());
        alike.is_some_and(|alike| alike.iter().any(|other| connection.is_same(other)))
    }

    /// Returns false if the connection is there already.
    pub fn insert(&mut self, connection: &'a CapturedConnection) -> bool {
        let is_new = !self.has(connection);
        if is_new {
            self.0
                .entry(connection.ends_by_id())
                .or_default()
                .push(connection);
        }
        is_new
    }
}

impl Call {
    /// A lambda belongs to its object or, if it doesn't use `self`, to its script.
    pub(super) fn is_own_lambda(&self, parts: &Parts) -> bool {
        let Call::Fixed(lambda) = self else {
            return false;
        };
        lambda
            .object
            .is_some_and(|id| parts.index_of(id).is_some() || parts.has_script(id))
    }

    fn of(callable: &Callable) -> Call {
        if callable.is_custom() && callables::is_await(callable) {
            return Call::Await(callable.clone());
        }
        let Some(method) = callables::method_of(callable) else {
            return Call::Fixed(Lambda::of(callable));
        };
        let (mut binds, mut unbinds) = (Vec::new(), 0);
        if callable.is_custom() {
            binds.extend(
                callables::bound_arguments(callable)
                    .into_iter()
                    .map(Bind::of),
            );
            unbinds = callables::unbinds(callable);
        }
        Call::Method(MethodCall {
            target: Link::to(method.object),
            name: method.name,
            is_member: method.is_made_by_script,
            binds,
            unbinds,
        })
    }
}

impl Bind {
    pub(super) fn of(value: Variant) -> Bind {
        match value.object_id_unchecked() {
            Some(id) if !id.is_ref_counted() => Bind::Node(Link::to(id)),
            _ => Bind::Value(value),
        }
    }

    pub(super) fn value(&self) -> Variant {
        match self {
            Bind::Value(value) => value.clone(),
            Bind::Node(link) => link.value(),
        }
    }
}
