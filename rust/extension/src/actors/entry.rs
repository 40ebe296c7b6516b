//! Registers an actor as its component enters the tree.

use std::rc::Rc;

use engine::quirks::is_auto_name;
use engine::{Link, ffi};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wsrf_core::world::actors::{Effect, Event, Identity};
use wsrf_core::world::{ScopedId, WorldId};

use super::actor::Actor;
use super::classes::{StateComponent, inherited_regions};
use super::config::{ActorConfig, CaptureTiming, Origin, Settings};
use super::identity::{self, Keys};
use super::placement::Placement;
use super::state::state;
use super::{
    arrival, baseline, conditions, consumption, departure, former_ids, rebuild, registry, spawned,
    tiles, worlds,
};
use crate::project::markers::{self, MarkerKind};
use crate::snapshot::{Reach, Shared, Snapshot};

/// Who a node will be when it enters the tree.
pub struct Expected {
    pub identity: Identity,
    pub spawned: bool,
    /// The regions that it inherits, if it is not added where it belongs.
    pub regions: Option<PackedStringArray>,
    /// For a moved actor, the scene file that has it, and its path there.
    pub source: Option<(GString, String)>,
}

impl Expected {
    fn new(identity: Identity, spawned: bool) -> Self {
        Self {
            identity,
            spawned,
            regions: None,
            source: None,
        }
    }
}

/// Call this before WSRF adds a node whose identity it knows already.
pub fn expect(node: InstanceId, identity: Identity, spawned: bool) {
    state(|state| {
        state
            .expected
            .insert(node, Expected::new(identity, spawned))
    });
}

pub fn expect_spawned(node: InstanceId, id: ScopedId) {
    let identity = Identity {
        id,
        is_stable: false,
        player: None,
    };
    expect(node, identity, true);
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
    if let Some(parent) = actor.player.and_then(|_| actor.node()?.get_parent()) {
        super::player::parent::note_parent(actor, &parent);
    }
    if take_id(actor) {
        arrival::enqueue(actor);
    }
}

pub fn register(component: Component) {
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
    let Expected {
        identity,
        spawned,
        regions,
        source,
    } = expected.unwrap_or_else(|| {
        let key = keys
            .of_component(&component, &scope, &stable_id)
            .filter(|_| {
                settings.origin != Origin::Runtime
                    && !tiles::counts_as_spawned(node.instance_id(), &settings)
            });
        let world = world.map(|world| world.id).unwrap_or_default();
        let is_nested = key.is_none() && settings.origin != Origin::Runtime && !settings.is_player;
        is_nested
            .then(|| inside_loot(&node))
            .flatten()
            .unwrap_or_else(|| identify(&settings, world, key, !stable_id.is_empty()))
    });
    former_ids::entered(&identity.id);
    let placement = Placement {
        parent: Link::to(parent.instance_id()),
        name: ffi::get_name(node.instance_id_unchecked()),
        sibling_index: None,
        next_sibling: None,
        // The path is mostly the scope's own text, which then needs no second copy.
        source: rebuild::source_of(&node)
            .map(|(root, path)| (root, scope.clone().filter(|it| *it == path).unwrap_or(path))),
        scope,
        component_name: component.get_name(),
        has_internal_component: is_internal,
    };
    let config = ActorConfig::shared(
        settings,
        regions.unwrap_or_else(|| inherited_regions(&node)),
        spawned,
    );
    let actor = Actor::add(identity, node.instance_id(), id, config, placement);
    if source.is_some() {
        // Its own parent is not loaded, so a node that is freed at once stands for that.
        let absent = Node::new_alloc();
        actor.data().placement.parent = Link::to(absent.instance_id());
        absent.free();
        let mut extras = actor.extras_mut();
        (extras.source, extras.is_made_elsewhere) = (source, true);
    }
    take_id(&actor);
    conditions::listen(&actor);
    consumption::note_scene_tag(&actor);
    note_origin(&actor, &node, node == root);
    super::ownership::watch_set_up(&actor, &node);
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
        return Expected::new(identity, false);
    }
    let (spawned, is_stable) = (key.is_none(), key.is_some() && has_stable_id);
    let id = key.map_or_else(
        || random_id(world.clone()),
        |key| ScopedId::new(world.clone(), key),
    );
    Expected::new(
        Identity {
            id,
            is_stable,
            player: None,
        },
        spawned,
    )
}

pub fn random_id(world: WorldId) -> ScopedId {
    ScopedId::spawned(world, uuid::Uuid::new_v4().as_u128())
}

/// An actor that comes with the scene of remembered loot counts as placed in that loot, so that
/// bringing the loot back brings it once.
fn inside_loot(node: &Gd<Node>) -> Option<Expected> {
    let node = node.instance_id();
    let (host, component) = ffi::lineage(node)
        .skip(1)
        .find_map(|above| Some((above, markers::first(MarkerKind::Actor, above)?)))?;
    let is_with_host = |step: InstanceId| {
        !is_auto_name(&ffi::get_name(step))
            && (ffi::get_owner(step).is_some() || identity::is_fresh(host))
    };
    if !ffi::lineage(node)
        .take_while(|step| *step != host)
        .all(is_with_host)
    {
        return None;
    }
    // The host's component may be a later child, which has yet to enter the tree.
    if registry::of_component(component).is_none() {
        let component = Gd::<StateComponent>::try_from_instance_id(component)
            .ok()?
            .bind()
            .describe();
        register(component);
    }
    let host = registry::of_component(component)?;
    let policy = &host.config().policy;
    let is_loot =
        (policy.spawned && policy.outlives_its_world()) || host.id.spawned_host().is_some();
    let identity = Identity {
        id: host.id.nested(&engine::path_down(host.node, node)),
        is_stable: false,
        player: None,
    };
    is_loot.then(|| Expected::new(identity, false))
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
        let changes = spawned::set_before_ready(node, &actor.id.world);
        actor.extras_mut().spawned_with = changes;
    }
    if actor.data().placement.source.is_none() && !tiles::is_tile(actor.node) {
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
