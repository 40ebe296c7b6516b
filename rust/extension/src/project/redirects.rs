//! Reads `wsrf/worlds/redirects`, which says what has become of renamed worlds.

use wsrf_core::ops::Redirects;
use wsrf_core::world::WorldId;

use super::{files, settings};

/// The setting may name a scene by its path, though a world's ID is its scene's UID. Both redirect.
pub fn redirects() -> Redirects {
    let world_id = |name: &str| {
        if name.starts_with("res://") {
            WorldId::from(files::stable_name(name))
        } else {
            name.into()
        }
    };
    let mut pairs = Vec::new();
    for (old, new) in settings::redirects().iter_shared() {
        let (old, new) = (old.to_string(), world_id(&new.to_string()));
        // A file that was only moved keeps its UID, which must not be redirected to itself.
        if world_id(&old) != new {
            pairs.push((world_id(&old), new.clone()));
        }
        pairs.push((old.into(), new));
    }
    pairs.into_iter().collect()
}
