//! The two things that a component asks of its actor in text: `consumed_when` and `after_restore`.

use std::rc::Rc;

use godot::classes::Expression;
use godot::global::Error;
use godot::prelude::*;
use wsrf_core::world::Persistence;

use super::actor::Actor;
use super::registry;

/// Connects to the signal that `consumed_when` names, if it names one.
pub fn listen(actor: &Rc<Actor>) {
    let old = actor.state().peek(|rare| rare.consumed_by.take());
    if let Some((signal, callable)) = old
        && signal.object().is_some()
        && signal.is_connected(&callable)
    {
        signal.disconnect(&callable);
    }
    let Some(signal) = signal(actor) else { return };
    let component = actor.component;
    let callable = Callable::from_fn("wsrf_consumed", move |_| {
        registry::of_component(component).inspect(|actor| actor.consumed.set(true));
    });
    signal.connect(&callable);
    actor.state().rare().consumed_by = Some((signal, callable));
}

/// `died`, or `Health:died` for that of a node under the actor.
fn signal(actor: &Actor) -> Option<Signal> {
    let setup = actor.setup();
    let text = Some(&setup.settings.consumed_when)
        .filter(|text| !text.is_empty())?
        .to_string();
    let (path, name) = text.trim().split_once(':').unwrap_or((".", text.trim()));
    let source = actor.node()?.get_node_or_null(path)?;
    source
        .has_signal(name)
        .then(|| Signal::from_object_signal(&source, name))
}

/// Tests an expression in `consumed_when`, and says whether the actor is consumed.
pub fn check(actor: &Actor) -> bool {
    let setup = actor.setup();
    let text = &setup.settings.consumed_when;
    let is_open = setup.policy.persistence == Persistence::OneShot && !actor.consumed.get();
    let is_signal = actor.state().peek(|rare| rare.consumed_by.is_some());
    if is_open && !text.is_empty() && !is_signal {
        let met = evaluate(actor, "consumed_when", text).is_some_and(|value| value.booleanize());
        actor.consumed.set(met);
    }
    actor.consumed.get()
}

pub fn run_after_restore(actor: &Actor) {
    let setup = actor.setup();
    for text in setup.settings.after_restore.as_slice() {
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
