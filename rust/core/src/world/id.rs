//! These IDs name worlds, actors and files. Unlike nodes, they stay valid across unloads and saves.

use std::fmt;
use std::sync::Arc;

/// A world's ID is its level's `world_id`, or else its scene's UID or path. The ID of the game-wide
/// world is empty.
pub type WorldId = Arc<str>;

/// An actor is identified by its world, and by a key that is unique in that world.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScopedId {
    pub world: WorldId,
    pub key: Arc<str>,
}

impl ScopedId {
    pub fn new(world: impl Into<WorldId>, key: impl Into<Arc<str>>) -> Self {
        Self {
            world: world.into(),
            key: key.into(),
        }
    }

    /// A new ID for a spawned actor.
    pub fn spawned(world: WorldId, random: u128) -> Self {
        Self::new(world, format!("~{random:032x}"))
    }

    /// The ID of an actor that belongs to this spawned one's scene, at `path` from it.
    pub fn nested(&self, path: &str) -> Self {
        Self::new(self.world.clone(), format!("{}/{path}", self.key))
    }

    /// Whether this is the ID of an actor with `is_player`.
    pub fn is_player(&self) -> bool {
        self.world.is_empty() && self.key.starts_with("player/")
    }

    /// The spawned actor that this one is [nested](Self::nested) in, if there is one.
    pub fn spawned_host(&self) -> Option<Self> {
        let (host, _) = self.key.split_once('/')?;
        let random = host.strip_prefix('~').filter(|random| random.len() == 32)?;
        u128::from_str_radix(random, 16)
            .ok()
            .map(|_| Self::new(self.world.clone(), host))
    }

    /// Reads what [`fmt::Display`] wrote.
    pub fn parse(text: &str) -> Option<Self> {
        let (world, key) = text.split_once('|')?;
        let world = world.replace("%7C", "|").replace("%25", "%");
        (!key.is_empty()).then(|| Self::new(world, key))
    }
}

impl fmt::Display for ScopedId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let world = self.world.replace('%', "%25").replace('|', "%7C");
        write!(f, "{world}|{}", self.key)
    }
}

/// This names a file that ships with the game. It has both UID and path, so that either may change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileRef {
    /// The UID starts with `uid://`, or is empty if the file has none.
    pub uid: String,
    /// The path starts with `res://`. For a resource inside a file, it ends with `::` and an ID.
    pub path: String,
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn any_id_survives_as_text(world in "[a|%257C]{0,8}", key in "[a|%/]{1,8}") {
            let id = ScopedId::new(world, key);
            prop_assert_eq!(ScopedId::parse(&id.to_string()), Some(id));
        }
    }
}
