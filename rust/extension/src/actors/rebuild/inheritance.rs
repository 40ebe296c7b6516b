//! Hands all that a dead actor had to the successor that takes its place.

use std::mem::take;
use std::rc::Rc;

use engine::Link;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::ScopedId;
use wsrf_core::world::actors::{Actors, Ending, Key};

use super::stale::{self, Patched, Renewed};
use crate::actors::actor::Actor;
use crate::actors::state::state;
use crate::actors::{StateComponent, departure, registry, riders};
use crate::project::markers::{self, MarkerKind};
use crate::snapshot::{CapturedConnection, Snapshot};

/// The dead actors under each actor.
pub type Nested = FxHashMap<ScopedId, Vec<Rc<Actor>>>;

/// One re-creation, from the first new node until all are settled.
#[derive(Default)]
pub struct Rebuilding {
    is_under_way: bool,
    renewed: Renewed,
    patched: Vec<Patched>,
    /// For each arriving actor, the dead one whose ID it took.
    predecessors: FxHashMap<Key, Rc<Actor>>,
    /// The riders that were moved off a replaced actor, each with the parent that it had there.
    riders: Vec<(InstanceId, Link)>,
}

fn rebuilding<R>(borrow: impl FnOnce(&mut Rebuilding) -> R) -> R {
    state(|state| borrow(&mut state.rebuilding))
}

pub fn is_under_way() -> bool {
    rebuilding(|rebuilding| rebuilding.is_under_way)
}

pub fn note_predecessor(actor: &Actor, dead: Rc<Actor>) {
    let _earlier = rebuilding(|rebuilding| rebuilding.predecessors.insert(actor.key(), dead));
}

/// The dead actor whose ID an arriving one has taken.
pub fn dead_holder_before(actor: &Actor) -> Option<Rc<Actor>> {
    rebuilding(|rebuilding| rebuilding.predecessors.get(&actor.key()).cloned())
}

/// The dead actor that WSRF has re-created as this one. A level that is loaded anew also takes over
/// the IDs of the dead, but inherits nothing from them.
pub fn predecessor_of(actor: &Actor) -> Option<Rc<Actor>> {
    let dead = dead_holder_before(actor)?;
    let has_same_parent = dead.data().placement.parent == actor.data().placement.parent;
    (is_under_way() && has_same_parent).then_some(dead)
}

/// Puts a rider under the successor of `parent` when the re-creation ends.
pub fn reattach_later(rider: InstanceId, parent: Link) {
    rebuilding(|rebuilding| rebuilding.riders.push((rider, parent)));
}

/// Takes back [`reattach_later`] for a rider that returns to its own parent.
pub fn cancel_reattach(rider: InstanceId) {
    rebuilding(|rebuilding| rebuilding.riders.retain(|(id, _)| *id != rider));
}

/// Points the links to a dead actor's nodes, and to those of the dead under it, at `node`'s.
pub fn link(dead: &Actor, node: &Gd<Node>, nested: &Nested, renewed: &mut Renewed) {
    let nodes = dead
        .first_baseline()
        .map(|first| first.counterparts_under(node));
    let component = engine::child_named(node, &dead.placement().component_name);
    let component = component.map(|new| (dead.component, new.instance_id()));
    for (old, new) in nodes.into_iter().flatten().chain(component) {
        Link::forward(old, new);
        renewed.insert(old, new);
    }
    if let Some(component) = markers::first(MarkerKind::Actor, node.instance_id())
        && let Ok(mut component) = Gd::<StateComponent>::try_from_instance_id(component)
    {
        component
            .bind_mut()
            .take_settings(dead.config().settings.clone());
    }
    for inner in nested.get(&dead.id).into_iter().flatten() {
        let placement = inner.placement();
        let parent = placement
            .parent
            .node()
            .filter(|parent| parent == node || node.is_ancestor_of(parent));
        if let Some(inner_node) =
            parent.and_then(|parent| engine::child_named(&parent, &placement.name))
        {
            link(inner, &inner_node, nested, renewed);
        }
    }
}

