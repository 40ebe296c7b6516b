//! Evaluates the expressions that a component has for its actor.

use godot::classes::Expression;
use godot::global::Error;
use godot::prelude::*;

use super::actor::Actor;
use super::cache::parsed_expressions;

/// Runs game code. A blank text gives nil, and a failure gives the engine's words for its cause.
pub fn evaluate(node: &Gd<Node>, text: &GString) -> Result<Variant, String> {
    let known = parsed_expressions(|parsed| parsed.get(text).cloned());
    let Some(mut expression) = known.map_or_else(|| parse(text), |known| Ok(Some(known)))? else {
        return Ok(Variant::nil());
    };
    let value = expression
        .execute_ex()
        .base_instance(node)
        .show_error(false)
        .done();
    if expression.has_execute_failed() {
        return Err(expression.get_error_text().to_string());
    }
    Ok(value)
}

fn parse(text: &GString) -> Result<Option<Gd<Expression>>, String> {
    if text.to_string().trim().is_empty() {
        return Ok(None);
    }
    let mut expression = Expression::new_gd();
    if expression.parse(text) != Error::OK {
        return Err(expression.get_error_text().to_string());
    }
    parsed_expressions(|parsed| parsed.insert(text.clone(), expression.clone()));
    Ok(Some(expression))
}

pub fn describe_failure(actor: &Actor, property: &str, text: &GString, cause: &str) -> String {
    format!(
        "{property} of {} is \"{text}\", which fails: {}. It must be an expression on the actor's own variables and methods",
        actor.path(),
        cause.trim_end_matches('.'),
    )
}

pub fn run_after_restore(actor: &Actor) {
    let config = actor.config();
    for text in config.settings.after_restore.as_slice() {
        if let Some(Err(cause)) = actor.node().map(|node| evaluate(&node, text)) {
            engine::error(describe_failure(actor, "after_restore", text, &cause) + ".");
        }
    }
}
