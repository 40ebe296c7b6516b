//! Evaluates the expressions and signals that a component names: `consumed_when` and `after_restore`.

use godot::classes::Expression;
use godot::global::Error;
use godot::prelude::*;
use wsrf_core::world::Persistence;

use super::actor::Actor;
use super::registry;

/// Connects to the signal that `consumed_when` names, if it names one.
pub fn listen(actor: &Actor) {
    let old = actor.extra(|extras| extras.consumed_by.take());
    if let Some((signal, callable)) = old
        && signal.object().is_some()
        && signal.is_connected(&callable)
    {
        signal.disconnect(&callable);
    }
    let Some(signal) = signal(actor) else { return };
    let component = actor.component;
    let callable = Callable::from_fn("wsrf_consumed", move |_| {
        if let Some(actor) = registry::of_component(component) {
            actor.consume();
        }
    });
    signal.connect(&callable);
    actor.extras_mut().consumed_by = Some((signal, callable));
}

/// Finds the signal of a text such as `died`, or `Health:died` for a node under the actor.
fn signal(actor: &Actor) -> Option<Signal> {
    let config = actor.config();
    let text = Some(&config.settings.consumed_when)
        .filter(|text| !text.is_empty())?
        .to_string();
    let (path, name) = text.trim().split_once(':').unwrap_or((".", text.trim()));
    let source = actor.node()?.get_node_or_null(path)?;
    source
        .has_signal(name)
        .then(|| Signal::from_object_signal(&source, name))
}

/// Consumes a living one shot if the expression in its `consumed_when` holds.
pub fn check(actor: &Actor) {
    let config = actor.config();
    let text = &config.settings.consumed_when;
    let is_due = config.policy.persistence == Persistence::OneShot
        && !text.is_empty()
        && actor.is_alive()
        && !actor.is_consumed()
        && actor
            .extra(|extras| extras.consumed_by.as_ref().map(|_| ()))
            .is_none();
    if is_due && evaluate(actor, "consumed_when", text).is_some_and(|value| value.booleanize()) {
        actor.consume();
    }
}

pub fn run_after_restore(actor: &Actor) {
    let config = actor.config();
    for text in config.settings.after_restore.as_slice() {
        evaluate(actor, "after_restore", text);
    }
}

fn evaluate(actor: &Actor, property: &str, text: &GString) -> Option<Variant> {
    if text.to_string().trim().is_empty() {
        return None;
    }
    let node = actor.node()?;
    let mut expression = Expression::new_gd();
    if expression.parse(text) == Error::OK {
        let value = expression
            .execute_ex()
            .base_instance(&node)
            .show_error(false)
            .done();
        if !expression.has_execute_failed() {
            return Some(value);
        }
    }
    engine::error(format!(
        "{property} of {} is \"{text}\", which fails: {}. It must be an expression on the actor's own variables and methods{}.",
        actor.path(),
        expression
            .get_error_text()
            .to_string()
            .trim_end_matches('.'),
        if property == "consumed_when" {
            ", or one of its signals"
        } else {
            ""
        },
    ));
    None
}