pub fn begin(renewed: Renewed) {
    let patched = stale::repoint(&renewed);
    rebuilding(|rebuilding| {
        rebuilding.is_under_way = true;
        rebuilding.renewed.extend(renewed);
        rebuilding.patched.extend(patched);
    });
}

/// A re-created spawner's `_ready` adds its enemies again, beside those that it added when the level
/// loaded. The first ones stay, and the new ones are freed.
pub fn remove_duplicate_spawns(arrivals: &mut Vec<Rc<Actor>>) {
    let is_new_spawn = |actor: &Rc<Actor>| {
        actor.config().policy.spawned
            && !rebuilding(|rebuilding| rebuilding.predecessors.contains_key(&actor.key()))
    };
    if !is_under_way() || !arrivals.iter().any(is_new_spawn) {
        return;
    }
    let kind = |actor: &Actor, scene: GString| (actor.data().placement.parent.id(), scene);
    let mut originals: FxHashMap<_, usize> = FxHashMap::default();
    for actor in registry::select(Actors::holders) {
        let is_listed = state(|state| {
            state
                .core
                .get(actor.key())
                .is_some_and(|actor| actor.is_listed)
        });
        let blueprint = actor
            .data()
            .blueprint
            .clone()
            .filter(|_| !actor.config().policy.spawned);
        if let Some(blueprint) = blueprint.or_else(|| actor.first_baseline().filter(|_| is_listed))
        {
            *originals
                .entry(kind(&actor, blueprint.scene()))
                .or_default() += 1;
        }
    }
    arrivals.retain(|actor| {
        let Some(node) = actor.node().filter(|_| is_new_spawn(actor)) else {
            return true;
        };
        let Some(left @ 1..) = originals.get_mut(&kind(actor, node.get_scene_file_path())) else {
            return true;
        };
        *left -= 1;
        departure::end(actor, Ending::Removed);
        engine::remove_quietly(&node);
        false
    });
}

/// Gives each re-created actor its predecessor's baseline and connections. The result says for the
/// node of each whether it has come out exactly as that baseline.
///
/// `arrivals` have baselines of their own, and parents come first.
pub fn inherit_baselines(arrivals: &[Rc<Actor>]) -> FxHashMap<InstanceId, bool> {
    let mut late = Renewed::default();
    let mut connections = Vec::new();
    let mut successors = FxHashMap::default();
    let mut shown = FxHashMap::default();
    for actor in arrivals {
        let Some(dead) = predecessor_of(actor) else {
            continue;
        };
        let (Some(old), Some(fresh)) = (dead.first_baseline(), actor.first_baseline()) else {
            continue;
        };
        let (first, pairs) = old.aligned_with(&fresh);
        for (old, new) in pairs.into_iter().chain([(dead.component, actor.component)]) {
            if !rebuilding(|rebuilding| rebuilding.renewed.contains_key(&old)) {
                Link::forward(old, new);
                late.insert(old, new);
            }
        }
        shown.extend(old.shown_data(&first));
        successors.insert(actor.node, first.is_same_as(&fresh));
        inherit(actor, &dead, first);
        connections.extend(take(&mut dead.data().outer_connections));
    }
    late.retain(|old, _| !old.is_ref_counted());
    let patched = stale::repoint_with_data(&late, shown);
    rebuilding(|rebuilding| rebuilding.patched.extend(patched));
    CapturedConnection::inherit(connections);
    successors
}

fn inherit(actor: &Actor, dead: &Actor, first: Snapshot) {
    let (mut new, old) = (actor.data(), dead.data());
    new.first_baseline = Some(Rc::new(first));

    new.placement.sibling_index = old.placement.sibling_index;
    new.placement.next_sibling = old.placement.next_sibling.clone();
    new.blueprint = new.blueprint.take().or(old.blueprint.clone());
}

/// Call this when every actor has settled.
pub fn end() {
    let ended = rebuilding(take);
    ended.patched.iter().for_each(Patched::drop_repeats);
    for (rider, parent) in ended.riders {
        if let (Some(rider), Some(parent)) = (engine::node(rider), parent.node())
            && rider.get_parent().is_some()
        {
            riders::reparent(&rider, &parent);
        }
    }
    super::scenes::release_unused();
}
