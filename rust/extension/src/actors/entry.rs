//! Registering an actor as its component enters the tree.

use std::rc::Rc;

use engine::{Link, ffi, shared};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::{ScopedId, WorldId};

use super::actor::{Actor, Credentials, Home, Life};
use super::classes::inherited_regions;
use super::identity::Keys;
use super::registry::{self, registry};
use super::setup::{CaptureTiming, Origin, Settings, Setup};
use super::{arrival, baseline, consumption, departure, rebuild, spawned, worlds};
use crate::project::markers::{self, MarkerKind};
use crate::snapshot::{Reach, Shared, Snapshot};

/// Who a node that WSRF itself adds will be.
pub struct Expected {
    pub who: Credentials,
    pub spawned: bool,
}

shared!(fn expected() -> FxHashMap<InstanceId, Expected>);

pub fn expect(node: InstanceId, identity: Expected) {
    expected(|expected| expected.insert(node, identity));
}

/// What a `StateComponent` says of itself as it enters the tree.
pub struct Component {
    pub id: InstanceId,
    pub settings: Settings,
    pub stable_id: String,
    pub is_adopted: bool,
}

pub fn entered(component: Component) {
    match registry::of_component(component.id) {
        Some(actor) if Some(actor.node) == ffi::get_parent(component.id) => reentered(&actor),
        known => {
            known.inspect(departure::retire);
            register(component);
        }
    }
}

fn reentered(actor: &Rc<Actor>) {
    actor
        .state()
        .peek(|rare| (rare.parting, rare.alone, rare.remains) = (None, false, None));
    registry(|registry| registry.outside.remove(&actor.node));
    // A player is at home wherever the game takes it.
    if let Some(parent) = actor
        .node()
        .and_then(|node| node.get_parent())
        .filter(|_| actor.player.is_some())
    {
        actor.state().home.parent = Link::to(parent.instance_id());
    }
    if actor.life.get() == Life::Retired {
        actor.life.set(Life::Contending);
        take_id(actor);
        arrival::enqueue(actor);
    }
}

fn register(
    Component {
        id,
        settings,
        stable_id,
        is_adopted,
    }: Component,
) {
    let mut lineage = ffi::lineage(id).filter_map(engine::node);
    let (Some(component), Some(node), Some(parent)) =
        (lineage.next(), lineage.next(), lineage.next())
    else {
        return;
    };
    if markers::first(MarkerKind::Actor, node.instance_id()) != Some(id) {
        engine::error(format!(
            "{} has more than one StateComponent, and only the first counts. Remove the others.",
            engine::describe(&node)
        ));
        return;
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
    let identity = expected(|expected| expected.remove(&node.instance_id())).unwrap_or_else(|| {
        let key = keys
            .of_component(&component, &scope, &stable_id)
            .filter(|_| settings.origin != Origin::Runtime);
        identify(
            &settings,
            world
                .as_ref()
                .map(|world| world.id.clone())
                .unwrap_or_default(),
            key,
            !stable_id.is_empty(),
        )
    });
    if let Some(world) = &world {
        registry(|registry| registry.ledger.note_world(&world.id, world.scene.as_ref()));
    }
    let home = Home {
        parent: Link::to(parent.instance_id()),
        name: node.get_name(),
        index: -1,
        next_sibling: None,
        source: rebuild::source_of(&node),
        scope,
        above: None,
        component_name: component.get_name(),
        is_adopted,
    };
    let setup = Setup::shared(settings, inherited_regions(&node), identity.spawned);
    let actor = Actor::new(identity.who, node.instance_id(), id, setup, home);
    registry(|registry| registry.by_component.insert(actor.component, actor.clone()));
    take_id(&actor);
    consumption::listen(&actor);
    note_origin(&actor, &node, node == root);
    arrival::enqueue(&actor);
    if actor.setup().settings.capture_timing == CaptureTiming::Immediate {
        capture_when_ready(&actor, node);
    }
}

fn identify(
    settings: &Settings,
    world: WorldId,
    key: Option<String>,
    has_stable_id: bool,
) -> Expected {
    if settings.is_player {
        let is_free =
            |index: &u32| registry::find(&player_id(*index)).is_none_or(|holder| has_left(&holder));
        return as_player((0..).find(is_free).unwrap_or_default());
    }
    let (spawned, is_stable) = (key.is_none(), key.is_some() && has_stable_id);
    let key = key.unwrap_or_else(|| format!("~{}", uuid::Uuid::new_v4().simple()));
    Expected {
        who: Credentials {
            id: ScopedId::new(world, key),
            is_stable,
            player: None,
        },
        spawned,
    }
}

/// A player is the same actor in every level.
pub fn player_id(index: u32) -> ScopedId {
    ScopedId::new("", format!("player/{index}"))
}

pub fn as_player(index: u32) -> Expected {
    Expected {
        who: Credentials {
            id: player_id(index),
            is_stable: true,
            player: Some(index),
        },
        spawned: false,
    }
}

pub fn has_left(holder: &Actor) -> bool {
    !holder.is_registered()
        || holder
            .node()
            .is_none_or(|node| !node.is_inside_tree() || engine::is_leaving(&node))
}

/// Registers a contender, unless a living actor holds its ID.
pub fn take_id(actor: &Rc<Actor>) {
    if let Some(holder) = registry::find(&actor.id).filter(|holder| holder.is_registered()) {
        if !has_left(&holder) {
            return;
        }
        departure::retire(&holder);
    }
    actor.life.set(Life::Arriving);
    if let Some(dead) = registry(|registry| registry.insert(actor)) {
        actor.state().rare().predecessor = Some(dead);
    }
}

/// Notes what code gave the actor before its `_ready`, since no scene file can say.
fn note_origin(actor: &Actor, node: &Gd<Node>, is_world_root: bool) {
    let setup = actor.setup();
    if node.is_node_ready() || is_world_root || !setup.needs_baseline() {
        return;
    }
    if setup.policy.spawned && setup.policy.outlives_its_world() {
        let changes = spawned::set_before_ready(actor, node);
        actor.state().rare().spawned_with = changes;
    }
    if actor.state().home.source.is_none() {
        let blueprint = Snapshot::capture(node, Reach::Blueprint, &Shared::default());
        actor.state().blueprint = Some(Rc::new(blueprint));
    }
}

fn capture_when_ready(actor: &Actor, mut node: Gd<Node>) {
    if node.is_node_ready() {
        return baseline::recapture(actor);
    }
    let component = actor.component;
    let capture = Callable::from_fn("wsrf_capture", move |_| {
        registry::of_component(component).inspect(|actor| baseline::recapture(actor));
    });
    node.connect_flags("ready", &capture, ConnectFlags::ONE_SHOT);
}
