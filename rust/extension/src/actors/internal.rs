//! Makes an actor of a node that has no `StateComponent`, by adding one that the game does not see.

use godot::prelude::*;
use wsrf_core::world::actors::Identity;
use wsrf_core::world::{Memory, Persistence, Recreate};

use super::config::{Origin, RestoreMode, Settings};
use super::{StateComponent, departure, entry, registry};
use crate::project::markers::is_actor;

/// Lets a player that is no actor be re-created once it is freed. Nothing of it is reset or saved.
pub fn watch_player(node: &Gd<Node>, index: u32) {
    if is_actor(node) || !node.is_inside_tree() {
        return;
    }
    let identity = Identity::of_player(index);
    if let Some(holder) = registry::find_registered(&identity.id) {
        if !holder.data().placement.has_internal_component && !holder.has_left() {
            return;
        }
        departure::end_now(&holder);
    }
    entry::expect(node.instance_id(), identity, false);
    let settings = Settings {
        is_player: true,
        restore_mode: RestoreMode::Script,
        memory: Memory::Nothing,
        recreate: Recreate::OnlyIfFreed,
        ..Settings::default()
    };
    StateComponent::add_to(node, Some(settings), &StringName::default(), true);
}

/// Makes an autoload a persistent actor, unless it is an actor already.
pub fn keep_autoload(node: &Gd<Node>) {
    let settings = Settings {
        persistence: Persistence::Persistent,
        origin: Origin::Placed,
        ..Settings::default()
    };
    StateComponent::add_to(node, Some(settings), &StringName::default(), true);
}
