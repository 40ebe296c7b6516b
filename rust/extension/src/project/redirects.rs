//! Reads `wsrf/worlds/redirects`, which says what has become of renamed worlds.

use wsrf_core::ops::Redirects;
use wsrf_core::world::WorldId;

use super::{files, settings};

/// A scene may be named by its path, though its world is known by its UID.
pub fn redirects() -> Redirects {
    let lasting = |id: &str| match id.starts_with("res://") {
        true => WorldId::from(files::stable_name(id)),
        false => id.into(),
    };
    let mut pairs = Vec::new();
    for (old, new) in settings::redirects().iter_shared() {
        let (old, new) = (old.to_string(), lasting(&new.to_string()));
        // A file that was only moved keeps its UID, and needs no redirect.
        if lasting(&old) != new {
            pairs.push((lasting(&old), new.clone()));
        }
        if *old != *lasting(&old) || lasting(&old) == new {
            pairs.push((old.into(), new));
        }
    }
    pairs.into_iter().collect()
}
