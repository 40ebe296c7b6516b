//! Making dead actors anew. All are built and linked before any enters the tree.

mod builder;
mod pending;
mod scenes;
mod stale;
mod succession;

use std::cell::Cell;
use std::rc::Rc;

use engine::quirks::is_auto_name;
use godot::classes::node::InternalMode;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::ScopedId;

use super::actor::{Actor, Credentials, Home, Life};
use super::classes::StateComponent;
use super::entry::{self, Expected};
use super::registry::registry;
use super::{identity, reporting};
use crate::project::markers;
use pending::{Finder, Pending};

pub use scenes::source_of;
pub use stale::{note_entered, repoint, repoint_variables};
pub use succession::{end, give_up_seat, is_under_way, remove_echoes, seat_again, succeed};

/// New nodes that wait for their turn, by the ID of the node that each replaces.
#[derive(Default)]
pub struct Built {
    nodes: FxHashMap<InstanceId, (Gd<Node>, Pending)>,
    /// For each parent, the places of its dead children in order.
    empty_seats: FxHashMap<InstanceId, Vec<i32>>,
}

/// Builds those of `actors` whose parent is there. The others return with an actor above them.
pub fn prepare<'a>(actors: impl Iterator<Item = &'a Rc<Actor>>) -> Built {
    let mut built = Built::default();
    let has_parent = |actor: &Actor| {
        actor
            .state()
            .home
            .parent
            .node()
            .is_some_and(|parent| !engine::is_leaving(&parent))
    };
    let actors: Vec<_> = actors
        .filter(|actor| actor.life.get() == Life::Dead && has_parent(actor))
        .collect();
    if actors.is_empty() {
        return built;
    }
    let mut nested: FxHashMap<ScopedId, Vec<Rc<Actor>>> = FxHashMap::default();
    for dead in registry(|registry| registry.dead.values().cloned().collect::<Vec<_>>()) {
        let home = dead.state().home.clone();
        built
            .empty_seats
            .entry(home.parent.id())
            .or_default()
            .push(home.index);
        home.above
            .into_iter()
            .for_each(|above| nested.entry(above).or_default().push(dead.clone()));
    }
    built
        .empty_seats
        .values_mut()
        .for_each(|seats| seats.sort_unstable());
    let mut finder = Finder::default();
    let mut renewed = FxHashMap::default();
    for actor in actors {
        let Some((node, pending)) = build(actor) else {
            reporting::fail(actor, "its scene can no longer be loaded".to_owned());
            continue;
        };
        finder.expect(&node, &actor.state().home);
        succession::link(actor, &node, &nested, &mut renewed);
        built.nodes.insert(actor.node, (node, pending));
    }
    built
        .nodes
        .values_mut()
        .for_each(|(_, pending)| pending.link(&finder));
    succession::begin(renewed);
    built
}

fn build(actor: &Actor) -> Option<(Gd<Node>, Pending)> {
    let home = actor.state().home.clone();
    let blueprint = actor.state().blueprint.clone();
    let from_file = home
        .source
        .as_ref()
        .and_then(|(owner, path)| builder::build(&owner.node()?, path));
    let (mut node, pending) = from_file.or_else(|| {
        Some((
            blueprint.or(actor.first_baseline())?.build()?,
            Pending::default(),
        ))
    })?;
    if !is_auto_name(&home.name) {
        node.set_name(&home.name);
    }
    Some((node, pending))
}

impl Built {
    /// Puts an actor's successor into the tree.
    pub fn add(&mut self, actor: &Actor) {
        let Some((mut node, pending)) = self.nodes.remove(&actor.node) else {
            return;
        };
        let home = actor.state().home.clone();
        let Some(mut parent) = home
            .parent
            .node()
            .filter(|_| actor.life.get() == Life::Dead)
        else {
            return node.free();
        };
        let who = Credentials {
            id: actor.id.clone(),
            is_stable: actor.is_stable,
            player: actor.player,
        };
        entry::expect(
            node.instance_id(),
            Expected {
                who,
                spawned: actor.setup().policy.spawned,
            },
        );
        identity::pin(node.instance_id(), home.scope.clone());
        let seats = self.empty_seats.entry(parent.instance_id()).or_default();
        let empty_before = seats.partition_point(|seat| *seat < home.index);
        if empty_before < seats.len() {
            seats.remove(empty_before);
        }
        // Owners and the place among siblings need a parent, and must come before `_ready`.
        let id = node.instance_id();
        let once = Rc::new(Cell::new(Some((pending, home))));
        let settle_in = move || {
            if let (Some((pending, home)), Some(mut node)) = (once.take(), engine::node(id)) {
                take_seat(&mut node, &home, empty_before as i32);
                pending.finish();
            }
        };
        let on_entering = settle_in.clone();
        node.connect_flags(
            "tree_entered",
            &Callable::from_fn("wsrf_settle_in", move |_| on_entering()),
            ConnectFlags::ONE_SHOT,
        );
        parent.add_child(&node);
        settle_in();
        ensure_component(&node, Some(actor));
    }
}

/// Gives a node under its home's parent the name and the place that it had there.
pub fn take_seat(node: &mut Gd<Node>, home: &Home, empty_before: i32) {
    let Some(mut parent) = node.get_parent() else {
        return;
    };
    if node.get_name() != home.name
        && !is_auto_name(&home.name)
        && engine::child_named(&parent, &home.name).is_none()
    {
        node.set_name(&home.name);
    }
    let next = home.next_sibling.as_ref().and_then(|next| next.node());
    let index = match next.filter(|next| next.get_parent().as_ref() == Some(&parent)) {
        Some(next) => next.get_index(),
        None => home.index - empty_before,
    };
    if (0..node.get_index()).contains(&index) {
        parent.move_child(&*node, index);
    }
}

/// Adds the component that the game's code had added from outside.
pub fn ensure_component(node: &Gd<Node>, like: Option<&Actor>) {
    if !node.is_instance_valid() || markers::is_actor(node) {
        return;
    }
    let mut component = StateComponent::new_alloc();
    let (name, is_internal) = like.map_or(("StateComponent".into(), false), |actor| {
        let home = &actor.state().home;
        (home.component_name.clone(), home.is_adopted)
    });
    if let Some(actor) = like {
        component
            .bind_mut()
            .take_settings(actor.setup().settings.clone());
    }
    component.bind_mut().is_internal = is_internal;
    if !is_auto_name(&name) {
        component.set_name(&name);
    }
    let mode = if is_internal {
        InternalMode::BACK
    } else {
        InternalMode::DISABLED
    };
    node.clone().add_child_ex(&component).internal(mode).done();
}
