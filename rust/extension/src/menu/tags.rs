//! Actions ask about tags, which come from `WSRF.add_tag`, the bridge and consumed actors.

use std::mem::replace;

use godot::prelude::*;
use wsrf_core::site::{Action, Query};
use wsrf_core::tag::Tag;

use super::{refresh_soon, state};
use crate::{actors, ops};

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

/// This runs game code.
pub fn has_tag(tag: &Tag, player: i64) -> bool {
    of_player(player).iter().any(|held| tag.covers(held)) || actors::count_consumed(tag) > 0
}

/// This runs game code.
pub fn holds(query: &Query, player: i64) -> bool {
    let mut tags = of_player(player);
    tags.extend(actors::consumed_tags());
    query.holds(&tags)
}

/// The tags that these actions are judged by. This runs game code.
pub fn for_actions(actions: &[Action], player: i64) -> Vec<Tag> {
    let mut tags = of_player(player);
    // Finding the tags of consumed actors may load scenes, which a menu with no query is spared.
    let mut queries = actions
        .iter()
        .flat_map(|action| [&action.required_tags, &action.blocked_tags]);
    if queries.any(|query| !query.is_empty()) {
        tags.extend(actors::consumed_tags());
    }
    tags
}

/// An actor that was consumed may have brought a tag.
pub fn end_frame() {
    let now = actors::consumptions();
    if state(|state| replace(&mut state.consumptions, now)) != now {
        refresh_soon();
    }
}

fn of_player(player: i64) -> Vec<Tag> {
    let mut tags = from_bridge(player);
    state(|state| tags.extend(state.tags.iter().cloned()));
    tags
}

fn from_bridge(player: i64) -> Vec<Tag> {
    if state(|state| replace(&mut state.is_asking_for_tags, true)) {
        return Vec::new();
    }
    let answer = engine::panics::finally(
        || ops::bridge::ask("_get_tags", &[player.to_variant()]).unwrap_or_default(),
        || state(|state| state.is_asking_for_tags = false),
    );
    read(&answer).unwrap_or_else(|| {
        engine::error(format!(
            "the bridge's _get_tags returned {answer}, but must return an array of strings."
        ));
        Vec::new()
    })
}

fn read(answer: &Variant) -> Option<Vec<Tag>> {
    if answer.is_nil() {
        return Some(Vec::new());
    }
    let texts = answer.try_to_relaxed::<PackedStringArray>().ok()?;
    let tag = |text: &GString| Tag::new(&text.to_string());
    Some(texts.as_slice().iter().map(tag).collect())
}
