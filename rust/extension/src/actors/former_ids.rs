//! An older save may know an actor by another ID than today's. Where only the actor itself can show
//! which, it takes over that record when it enters, or when the save is loaded.
//!
//! That is so for a scene tile, which format 1 knew by its order, and for an actor whose scene has
//! lost a UID that the save does not list with its path.

use rustc_hash::FxHashMap;
use wsrf_core::world::actors::Actors;
use wsrf_core::world::{Ledger, ScopedId};

use super::state::state;
use super::{identity, registry};
use crate::project::files;

#[derive(Default)]
pub struct FormerIds {
    /// The ID by order of each actor that is a scene tile, or lies in one.
    by_order: FxHashMap<ScopedId, ScopedId>,
    /// The IDs in saves that name a lost UID, by their [`outline`].
    with_lost_uid: FxHashMap<ScopedId, ScopedId>,
    /// Today's ID for each former one.
    present: FxHashMap<ScopedId, ScopedId>,
}

fn former_ids<R>(borrow: impl FnOnce(&mut FormerIds) -> R) -> R {
    state(|state| borrow(&mut state.former_ids))
}

/// The ID without the names of those scenes that have no UID today.
fn outline(id: &ScopedId) -> ScopedId {
    id.with_scenes(|name| {
        let present = files::present_name(name).filter(|name| name.starts_with("uid://"));
        present.unwrap_or_default()
    })
}

/// Call this for an ID in a save that names a UID which no scene has.
pub fn note_lost_uid(id: &ScopedId) {
    let outline = outline(id);
    former_ids(|ids| ids.with_lost_uid.insert(outline, id.clone()));
}

/// The IDs by which older saves may know this actor.
pub fn former_ids_of(id: &ScopedId) -> Vec<ScopedId> {
    let (by_order, has_lost) =
        former_ids(|ids| (ids.by_order.get(id).cloned(), !ids.with_lost_uid.is_empty()));
    let names = [Some(id), by_order.as_ref()].into_iter().flatten();
    let mut found: Vec<_> = names
        .filter(|_| has_lost)
        .map(outline)
        .filter_map(|outline| former_ids(|ids| ids.with_lost_uid.get(&outline).cloned()))
        .filter(|former| former != id)
        .collect();
    found.extend(by_order);
    found
}

/// Today's ID of the actor that a save, or the game's own data, knows by another.
pub fn present_id(former: &ScopedId) -> Option<ScopedId> {
    let renamed = former.with_scenes(|name| files::present_name(name).unwrap_or(name.to_owned()));
    let known = former_ids(|ids| ids.present.get(&renamed).cloned());
    known.or((renamed != *former).then_some(renamed))
}

/// Call this as a placed actor enters, before it asks for its record.
pub fn entered(id: &ScopedId) {
    if let Some(key) = identity::key_by_order(&id.key) {
        let former = ScopedId::new(id.world.clone(), &*key);
        former_ids(|ids| ids.by_order.insert(id.clone(), former));
    }
    for former in note_present(id) {
        state(|state| state.core.ledger.follow(&former, id));
    }
}

/// Call this with a ledger that is about to be applied to the loaded actors.
pub fn update(ledger: &mut Ledger) {
    if former_ids(|ids| ids.by_order.is_empty() && ids.with_lost_uid.is_empty()) {
        return;
    }
    for actor in registry::select(Actors::holders) {
        for former in note_present(&actor.id) {
            ledger.follow(&former, &actor.id);
        }
    }
}

/// Gives the actor's former IDs, each of which finds it from now on.
fn note_present(id: &ScopedId) -> Vec<ScopedId> {
    let found = former_ids_of(id);
    for former in &found {
        former_ids(|ids| ids.present.insert(former.clone(), id.clone()));
    }
    found
}
