//! A level is abandoned when another game is about to take the place of the one that it shows.
//!
//! Its nodes stay in the tree until the next scene comes in, but they are no actors any more. So the
//! new game is not written to them, and nothing of them gets into the new game.

use engine::ffi;
use godot::prelude::*;
use wsrf_core::world::actors::{Actors, Event};

use super::laid_out::Visit;
use super::state::state;
use super::{departure, registry};
use crate::snapshot::Extent;
use crate::snapshot::tweens::Tweens;

/// Runs game code.
pub fn abandon(root: &Gd<Node>) {
    let id = root.instance_id();
    departure::note_unloading(root);
    let is_inside = |node| ffi::lineage(node).any(|above| above == id);
    for actor in registry::select(Actors::dead) {
        if is_inside(actor.placement().parent.id()) {
            actor.handle(Event::ParentLost);
        }
    }
    state(|state| {
        state.abandoned.retain(|root| root.lookup_validity());
        state.abandoned.push(id);
        state.visit = Visit::default();
    });
}

/// Runs `unload` for an abandoned level. What its `_exit_tree` methods write to the autoloads and
/// the players is of the game before, and is undone.
pub fn keep_new_game(unload: impl FnOnce()) {
    let mut lasting = registry::select(Actors::holders);
    lasting.retain(|actor| actor.id.world.is_empty() && actor.is_alive());
    let records: Vec<_> = lasting.iter().map(|actor| actor.record(false)).collect();
    unload();
    for (actor, record) in lasting.iter().zip(records) {
        if actor.is_alive() && actor.record(false) != record {
            actor.apply_record(&record, Extent::Everything, &mut Tweens::default());
        }
    }
}

pub fn is_abandoned(node: &Gd<Node>) -> bool {
    let abandoned = state(|state| state.abandoned.clone());
    ffi::lineage(node.instance_id()).any(|above| abandoned.contains(&above))
}
