//! The game's own summary is a dictionary that the bridge gives for each save.

use godot::prelude::*;
use wsrf_core::world::Value;

use super::state;
use crate::codec::{Decoder, Encoder, References};
use crate::ops::bridge;

const HOOK: &str = "_get_save_summary";

/// A summary is read when no level is loaded, so it can't refer to a node.
struct NoReferences;

impl References for NoReferences {
    fn name(&self, _: InstanceId) -> Option<Value> {
        Some(Value::Part(String::new()))
    }

    fn find(&self, _: &Value) -> Option<Variant> {
        None
    }
}

/// Asks the bridge, which runs game code. A bad answer is an error, and never stops the save.
pub fn ask() -> Option<Value> {
    // The hook may call `build_save_data()`, which must not ask it again.
    if state(|state| std::mem::replace(&mut state.is_asking_for_summary, true)) {
        return None;
    }
    let answer = engine::panics::finally(
        || bridge::ask(HOOK, &[]),
        || state(|state| state.is_asking_for_summary = false),
    )?;
    let Ok(answer) = answer.try_to::<AnyDictionary>() else {
        engine::error(format!(
            "the bridge's {HOOK} must return a Dictionary at once, without await. It gave {answer}."
        ));
        return None;
    };
    let plain = |value: &Variant| Encoder::nested(&NoReferences, value).filter(Value::is_plain);
    let mut entries = Vec::new();
    for (key, value) in answer.iter_shared() {
        match plain(&key).zip(plain(&value)) {
            Some(entry) => entries.push(entry),
            None => engine::error(format!(
                "\"{key}\" of the bridge's {HOOK} is left out, because it is no plain data. \
                 Give numbers, text, vectors, arrays or dictionaries, and for a resource its path."
            )),
        }
    }
    Some(Value::Dictionary {
        key: None,
        value: None,
        entries,
    })
}

pub fn decode(summary: Option<&Value>) -> VarDictionary {
    let decode = |value| Decoder::new(&NoReferences, [value].into_iter()).decode(value);
    let decoded = summary.and_then(|value| decode(value).ok()?.try_to().ok());
    decoded.unwrap_or_default()
}
