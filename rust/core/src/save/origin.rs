//! A game belongs to a slot. This module remembers which, for the saves that nobody chose a slot for.
//!
//! The active slot alone can't say, since a title screen sets it while the player only looks.

use std::collections::BTreeSet;

/// The origin tells where the game that is being played came from. Slots are known by name.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The game was loaded from this slot, or last saved to it as the active one.
    home: Option<String>,
    /// The game was loaded from these slots, or saved to them.
    own: BTreeSet<String>,
    /// These slots were deleted, and not saved to since.
    deleted: BTreeSet<String>,
    /// The game began on purpose, so it may take the place of what the active slot holds.
    is_new: bool,
    /// This slot was active while the game was played, until another was made so.
    active_before: Option<String>,
    /// The active slot was chosen outside a level, where the player may only be looking at it.
    is_browsing: bool,
}

/// This is what a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Nothing,
    Save,
    /// The game stores its saves itself.
    Unknown,
}

/// This says why a game has no slot of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoSlot {
    Deleted,
    /// The active slot holds another game.
    Taken,
}

impl Origin {
    /// A game begins that no slot is named for.
    pub fn new_game() -> Self {
        Self {
            is_new: true,
            ..Self::default()
        }
    }

    /// A game is loaded from this slot, or started in it.
    pub fn of(slot: &str) -> Self {
        let mut origin = Self::default();
        origin.note_saved(slot, true);
        origin
    }

    pub fn note_saved(&mut self, slot: &str, is_active: bool) {
        self.deleted.remove(slot);
        self.own.insert(slot.to_owned());
        if is_active || self.home.is_none() {
            (self.home, self.active_before) = (Some(slot.to_owned()), None);
        }
    }

    pub fn note_deleted(&mut self, slot: &str) {
        // A new game may clear its slot first.
        if self.own.remove(slot) || !self.is_new {
            self.deleted.insert(slot.to_owned());
        }
    }

    /// Returns the slots that the game was loaded from or saved to.
    pub fn own_slots(&self) -> impl Iterator<Item = &str> {
        self.own.iter().map(String::as_str)
    }

    fn is_deleted(&self, slot: &str) -> bool {
        self.deleted.contains(slot)
    }

    /// Notes that `active` is about to make way for another slot.
    pub fn note_switch(&mut self, active: &str, has_been_played: bool, is_in_a_level: bool) {
        self.is_browsing = !is_in_a_level;
        if has_been_played || self.home.is_some() {
            self.active_before.get_or_insert_with(|| active.to_owned());
        }
    }

    /// Returns the slot for a save that nobody asked for. That is never one that holds another game, unless
    /// a new game was begun in it, and never a deleted one.
    pub fn own_slot<'a>(
        &'a self,
        active: &'a str,
        content: impl Fn(&str) -> Content,
    ) -> Result<&'a str, NoSlot> {
        let before = self.active_before.as_deref().filter(|slot| *slot != active);
        let is_browsing = before.is_some() && self.is_browsing;
        let is_free = content(active) == Content::Nothing && !self.is_deleted(active);
        let slot = match (self.home.as_deref(), before) {
            _ if self.own.contains(active) => Some(active),
            (Some(home), _) if is_free && !is_browsing && !self.is_deleted(home) => Some(active),
            (Some(home), _) => Some(home),
            (None, None) if self.is_new => Some(active),
            (None, _) if !is_browsing && content(active) != Content::Save => Some(active),
            (None, Some(before)) if content(before) == Content::Nothing => Some(before),
            (None, _) => is_free.then_some(active),
        };
        match slot {
            Some(slot) if self.is_deleted(slot) => Err(NoSlot::Deleted),
            Some(slot) => Ok(slot),
            None => Err(NoSlot::Taken),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SLOTS: [&str; 3] = ["1", "2", "3"];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// Each file holds the number of a game. A load or a new game begins another number.
        #[test]
        fn such_a_save_replaces_no_other_game_and_returns_no_deleted_one(
            calls in prop::collection::vec((0..7, 0..3usize), 0..10),
        ) {
            let mut files = BTreeMap::from([("1", -1), ("2", -2)]);
            let (mut origin, mut active, mut game) = (Origin::default(), "1", 0);
            let (mut begun_in, mut deleted) = (None, Vec::new());
            for (call, slot) in calls {
                let slot = SLOTS[slot];
                match call {
                    0 if files.contains_key(slot) => {
                        game += 1;
                        files.insert(slot, game);
                        (origin, begun_in, deleted) = (Origin::of(slot), None, Vec::new());
                    }
                    1 => {
                        game += 1;
                        (origin, begun_in, deleted) = (Origin::new_game(), Some(active), Vec::new());
                    }
                    2 | 3 => {
                        let slot = if call == 2 { active } else { slot };
                        files.insert(slot, game);
                        deleted.retain(|other| *other != slot);
                        origin.note_saved(slot, slot == active);
                    }
                    4 => {
                        deleted.extend((files.remove(slot) == Some(game)).then_some(slot));
                        origin.note_deleted(slot);
                    }
                    _ => origin.note_switch(std::mem::replace(&mut active, slot), true, call == 5),
                }
            }
            let content = |slot: &str| files.get(slot).map_or(Content::Nothing, |_| Content::Save);
            match origin.own_slot(active, content) {
                Ok(slot) => {
                    let is_free = files.get(slot).is_none_or(|held| *held == game);
                    prop_assert!(is_free || begun_in == Some(slot));
                    prop_assert!(!deleted.contains(&slot));
                }
                Err(NoSlot::Taken) => prop_assert!(files.values().all(|held| *held != game)),
                Err(NoSlot::Deleted) => prop_assert_ne!(files.get(active), Some(&game)),
            }
        }
    }
}
