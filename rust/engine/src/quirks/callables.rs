//! Telling the game's connections from the engine's, and making them.

use godot::builtin::inner::InnerCallable;
use godot::prelude::*;

use crate::ffi;

pub fn is_the_games(callable: &Callable) -> bool {
    if !callable.is_custom() {
        return true;
    }
    // With no argument bound or dropped, a node that has no script can't be behind a game's callable.
    let is_bare_node = |id: InstanceId| !id.is_ref_counted() && ffi::get_script(id).is_nil();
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
        .is_some_and(|id| ffi::get_class(id) == "GDScriptFunctionState")
}

/// Or the like, such as a method of an array.
pub fn is_lambda(callable: &Callable) -> bool {
    names_a_lambda(&text_of(callable))
}

fn names_a_lambda(text: &str) -> bool {
    text.ends_with("lambda)") || text.ends_with("(Callable)")
}

pub fn text_of(callable: &Callable) -> String {
    callable.to_variant().stringify().chars().iter().collect()
}

pub fn unbinds(callable: &Callable) -> usize {
    InnerCallable::from_outer(callable).get_unbound_arguments_count() as usize
}
