//! Actions ask about tags, which come from `WSRF.add_tag` and from the bridge.

use godot::prelude::*;
use wsrf_core::tag::Tag;

use super::{refresh_soon, state};
use crate::ops;

pub fn add_tag(text: &str) {
    let tag = Tag::new(text);
    if tag.is_empty() {
        engine::error("add_tag needs a tag such as \"Quest.Forge\", but was given none.");
    } else {
        state(|state| state.tags.insert(tag));
    }
    refresh_soon();
}

pub fn remove_tag(text: &str) {
    state(|state| state.tags.remove(&Tag::new(text)));
    refresh_soon();
}

/// This runs the bridge's `_get_tags`.
pub fn of_player(player: i64) -> Vec<Tag> {
    let answer = ops::bridge::ask("_get_tags", &[player.to_variant()]).unwrap_or_default();
    let mut tags = read(&answer).unwrap_or_else(|| {
        engine::error(format!(
            "the bridge's _get_tags returned {answer}, but must return an array of strings."
        ));
        Vec::new()
    });
    state(|state| tags.extend(state.tags.iter().cloned()));
    tags
}

fn read(answer: &Variant) -> Option<Vec<Tag>> {
    if answer.is_nil() {
        return Some(Vec::new());
    }
    let texts = answer.try_to_relaxed::<PackedStringArray>().ok()?;
    let tag = |text: &GString| Tag::new(&text.to_string());
    Some(texts.as_slice().iter().map(tag).collect())
}
