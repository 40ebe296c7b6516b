//! This module decides which entries a site's menu has, and which of them a player may use.

use std::collections::BTreeSet;

use strum::FromRepr;

use super::{Query, QueryError};
use crate::tag::Tag;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Action {
    pub id: String,
    pub label: String,
    pub description: String,
    pub icon: String,
    pub order: i64,
    pub required_tags: String,
    pub blocked_tags: String,
    pub when_unavailable: WhenUnavailable,
    pub disabled_reason: String,
    pub closes_menu: bool,
}

/// This says how the menu shows an action that can't be used. Scenes store the number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i64)]
pub enum WhenUnavailable {
    #[default]
    Disabled = 0,
    Hidden = 1,
}

/// These flags say what a site can do at this moment.
#[derive(Clone, Copy, Debug)]
pub struct Abilities {
    pub can_rest: bool,
    pub is_travel_origin: bool,
    pub has_destination: bool,
    pub can_save: bool,
}

/// An entry is an action as one player sees it in the menu.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub action: &'a Action,
    pub visible: bool,
    pub enabled: bool,
    /// This tells the player why the entry is disabled, and is otherwise empty. It is not yet
    /// translated.
    pub reason: &'a str,
}

/// Returns the entries in the menu's order, hidden ones too. An action is left out if its ID is
/// empty, or if an earlier action has the same ID.
pub fn entries<'a>(actions: &'a [Action], site: Abilities, tags: &[Tag]) -> Vec<Entry<'a>> {
    let mut seen = BTreeSet::new();
    let mut entries: Vec<Entry> = actions
        .iter()
        .filter(|action| action.has_id() && seen.insert(&action.id))
        .map(|action| action.entry(site, tags))
        .collect();
    entries.sort_by_cached_key(|&Entry { action, .. }| {
        (action.order, action.id.to_lowercase(), &action.id)
    });
    entries
}

/// A problem is a mistake in a list of actions.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("Action {index} in `actions` has no `id`. Give it one, or remove it.")]
    EmptyId { index: usize },
    #[error("More than one action has the `id` \"{id}\". Give each its own.")]
    RepeatedId { id: String },
    #[error("`{property}` of the action \"{id}\" is no tag query: {error}.")]
    BadQuery {
        id: String,
        property: &'static str,
        error: QueryError,
    },
}

impl Problem {
    pub fn code(&self) -> &'static str {
        match self {
            Self::EmptyId { .. } => "empty_action_id",
            Self::RepeatedId { .. } => "duplicate_action_id",
            Self::BadQuery { .. } => "bad_tag_query",
        }
    }
}

pub fn problems(actions: &[Action]) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut seen = BTreeSet::new();
    for (index, action) in actions.iter().enumerate() {
        let id = || action.id.clone();
        if !action.has_id() {
            problems.push(Problem::EmptyId { index });
        } else if !seen.insert(&action.id) {
            problems.push(Problem::RepeatedId { id: id() });
        }
        let queries = [
            ("required_tags", &action.required_tags),
            ("blocked_tags", &action.blocked_tags),
        ];
        for (property, text) in queries {
            problems.extend(Query::parse(text).err().map(|error| Problem::BadQuery {
                id: id(),
                property,
                error,
            }));
        }
    }
    problems
}

impl Action {
    pub const REST: &str = "rest";
    pub const FAST_TRAVEL: &str = "fast_travel";
    pub const SAVE: &str = "save";
    pub const LEAVE: &str = "leave";

    /// A disabled entry gives this reason when nothing more is known.
    pub const NOT_NOW: &str = "Not available right now";

    pub fn rest() -> Self {
        Self::built_in(Self::REST, "Rest", 0, true)
    }

    pub fn fast_travel() -> Self {
        Self::built_in(Self::FAST_TRAVEL, "Fast Travel", 10, false)
    }

    pub fn save() -> Self {
        Self::built_in(Self::SAVE, "Save", 20, false)
    }

    pub fn leave() -> Self {
        Self::built_in(Self::LEAVE, "Leave", 100, true)
    }

    fn built_in(id: &str, label: &str, order: i64, closes_menu: bool) -> Self {
        Self {
            id: id.into(),
            label: label.into(),
            order,
            closes_menu,
            ..Self::default()
        }
    }

    fn has_id(&self) -> bool {
        !self.id.trim().is_empty()
    }

    fn entry(&self, site: Abilities, tags: &[Tag]) -> Entry<'_> {
        let why_unavailable = self.why_unavailable(site, tags);
        Entry {
            action: self,
            visible: why_unavailable.is_none()
                || self.when_unavailable == WhenUnavailable::Disabled,
            enabled: why_unavailable.is_none(),
            reason: match why_unavailable {
                Some(_) if !self.disabled_reason.is_empty() => &self.disabled_reason,
                built_in => built_in.unwrap_or_default(),
            },
        }
    }

    /// Says why the action can't be used, if it can't. Players read the text, so it names no tag.
    fn why_unavailable(&self, site: Abilities, tags: &[Tag]) -> Option<&'static str> {
        // A query that can't be parsed makes the action unavailable, whether it requires or blocks.
        let is_not = |text, wanted| match Query::parse(text) {
            Ok(query) => query.is_some_and(|query| query.holds(tags) != wanted),
            Err(_) => true,
        };
        Some(match self.id.as_str() {
            Self::REST if !site.can_rest => "You can't rest here",
            Self::FAST_TRAVEL if !site.is_travel_origin => "You can't travel from here",
            Self::FAST_TRAVEL if !site.has_destination => "Nowhere to go yet",
            Self::SAVE if !site.can_save => "You can't save here",
            _ if is_not(&self.required_tags, true) => "Not available yet",
            _ if is_not(&self.blocked_tags, false) => Self::NOT_NOW,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ABLE: Abilities = Abilities {
        can_rest: true,
        is_travel_origin: true,
        has_destination: true,
        can_save: true,
    };

    fn gated(required: &str, blocked: &str) -> Action {
        Action {
            required_tags: required.into(),
            blocked_tags: blocked.into(),
            ..Action::rest()
        }
    }

    #[test]
    fn entries_go_by_order_and_then_by_id() {
        let actions = [("b", 1), ("Z", 1), ("z", -1), ("a", 1), (" ", 0), ("b", 0)]
            .map(|(id, order)| Action::built_in(id, "", order, false));
        let entries = entries(&actions, ABLE, &[]);
        let ids: Vec<_> = entries.iter().map(|entry| &entry.action.id).collect();
        assert_eq!(ids, ["z", "a", "b", "Z"]);
        let codes: Vec<_> = problems(&actions).iter().map(Problem::code).collect();
        assert_eq!(codes, ["empty_action_id", "duplicate_action_id"]);
    }

    #[test]
    fn the_site_is_asked_before_the_tags() {
        let mut site = ABLE;
        site.can_rest = false;
        let action = gated("Key", "");
        assert_eq!(action.entry(site, &[]).reason, "You can't rest here");
        assert_eq!(action.entry(ABLE, &[]).reason, "Not available yet");
    }

    #[test]
    fn required_must_hold_and_blocked_must_not() {
        let tags = [Tag::new("Key.Gold")];
        let open = |required, blocked| gated(required, blocked).entry(ABLE, &tags).enabled;
        assert!(open("", " ") && open("Key", "Curse") && open("", "not Key"));
        assert!(!open("Curse", "") && !open("Key", "Key.Gold"));
        assert!(!open("Key and", "") && !open("", "Curse and"));
    }
}
