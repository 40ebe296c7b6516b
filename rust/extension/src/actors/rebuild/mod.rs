//! Makes dead actors anew. All are built and linked before any enters the tree.

mod builder;
mod inheritance;
mod pending;
mod scenes;
mod stale;

use std::cell::Cell;
use std::rc::Rc;

use engine::quirks::is_auto_name;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::actors::Actors;

pub use inheritance::{
    Rebuilding, cancel_reattach, dead_holder_before, end, inherit_baselines, is_under_way,
    note_predecessor, predecessor_of, reattach_later, remove_duplicate_spawns,
};
pub use scenes::{LoadedScene, source_of, stored_value, value_in_file};
pub use stale::{Holders, note_entered, repoint, repoint_variables};

use super::actor::Actor;
use super::classes::StateComponent;
use super::placement::Gaps;
use super::state::state;
use super::{entry, identity, registry, reporting, tiles};
use inheritance::Nested;
use pending::{Finder, Pending};

/// New nodes that wait for their turn.
#[derive(Default)]
pub struct Built {
    /// The key is the ID of the node that each replaces.
    nodes: FxHashMap<InstanceId, (Gd<Node>, Pending)>,
    /// The dead scene tiles, which only their layers can make.
    tiles: Vec<Rc<Actor>>,
    gaps: Gaps,
}

/// Builds those of `actors` whose parent is there. The others return with an actor above them.
pub fn prepare<'a>(actors: impl Iterator<Item = &'a Rc<Actor>>) -> Built {
    let mut built = Built::default();
    let has_parent = |actor: &Actor| {
        actor
            .placement()
            .parent
            .node()
            .is_some_and(|parent| !engine::is_leaving(&parent))
    };
    let actors: Vec<_> = actors
        .filter(|actor| actor.is_dead() && has_parent(actor))
        .collect();
    if actors.is_empty() {
        return built;
    }
    let mut nested = Nested::default();
    built.gaps = Gaps::around(actors.iter().map(|actor| &***actor));
    for dead in registry::select(Actors::dead) {
        if let Some(above) = state(|state| state.core.get(dead.key())?.parent.clone()) {
            nested.entry(above).or_default().push(dead);
        }
    }
    let mut finder = Finder::default();
    let mut renewed = FxHashMap::default();
    for actor in actors {
        if tiles::is_tile(actor.node) {
            built.tiles.push(actor.clone());
            continue;
        }
        let Some((node, pending)) = build(actor) else {
            reporting::fail(actor, "its scene can no longer be loaded".to_owned());
            continue;
        };
        finder.expect(&node, &actor.placement());
        inheritance::link(actor, &node, &nested, &mut renewed);
        built.nodes.insert(actor.node, (node, pending));
    }
    for (_, pending) in built.nodes.values_mut() {
        pending.link(&finder);
    }
    inheritance::begin(renewed);
    built
}

fn build(actor: &Actor) -> Option<(Gd<Node>, Pending)> {
    let placement = actor.placement();
    let from_file = placement
        .source
        .as_ref()
        .and_then(|(owner, path)| builder::build(&owner.node()?, path));
    let (mut node, pending) = from_file.or_else(|| {
        let blueprint = actor.data().blueprint.clone();
        Some((
            blueprint.or(actor.first_baseline())?.build()?,
            Pending::default(),
        ))
    })?;
    if !is_auto_name(&placement.name) {
        node.set_name(&placement.name);
    }
    Some((node, pending))
}

impl Built {
    /// Brings back the dead scene tiles. Call it once their layers have been written to.
    pub fn add_tiles(mut self) {
        for actor in std::mem::take(&mut self.tiles) {
            if let Some(mut node) = tiles::remake(&actor) {
                let placement = actor.placement();
                placement.apply(&mut node, self.gaps.fill(&placement));
            }
        }
    }

    /// Call this when a record may have moved an actor away from the siblings that are yet to be added.
    pub fn note_move(&mut self, actor: &Actor) {
        if !actor.is_under_its_parent() {
            self.gaps.open(&actor.placement());
        }
    }

    /// Puts an actor's successor into the tree.
    pub fn add(&mut self, actor: &Actor) {
        let Some((mut node, pending)) = self.nodes.remove(&actor.node) else {
            return;
        };
        let placement = actor.placement();
        let (Some(mut parent), Some(identity), true) =
            (placement.parent.node(), actor.identity(), actor.is_dead())
        else {
            return node.free();
        };
        let id = node.instance_id();
        entry::expect(id, identity, actor.config().policy.spawned);
        identity::pin(id, placement.scope.clone());
        let gaps_before = self.gaps.fill(&placement);
        // Owners and the sibling index need a parent, and must be set before `_ready`.
        let once = Rc::new(Cell::new(Some((pending, placement.clone()))));
        let place = move || {
            if let (Some((pending, placement)), Some(mut node)) = (once.take(), engine::node(id)) {
                placement.apply(&mut node, gaps_before);
                pending.finish();
            }
        };
        let on_entering = place.clone();
        let on_entering = Callable::from_fn("wsrf_place", move |_| on_entering());
        node.connect_flags("tree_entered", &on_entering, ConnectFlags::ONE_SHOT);
        parent.add_child(&node);
        // A parent that is outside the tree gives no `tree_entered`.
        place();
        // The game's code may have added the old component from outside the scene.
        let settings = Some(actor.config().settings.clone());
        StateComponent::add_to(
            &node,
            settings,
            &placement.component_name,
            placement.has_internal_component,
        );
    }
}
