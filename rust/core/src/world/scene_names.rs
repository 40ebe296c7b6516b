//! The key of an actor that code added holds its scene's name, as in `uid://c4x2:Boss/state`. That
//! name is the scene's path where it has no UID, so an update can change it.

use super::{Ledger, ScopedId};

impl ScopedId {
    /// The same ID, with what `rename` gives for each scene's name in its key.
    pub fn with_scenes(&self, mut rename: impl FnMut(&str) -> String) -> Self {
        if !self.key.contains("://") {
            return self.clone();
        }
        let (mut key, mut rest) = (String::new(), &*self.key);
        loop {
            if let Some(name) = scene_name_at(rest) {
                key += &rename(name);
                rest = &rest[name.len()..];
            }
            let Some(slash) = rest.find('/') else {
                return Self::new(self.world.clone(), key + rest);
            };
            key += &rest[..=slash];
            rest = &rest[slash + 1..];
        }
    }
}

/// A node's name follows a scene's, and the step of the component follows that. So a `stable_id`
/// that looks like a path is not taken for one.
fn scene_name_at(steps: &str) -> Option<&str> {
    let file = steps
        .strip_prefix("res://")
        .or_else(|| steps.strip_prefix("uid://"))?;
    let (_, after) = file.split_once(':')?;
    let is_scene = after.contains('/') && !after.starts_with('/');
    is_scene.then(|| &steps[..steps.len() - after.len() - 1])
}

impl Ledger {
    /// Moves an actor's record from a former ID to today's. A record that is there already is the
    /// later one, and stays.
    pub fn follow(&mut self, former: &ScopedId, id: &ScopedId) {
        if self.record(id).is_none() {
            self.hand_over(former, id);
        }
        self.forget(former);
    }

    /// Moves each record to the ID that `rename` has for it.
    pub fn rename_actors(&mut self, mut rename: impl FnMut(&ScopedId) -> ScopedId) {
        let ids = self.worlds.iter().flat_map(|(world, memory)| {
            let keys = memory.records.keys();
            keys.map(|key| ScopedId::new(world.clone(), key.clone()))
        });
        let renamed: Vec<_> = ids
            .map(|former| (rename(&former), former))
            .filter(|(id, former)| id != former)
            .collect();
        for (id, former) in renamed {
            self.follow(&former, &id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(key: &str) -> String {
        let id = ScopedId::new("res://level.tscn", key).with_scenes(|name| format!("<{name}>"));
        assert_eq!(&*id.world, "res://level.tscn");
        id.key.to_string()
    }

    #[test]
    fn each_scene_on_the_way_down_is_renamed() {
        assert_eq!(
            marked("Rooms/res://a b/hall.tscn:@2/Foes/uid://c4x2:Boss/state"),
            "Rooms/<res://a b/hall.tscn>:@2/Foes/<uid://c4x2>:Boss/state"
        );
    }

    #[test]
    fn the_games_own_ids_are_left_alone() {
        for key in ["boss", "res://a.tscn:1", "#res://a.tscn:1/state", ":Boss/."] {
            assert_eq!(marked(key), key);
        }
        assert_eq!(
            marked("#res://a/hall.tscn/uid://c4x2:Boss/."),
            "#res://a/hall.tscn/<uid://c4x2>:Boss/."
        );
    }
}
