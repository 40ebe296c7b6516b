//! Registers an actor as its component enters the tree.

use std::rc::Rc;

use engine::{Link, ffi};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wsrf_core::world::actors::{Effect, Event, Identity};
use wsrf_core::world::{ScopedId, WorldId};

use super::actor::Actor;
use super::classes::inherited_regions;
use super::config::{ActorConfig, CaptureTiming, Origin, Settings};
use super::identity::Keys;
use super::placement::Placement;
use super::state::state;
use super::{arrival, baseline, consumption, departure, rebuild, registry, spawned, worlds};
use crate::project::markers::{self, MarkerKind};
use crate::snapshot::{Reach, Shared, Snapshot};

/// Who a node will be when it enters the tree.
pub struct Expected {
    pub identity: Identity,
    pub spawned: bool,
}

/// Call this before WSRF adds a node whose identity it knows already.
pub fn expect(node: InstanceId, identity: Identity, spawned: bool) {
    state(|state| state.expected.insert(node, Expected { identity, spawned }));
}

/// What a `StateComponent` says of itself as it enters the tree.
pub struct Component {
    pub id: InstanceId,
    pub settings: Settings,
    pub stable_id: String,
    pub is_internal: bool,
}

pub fn entered(component: Component) {
    if let Some(actor) = registry::of_component(component.id) {
        if Some(actor.node) == ffi::get_parent(component.id) {
            return reentered(&actor, component.settings);
        }
        // The game has moved the component to another node.
        departure::end_now(&actor);
    }
    register(component);
}

fn reentered(actor: &Rc<Actor>, settings: Settings) {
    let config = actor.config();
    // Another thread may have changed the settings while the actor was outside the tree.
    if config.settings != settings {
        actor.reconfigure(settings, config.inherited_regions.clone());
    }
    let _stale = std::mem::take(&mut actor.data().outer_connections);
    // A player belongs wherever the game takes it.
    if let Some(parent) = ffi::get_parent(actor.node).filter(|_| actor.player.is_some()) {
        actor.data().placement.parent = Link::to(parent);
    }
    if take_id(actor) {
        arrival::enqueue(actor);
    }
}

fn register(component: Component) {
    let Component {
        id,
        settings,
        stable_id,
        is_internal,
    } = component;
    let mut lineage = ffi::lineage(id).filter_map(engine::node);
    let (Some(component), Some(node), Some(parent)) =
        (lineage.next(), lineage.next(), lineage.next())
    else {
        return;
    };
    if markers::first(MarkerKind::Actor, node.instance_id()) != Some(id) {
        return engine::error(format!(
            "{} has more than one StateComponent, and only the first counts. Remove the others.",
            engine::describe(&node)
        ));
    }
    let world = worlds::world_of(&node);
    let Some(root) = world
        .as_ref()
        .map_or_else(engine::root, |world| engine::node(world.root))
    else {
        return;
    };
    let keys = Keys { root: &root };
    let scope = keys.of_actor(&node, settings.origin);
    let expected = state(|state| {
        if let Some(world) = &world {
            state
                .core
                .ledger
                .note_world(&world.id, world.scene.as_ref());
        }
        state.expected.remove(&node.instance_id())
    });
    let Expected { identity, spawned } = expected.unwrap_or_else(|| {
        let key = keys
            .of_component(&component, &scope, &stable_id)
            .filter(|_| settings.origin != Origin::Runtime);
        let world = world.map(|world| world.id).unwrap_or_default();
        identify(&settings, world, key, !stable_id.is_empty())
    });
    let placement = Placement {
        parent: Link::to(parent.instance_id()),
        name: node.get_name(),
        sibling_index: None,
        next_sibling: None,
        source: rebuild::source_of(&node),
        scope,
        component_name: component.get_name(),
        has_internal_component: is_internal,
    };
    let config = ActorConfig::shared(settings, inherited_regions(&node), spawned);
    let actor = Actor::add(identity, node.instance_id(), id, config, placement);
    take_id(&actor);
    consumption::listen(&actor);
    note_origin(&actor, &node, node == root);
    arrival::enqueue(&actor);
    if actor.config().settings.capture_timing == CaptureTiming::Immediate {
        capture_when_ready(&actor, node);
    }
}

/// An actor with no `key` is spawned, and gets a random one.
fn identify(
    settings: &Settings,
    world: WorldId,
    key: Option<String>,
    has_stable_id: bool,
) -> Expected {
    if settings.is_player {
        let is_free = |index: &u32| {
            registry::find(&Identity::of_player(*index).id).is_none_or(|holder| holder.has_left())
        };
        let identity = Identity::of_player((0..).find(is_free).unwrap_or_default());
        return Expected {
            identity,
            spawned: false,
        };
    }
    let (spawned, is_stable) = (key.is_none(), key.is_some() && has_stable_id);
    let key = key.unwrap_or_else(|| format!("~{}", uuid::Uuid::new_v4().simple()));
    let identity = Identity {
        id: ScopedId::new(world, key),
        is_stable,
        player: None,
    };
    Expected { identity, spawned }
}

/// Asks for the actor's ID. False if the actor had it all along, and so needs no settling.
pub fn take_id(actor: &Actor) -> bool {
    let mut effect = actor.handle(Event::Entered);
    if let Effect::Wait { holder } = effect
        && let Some(holder) = registry::get(holder).filter(|holder| holder.has_left())
    {
        departure::end_now(&holder);
        effect = actor.handle(Event::Entered);
    }
    if let Effect::Arrive {
        predecessor: Some(dead),
    } = effect
        && let Some(dead) = registry::get(dead)
    {
        registry::release(&dead);
        rebuild::note_predecessor(actor, dead);
    }
    effect != Effect::None
}

/// Notes what code gave the actor before its `_ready`, since no scene file can say.
fn note_origin(actor: &Actor, node: &Gd<Node>, is_world_root: bool) {
    let config = actor.config();
    if node.is_node_ready() || is_world_root || !config.needs_baseline() {
        return;
    }
    if config.policy.spawned && config.policy.outlives_its_world() {
        let changes = spawned::set_before_ready(actor, node);
        actor.extras_mut().spawned_with = changes;
    }
    if actor.data().placement.source.is_none() {
        let blueprint = Snapshot::capture(node, Reach::Blueprint, &Shared::default());
        actor.data().blueprint = Some(Rc::new(blueprint));
    }
}

fn capture_when_ready(actor: &Actor, mut node: Gd<Node>) {
    if node.is_node_ready() {
        return baseline::recapture(actor);
    }
    let key = actor.key();
    let capture = Callable::from_fn("wsrf_capture", move |_| {
        if let Some(actor) = registry::get(key) {
            baseline::recapture(&actor);
        }
    });
    node.connect_flags("ready", &capture, ConnectFlags::ONE_SHOT);
}
