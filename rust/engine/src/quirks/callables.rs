//! Only its debug text tells what a custom callable is. A lambda's text ends in `lambda)`, and that of
//! a bound method ends in `::` and the method's name.
//!
//! The test is `quirks/test_quirks::test_callables`.

use godot::builtin::inner::InnerCallable;
use godot::prelude::*;

pub use super::awaits::is_await;
use crate::ffi;

/// Whether the game made this callable. The engine connects callables of its own to the same signals.
pub fn is_the_games(callable: &Callable) -> bool {
    if !callable.is_custom() {
        return true;
    }
    // With no argument bound or dropped, a node that has no script can't be behind a game's callable.
    let has_no_script = |id: InstanceId| !id.is_ref_counted() && ffi::get_script(id).is_nil();
    let is_plain = || callable.get_bound_arguments_count() == 0 && unbinds(callable) == 0;
    if callable.object_id().is_some_and(has_no_script) && is_plain() {
        return false;
    }
    let names_a_method = |(_, method): (&str, &str)| {
        callable
            .object()
            .is_some_and(|target| target.has_method(method))
    };
    is_await(callable) || {
        let text = text_of(callable);
        names_a_lambda(&text) || text.rsplit_once("::").is_some_and(names_a_method)
    }
}

/// Whether the callable is a lambda, or something else with no object's method behind it, such as a
/// method of an array.
#[inline]
pub fn is_lambda(callable: &Callable) -> bool {
    names_a_lambda(&text_of(callable))
}

fn names_a_lambda(text: &str) -> bool {
    text.ends_with("lambda)") || text.ends_with("(Callable)")
}

/// Returns the debug text. Saves use it to name a connection to a lambda.
pub fn text_of(callable: &Callable) -> String {
    callable.to_variant().stringify().chars().iter().collect()
}

/// Returns how many arguments the callable drops. godot-rust offers this only in its private API.
#[inline]
pub fn unbinds(callable: &Callable) -> usize {
    InnerCallable::from_outer(callable).get_unbound_arguments_count() as usize
}
