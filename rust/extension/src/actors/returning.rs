//! Makes spawned and moved actors again when the parents that their records name return.

use engine::quirks::is_auto_name;
use godot::classes::PackedScene;
use godot::prelude::*;
use wsrf_core::world::{Anchor, ScopedId, Spawn};

use super::state::state;
use super::whereabouts::{self, Parent};
use super::{StateComponent, identity, listeners, moved, registry, reporting, spawned, worlds};
use crate::project::files;

/// Brings back those whose parents have just entered the tree, or `all` that have a parent.
pub fn bring_back(all: bool) {
    let mut waiting = state(|state| std::mem::take(&mut state.awaiting_parent));
    if all {
        let loaded = worlds::loaded_worlds();
        // One that has no whereabouts may be in the player's hands, and so in any level.
        let may_be_here = |spawn: &Spawn| {
            spawn
                .whereabouts
                .as_ref()
                .is_none_or(|place| loaded.iter().any(|world| world.id == place.world))
        };
        waiting = state(|state| {
            let spawns = state.core.ledger.spawns();
            spawns
                .filter(|(_, record)| record.spawn.as_deref().is_some_and(may_be_here))
                .map(|(id, _)| id)
                .collect()
        });
    }
    for id in waiting {
        let spawn = state(|state| {
            state
                .core
                .ledger
                .record(&id)
                .filter(|record| !record.destroyed)?
                .spawn
                .clone()
        });
        let Some(spawn) = spawn.filter(|_| registry::find_registered(&id).is_none()) else {
            continue;
        };
        // An actor that the game unloaded by itself stays away until its parent is loaded anew.
        let is_due = |node: &Gd<Node>| all || identity::is_fresh(node.instance_id());
        match whereabouts::find_parent(&spawn, &id.world) {
            Parent::Found(parent) if is_due(&parent) => make(id, &spawn, parent),
            Parent::Gone { room, nearest } if is_due(&room) => make(id, &spawn, nearest),
            _ => wait(id, &spawn),
        }
    }
}

fn wait(id: ScopedId, spawn: &Spawn) {
    let is_here =
        spawn.whereabouts.is_some() || id.world.is_empty() || worlds::find(&id.world).is_some();
    let is_held = matches!(&spawn.parent.anchor, Anchor::Actor(holder) if holder.world.is_empty());
    if spawn.whereabouts.is_none()
        && spawn.parent.anchor == Anchor::World
        && is_here
        && !whereabouts::may_be_streamed(spawn, &id.world)
    {
        engine::note_once(
            format!("parent {id}"),
            format!(
                "a saved {} waits for its parent {}, which is not in the level. The save is too old to say where it \
                 stood. If an update renamed that node, keep an empty one of the old name in its place.",
                spawn.scene.path, spawn.parent.path
            ),
        );
    }
    if is_here || is_held {
        state(|state| state.awaiting_parent.insert(id));
    }
}

fn make(id: ScopedId, spawn: &Spawn, mut parent: Gd<Node>) {
    let Some(scene) =
        files::locate(&spawn.scene).and_then(|path| try_load::<PackedScene>(&path).ok())
    else {
        return reporting::warn(format!(
            "A saved actor is left out, since its scene {} is not part of the game.",
            spawn.scene.path
        ));
    };
    let built = match &spawn.source {
        Some(source) => moved::build(&id, &scene, source).map(|node| (node, VarArray::new())),
        None => spawned::build(id, &scene, spawn),
    };
    let Some((mut node, listeners)) = built else {
        return moved::warn_of_missing(spawn);
    };
    let name = StringName::from(&spawn.name);
    if !name.is_empty() && !is_auto_name(&name) {
        node.set_name(&name);
    }
    identity::pin(node.instance_id(), None);
    parent.add_child(&node);
    if node.is_instance_valid() {
        listeners::connect(&node, &listeners);
        StateComponent::add_to(&node, None, &"StateComponent".into(), false);
    }
}
