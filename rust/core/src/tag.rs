//! Regions, reasons and the conditions of menu actions are tags, such as `Castle.Crypt`.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Bound;
use std::sync::Arc;

/// A tag is a dotted name. Comparisons ignore letter case and the spaces around each part.
#[derive(Clone, Debug)]
pub struct Tag {
    written: Arc<str>,
    folded: Arc<str>,
}

impl Tag {
    pub fn new(text: &str) -> Self {
        let parts: Vec<&str> = text.split('.').map(str::trim).collect();
        let written = parts.join(".");
        Self {
            folded: written.to_lowercase().into(),
            written: written.into(),
        }
    }

    /// Returns `*`, which covers every tag.
    pub fn everything() -> Self {
        Self::new("*")
    }

    pub fn is_everything(&self) -> bool {
        &*self.folded == "*"
    }

    pub fn is_empty(&self) -> bool {
        self.folded.is_empty()
    }

    /// Returns the tag as its author spelled it.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// `Castle` covers itself and `Castle.Crypt`, but not `CastleGate`.
    pub fn covers(&self, other: &Tag) -> bool {
        self.is_everything()
            || other
                .folded
                .strip_prefix(&*self.folded)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    /// Lists the entries whose tags this one covers, without looking at the others.
    pub fn covered_in<'a, T>(
        &'a self,
        entries: &'a BTreeMap<Tag, T>,
    ) -> impl Iterator<Item = (&'a Tag, &'a T)> {
        let prefix = if self.is_everything() {
            ""
        } else {
            &*self.folded
        };
        let from = if self.is_everything() {
            Bound::Unbounded
        } else {
            Bound::Included(self)
        };
        entries
            .range((from, Bound::Unbounded))
            .take_while(move |(tag, _)| tag.folded.starts_with(prefix))
            .filter(|(tag, _)| self.covers(tag))
    }

    /// Returns the known tag that this one is most likely a misspelling of.
    pub fn nearest<'a>(&self, known: impl IntoIterator<Item = &'a Tag>) -> Option<&'a Tag> {
        known
            .into_iter()
            .min_by_key(|tag| strsim::damerau_levenshtein(&self.folded, &tag.folded))
    }
}

impl PartialEq for Tag {
    fn eq(&self, other: &Self) -> bool {
        self.folded == other.folded
    }
}

impl Eq for Tag {}

impl Ord for Tag {
    fn cmp(&self, other: &Self) -> Ordering {
        self.folded.cmp(&other.folded)
    }
}

impl PartialOrd for Tag {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Tag {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.folded.hash(state);
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_covers_itself_and_the_tags_below_it() {
        let covers = |outer, inner| Tag::new(outer).covers(&Tag::new(inner));
        assert!(covers("Castle", " castle "));
        assert!(covers("CASTLE", "Castle.Crypt"));
        assert!(covers("*", "Castle"));
        assert!(!covers("Castle.Crypt", "Castle"));
        assert!(!covers("Castle", "CastleGate"));
        assert!(!covers("", "Castle"));
    }

    #[test]
    fn the_nearest_tag_keeps_its_spelling() {
        let known = [Tag::new("Forest"), Tag::new("Castle")];
        let nearest = Tag::new("casle").nearest(&known);
        assert_eq!(nearest.map(Tag::as_str), Some("Castle"));
    }
}
