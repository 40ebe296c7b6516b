//! A roll back is the ledger that a player's respawn returns to. The file holds only its difference
//! from the save's own ledger.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::world::saved_records;
use super::{FileLoggedReset, FileWorld, Text, Whole, read_resets, write_resets};
use crate::save::Save;
use crate::world::{Ledger, WorldId, WorldMemory};

#[derive(Serialize, Deserialize)]
pub struct FileRollBack {
    player: Whole<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    regions: Vec<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    resets: Vec<FileLoggedReset>,
    /// The worlds with these IDs are the same as in the save.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    same: Vec<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    worlds: Vec<FileWorld>,
}

impl FileRollBack {
    pub fn all_of(save: &Save) -> Vec<Self> {
        save.progress
            .players
            .iter()
            .filter_map(|(&index, player)| Some((index, player.roll_back.as_ref()?)))
            .map(|(index, then)| Self::new(index, then, &save.ledger))
            .collect()
    }

    fn new(player: u32, then: &Ledger, now: &Ledger) -> Self {
        let (mut same, mut worlds) = (Vec::new(), Vec::new());
        for (id, memory) in &then.worlds {
            match now.worlds.get(id) {
                Some(now) if is_saved_alike(now, memory) => same.push(Text::new(id)),
                _ => worlds.push(FileWorld::new(id, memory)),
            }
        }
        Self {
            player: Whole(player),
            regions: then.regions.iter().map(Text::new).collect(),
            resets: write_resets(then),
            same,
            worlds,
        }
    }

    /// Gives the player its roll back. The save must already have its worlds. A roll back that
    /// can't be read is dropped, and a respawn then returns to the save's own ledger.
    pub fn add_to(self, save: &mut Save) {
        if let Some(player) = save.progress.players.get_mut(&self.player.0) {
            player.roll_back = self.into_ledger(&save.ledger);
        }
    }

    fn into_ledger(self, now: &Ledger) -> Option<Ledger> {
        let mut worlds: BTreeMap<_, _> = self
            .same
            .into_iter()
            .map(WorldId::from)
            .filter_map(|id| Some((id.clone(), now.worlds.get(&id)?.clone())))
            .collect();
        for world in self.worlds {
            if world.is_too_new() {
                return None;
            }
            let (id, memory) = world.into_memory().ok()?;
            worlds.insert(id, Arc::new(memory));
        }
        Some(Ledger {
            worlds,
            resets: read_resets(self.resets),
            regions: self.regions.into_iter().map(Into::into).collect(),
        })
    }
}

fn is_saved_alike(one: &Arc<WorldMemory>, other: &Arc<WorldMemory>) -> bool {
    Arc::ptr_eq(one, other)
        || (one.scene == other.scene && saved_records(one).eq(saved_records(other)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::save::{Json, Save, Writer, read};
    use crate::world::ScopedId;

    fn world(id: &str, dead: &str) -> Json {
        json!({"id": id, "version": 1, "records": {dead: {"destroyed": true}}})
    }

    fn load(roll_backs: &Json) -> Save {
        let file = json!({
            "format_version": 1,
            "summary": {},
            "players": [{"index": 0}],
            "worlds": [world("old", "rat"), world("here", "bridge"), world("new", "bat")],
            "roll_backs": roll_backs,
        });
        read(file.to_string().as_bytes(), 1 << 20).unwrap().save
    }

    #[test]
    fn only_the_worlds_that_changed_since_are_written() {
        let written = json!([{"player": 0, "same": ["old"], "worlds": [world("here", "coin")]}]);
        let save = load(&written);
        let then = save.progress.players[&0].roll_back.as_ref().unwrap();
        let actors = [
            ("old", "rat"),
            ("here", "coin"),
            ("here", "bridge"),
            ("new", "bat"),
        ];
        let dead = actors.map(|(world, key)| then.record(&ScopedId::new(world, key)).is_some());
        assert_eq!(dead, [true, true, false, false]);
        let file = Writer::default().write_tree(&save, 1 << 20).unwrap();
        assert_eq!(file["roll_backs"], written);
    }

    #[test]
    fn one_that_cannot_be_read_does_not_cost_the_save() {
        let newer = json!({"id": "here", "version": 99, "records": {}});
        for bad in [json!(7), json!([{"player": 0, "worlds": [newer]}])] {
            let save = load(&bad);
            assert_eq!(save.progress.players[&0].roll_back, None);
            assert_eq!(save.ledger.worlds.len(), 3);
        }
    }
}
