//! Only its debug text tells what a custom callable is. That of a method is `Class::method`. That of
//! one of the engine's C++ functions looks the same, but is empty in a release build.
//!
//! The test is `quirks/test_quirks::test_callables`.

use godot::builtin::inner::InnerCallable;
use godot::prelude::*;

pub use super::awaits::is_await;
use crate::ffi;

/// Whether the game made this callable. Every kind counts, except those that the engine and WSRF
/// connect to the same signals for their own work.
pub fn is_the_games(callable: &Callable) -> bool {
    if !callable.is_custom() {
        return true;
    }
    // With no argument bound or dropped, a node that has no script can't be behind a game's callable.
    let has_no_script = |id: InstanceId| !id.is_ref_counted() && ffi::get_script(id).is_nil();
    let is_plain = || callable.get_bound_arguments_count() == 0 && unbinds(callable) == 0;
    if callable.is_rust_callable()
        || (callable.object_id().is_some_and(has_no_script) && is_plain())
    {
        return false;
    }
    let text = text_of(callable);
    // A C# `await` must be resumed only once, and .NET looks after that.
    !is_cpp_function(callable, &text) && !text.contains("::SignalAwaiterMiddleman::")
}

/// A C++ function gives its whole text as the name of its method. Some other callables print an
/// error when they are asked for that name, so the class in the text is checked first.
fn is_cpp_function(callable: &Callable, text: &str) -> bool {
    let Some((class, _)) = text.rsplit_once("::") else {
        return text.is_empty();
    };
    callable.object().is_some_and(|it| it.is_class(class))
        && callable.method_name().is_some_and(|name| name == text)
}

/// A method of an object, with or without bound arguments.
pub struct NamedMethod {
    pub object: InstanceId,
    pub name: StringName,
    /// Whether the object's script made the callable, as GDScript does for an `@rpc` method. One
    /// that is made from the name is not equal to it.
    pub is_made_by_script: bool,
}

/// Gives the method behind a callable. A lambda, a method of an array and a utility function have none.
pub fn method_of(callable: &Callable) -> Option<NamedMethod> {
    let (name, is_made_by_script) = if callable.is_custom() {
        let (object, text) = (callable.object()?, text_of(callable));
        let (class, rest) = text.rsplit_once("::")?;
        let name = rest.split(' ').next()?;
        if !class.starts_with(&object.get_class().to_string()) || !object.has_method(name) {
            return None;
        }
        (name.into(), name != rest)
    } else {
        (callable.method_name()?, false)
    };
    Some(NamedMethod {
        object: callable.object_id()?,
        name,
        is_made_by_script,
    })
}

/// Whether the callable is `list.erase.bind(node)`, for an array or a dictionary.
pub fn is_erasing(callable: &Callable, node: InstanceId) -> bool {
    let is_the_node = |bound: &Variant| bound.object_id_unchecked() == Some(node);
    callable.object_id().is_none()
        && text_of(callable).ends_with("::erase")
        && bound_arguments(callable).iter().any(is_the_node)
}

pub fn bound_arguments(callable: &Callable) -> Vec<Variant> {
    ffi::items(&callable.to_variant().call("get_bound_arguments", &[])).collect()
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
