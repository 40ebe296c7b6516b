//! The tags that actions ask about: the game-wide ones, and the bridge's.

use std::collections::BTreeSet;

use godot::prelude::*;
use wsrf_core::tag::Tag;

use crate::ops;

engine::shared!(fn added() -> BTreeSet<Tag>);

pub fn add(text: &str) {
    let tag = Tag::new(text);
    if tag.is_empty() {
        return engine::error("add_tag needs a tag such as \"Quest.Forge\", but was given none.");
    }
    added(|tags| tags.insert(tag));
}

pub fn remove(text: &str) {
    added(|tags| tags.remove(&Tag::new(text)));
}

/// Runs game code.
pub fn of_player(player: i64) -> Vec<Tag> {
    let answer = ops::bridge::ask("_get_tags", &[player.to_variant()]).unwrap_or_default();
    let mut tags = read(&answer).unwrap_or_else(|| {
        engine::error(format!(
            "the bridge's _get_tags returned {answer}, but must return an array of strings."
        ));
        Vec::new()
    });
    added(|added| tags.extend(added.iter().cloned()));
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
