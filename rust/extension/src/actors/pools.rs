//! Pools keep spawned nodes in a list and use them again, so a reset must not free those.

use std::rc::Rc;

use engine::ffi;
use godot::prelude::*;

use super::actor::Actor;
use super::registry;
use super::state::state;
use crate::snapshot::{Layout, values};

/// Notes the spawned actors and the nodes outside the tree that these actors' baselines list.
pub fn note_listed(actors: &[Rc<Actor>]) {
    let baselines = actors.iter().filter_map(|actor| actor.first_baseline());
    for node in baselines.flat_map(|first| first.outer_nodes()) {
        if let Some(listed) = registry::of_node(node) {
            keep_spawned(&listed);
        } else if node.lookup_validity() && ffi::get_parent(node).is_none() {
            state(|state| state.idle_nodes.insert(node));
        }
    }
}

fn keep_spawned(actor: &Actor) {
    let policy = &actor.config().policy;
    if !policy.spawned || policy.outlives_its_world() {
        return;
    }
    state(|state| state.core.note_listed(actor.key()));
    if actor.first_baseline().is_none() {
        let first = actor.snapshot_now();
        actor.data().first_baseline = first;
    }
}

/// Takes a node out of the tree if a baseline listed it while it was outside. False if none did.
pub fn return_to_pool(node: &Gd<Node>) -> bool {
    let is_listed = state(|state| state.idle_nodes.contains(&node.instance_id()));
    if let Some(mut parent) = node.get_parent().filter(|_| is_listed) {
        parent.remove_child(node);
    }
    is_listed
}

pub fn forget_freed() {
    state(|state| state.idle_nodes.retain(|node| node.lookup_validity()));
}

/// Says so if a hidden node that is about to be freed waits in a pool which will not be restored.
pub fn check_unlisted(node: &Gd<Node>, is_restored: &dyn Fn(InstanceId) -> bool) {
    if node.get("visible") != false.to_variant() {
        return;
    }
    let is_it = |item: &Variant| item.object_id_unchecked() == Some(node.instance_id());
    for pool in engine::lineage(node)
        .skip(1)
        .filter(|pool| !is_restored(pool.instance_id()))
    {
        let layout = Layout::of(&pool.clone().upcast());
        if let Some(list) = layout
            .object_variables()
            .find(|name| values::items(&pool.get(*name)).iter().any(is_it))
        {
            let pool = engine::describe(&pool);
            engine::note_once(
                format!("pool {pool}"),
                format!(
                    "{pool} keeps spawned actors in `{list}`, and a reset frees them. Give it a StateComponent \
                     with the preset Trap, so that the list is reset with them."
                ),
            );
        }
    }
}
