//! Handing all that a dead actor had to the one that takes its place.

use std::rc::Rc;

use engine::{Link, shared};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::ScopedId;

use super::stale::{self, Patched, Renewed};
use crate::actors::actor::Actor;
use crate::actors::registry::registry;
use crate::actors::{StateComponent, departure, removal};
use crate::project::markers;
use crate::snapshot::Snapshot;

/// A re-creation, from the first new node until all are settled.
#[derive(Default)]
struct Rebuilding {
    is_under_way: bool,
    renewed: Renewed,
    patched: Vec<Patched>,
    /// Nodes that stepped off a replaced actor, each with the node that it stood under.
    guests: Vec<(InstanceId, Link)>,
}

shared!(fn rebuilding() -> Rebuilding);

pub fn is_under_way() -> bool {
    rebuilding(|rebuilding| rebuilding.is_under_way)
}

pub fn seat_again(guest: InstanceId, seat: Option<Link>) {
    rebuilding(|rebuilding| rebuilding.guests.extend(seat.map(|seat| (guest, seat))));
}

/// For a guest that is sent home instead. Says whether it had stepped off.
pub fn give_up_seat(guest: InstanceId) -> bool {
    rebuilding(|rebuilding| {
        rebuilding
            .guests
            .extract_if(.., |(id, _)| *id == guest)
            .count()
            > 0
    })
}

/// Points the links to a dead actor's nodes, and to those of the dead under it, at `node`'s.
pub fn link(
    dead: &Actor,
    node: &Gd<Node>,
    nested: &FxHashMap<ScopedId, Vec<Rc<Actor>>>,
    renewed: &mut Renewed,
) {
    let pairs = dead
        .first_baseline()
        .map(|first| first.counterparts_under(node));
    let component = engine::child_named(node, &dead.state().home.component_name);
    for (old, new) in pairs
        .into_iter()
        .flatten()
        .chain(component.map(|new| (dead.component, new.instance_id())))
    {
        Link::forward(old, new);
        renewed.insert(old, new);
    }
    let component = markers::first(markers::MarkerKind::Actor, node.instance_id());
    if let Some(mut component) =
        component.and_then(|id| Gd::<StateComponent>::try_from_instance_id(id).ok())
    {
        component
            .bind_mut()
            .take_settings(dead.setup().settings.clone());
    }
    for inner in nested.get(&dead.id).into_iter().flatten() {
        let home = inner.state().home.clone();
        let parent = home
            .parent
            .node()
            .filter(|parent| parent == node || node.is_ancestor_of(parent));
        if let Some(inner_node) = parent.and_then(|parent| engine::child_named(&parent, &home.name))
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
/// loaded. The first ones stay.
pub fn remove_echoes(arrivals: &mut Vec<Rc<Actor>>) {
    let is_suspect = |actor: &Rc<Actor>| {
        actor.setup().policy.spawned && !actor.state().peek(|rare| rare.predecessor.is_some())
    };
    if !is_under_way() || !arrivals.iter().any(is_suspect) {
        return;
    }
    let kind = |actor: &Actor, scene: GString| (actor.state().home.parent.id(), scene);
    let mut originals: FxHashMap<_, usize> = FxHashMap::default();
    for actor in registry(|registry| registry.by_id.values().cloned().collect::<Vec<_>>()) {
        let blueprint = actor
            .state()
            .blueprint
            .clone()
            .filter(|_| !actor.setup().policy.spawned);
        blueprint.into_iter().for_each(|blueprint| {
            *originals
                .entry(kind(&actor, blueprint.scene()))
                .or_default() += 1
        });
    }
    arrivals.retain(|actor| {
        let Some(node) = actor.node().filter(|_| is_suspect(actor)) else {
            return true;
        };
        let Some(left) = originals
            .get_mut(&kind(actor, node.get_scene_file_path()))
            .filter(|left| **left > 0)
        else {
            return true;
        };
        *left -= 1;
        departure::forget(actor);
        engine::remove_quietly(&node);
        false
    });
}

/// Gives each re-created actor its predecessor's baseline and connections, and says whether it has
/// come out just as that baseline.
/// `arrivals` have their own baselines, and parents come first.
pub fn succeed(arrivals: &[Rc<Actor>]) -> FxHashMap<InstanceId, bool> {
    let mut late = Renewed::default();
    let mut remains = Vec::new();
    let mut successors = FxHashMap::default();
    for actor in arrivals {
        let predecessor = actor.state().peek(|rare| rare.predecessor.take());
        let same_home = |dead: &Rc<Actor>| dead.state().home.parent == actor.state().home.parent;
        let Some(dead) = predecessor.filter(|_| is_under_way()).filter(same_home) else {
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
        successors.insert(actor.node, first.is_same_as(&fresh));
        inherit(actor, &dead, first);
        remains.extend(
            dead.state()
                .peek(|rare| rare.remains.take())
                .into_iter()
                .flatten(),
        );
    }
    late.retain(|old, _| !old.is_ref_counted());
    let patched = stale::repoint(&late);
    rebuilding(|rebuilding| rebuilding.patched.extend(patched));
    remains.iter().for_each(|wire| wire.connect());
    successors
}

fn inherit(actor: &Actor, dead: &Actor, first: Snapshot) {
    let (mut state, mut old) = (actor.state(), dead.state());
    state.first = Some(Rc::new(first));
    state.authored = old.authored.clone();
    (state.home.index, state.home.next_sibling) = (old.home.index, old.home.next_sibling.clone());
    state.blueprint = state.blueprint.take().or(old.blueprint.clone());
    if let Some(due) = old.peek(|rare| rare.due.take()) {
        state.rare().due = Some(due);
    }
}

/// Call when all have settled.
pub fn end() {
    let ended = rebuilding(std::mem::take);
    ended.patched.iter().for_each(Patched::drop_repeats);
    for (guest, seat) in ended.guests {
        if let (Some(guest), Some(seat)) = (engine::node(guest), seat.node())
            && guest.get_parent().is_some()
        {
            removal::set_down(&guest, &seat);
        }
    }
    super::scenes::release_unused();
}
