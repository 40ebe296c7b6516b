//! Telling the game's connections from the engine's, and making them.

use godot::builtin::inner::InnerCallable;
use godot::prelude::*;

use crate::direct;
use crate::state::name;

/// One entry of a list of connections: its callable and its flags, if the game made it.
pub fn games_connection(connection: &Variant) -> Option<(Callable, u32)> {
    let callable = field(connection, name!("callable")).filter(is_the_games)?;
    Some((callable, field(connection, name!("flags"))?))
}

pub fn signal_of(connection: &Variant) -> Option<Signal> {
    field(connection, name!("signal"))
}

fn field<T: FromGodot>(connection: &Variant, name: StringName) -> Option<T> {
    direct::entry(connection, &name).try_to().ok()
}

fn is_the_games(callable: &Callable) -> bool {
    if !callable.is_custom() {
        return true;
    }
    // With no argument bound or dropped, a node that has no script can't be behind a game's callable.
    let is_bare_node = |id: InstanceId| !id.is_ref_counted() && direct::get_script(id).is_nil();
    let is_plain = || callable.get_bound_arguments_count() == 0 && unbinds(callable) == 0;
    if callable.object_id().is_some_and(is_bare_node) && is_plain() {
        return false;
    }
    let names_a_method = |(_, method): (&str, &str)| {
        (callable.object()).is_some_and(|target| target.has_method(method))
    };
    is_await(callable) || {
        let text = text_of(callable);
        names_a_lambda(&text) || text.rsplit_once("::").is_some_and(names_a_method)
    }
}

pub fn is_await(callable: &Callable) -> bool {
    (callable.object_id().filter(|id| id.is_ref_counted()))
        .is_some_and(|id| direct::get_class(id) == "GDScriptFunctionState")
}

/// Or the like, such as a method of an array.
pub fn is_lambda(callable: &Callable) -> bool {
    names_a_lambda(&text_of(callable))
}

fn names_a_lambda(text: &str) -> bool {
    text.ends_with("lambda)") || text.ends_with("(Callable)")
}

fn text_of(callable: &Callable) -> String {
    callable.to_variant().stringify().chars().iter().collect()
}

pub fn unbinds(callable: &Callable) -> usize {
    InnerCallable::from_outer(callable).get_unbound_arguments_count() as usize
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
