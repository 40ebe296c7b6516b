//! The game's own summary is a dictionary that the bridge gives for each save.

use godot::prelude::*;
use wsrf_core::world::Value;

use super::state;
use crate::codec::plain_data;
use crate::ops::bridge;

const HOOK: &str = "_get_save_summary";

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
    let plain = |value: &Variant| plain_data::encode(value).filter(Value::is_plain);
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
    summary
        .map(plain_data::decode_dictionary)
        .unwrap_or_default()
}
