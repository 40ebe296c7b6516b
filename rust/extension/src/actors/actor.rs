//! The engine's side of one actor: its node, its place, its baselines and its connections. The core
//! has its state.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use engine::{Link, ffi};
use godot::prelude::*;
use wsrf_core::world::actors::{Effect, Event, Identity, Key, State};
use wsrf_core::world::{Changes, ScopedId};

use super::classes::StateComponent;
use super::conditions::Conditions;
use super::config::{ActorConfig, RestoreMode, Settings};
use super::placement::Placement;
use super::state::state;
use super::whereabouts::Rooms;
use super::{arrival, conditions, registry, tiles, worlds};
use crate::snapshot::{CapturedConnection, Overlay, Snapshot, Unresolved};

pub struct Actor {
    pub id: ScopedId,
    pub player: Option<u32>,
    pub node: InstanceId,
    pub component: InstanceId,
    /// Whether its component has had its `PREDELETE`.
    pub is_freed: Cell<bool>,
    pub exit: Cell<Exit>,
    config: RefCell<Rc<ActorConfig>>,
    data: RefCell<Data>,
}

/// How an actor last left the tree.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Unharmed,
    Killed,
    /// The game queued it for deletion only because its level was leaving.
    FreedByUnloading,
}

pub struct Data {
    pub placement: Placement,
    /// Its configuration before any change in play.
    pub authored: Rc<ActorConfig>,
    pub first_baseline: Option<Rc<Snapshot>>,
    /// How code had made the branch before `_ready`, where no scene file says.
    pub blueprint: Option<Rc<Snapshot>>,
    /// Its connections to the rest of the game when it left the tree, which a successor inherits.
    pub outer_connections: Box<[CapturedConnection]>,
    /// Whether a record has changed it. It stays changed though its next roll may equal that change.
    pub had_changes: bool,
    /// It is boxed because most actors need none of it.
    pub extras: Option<Box<Extras>>,
}

#[derive(Default)]
pub struct Extras {
    /// The baseline that resets return to instead of the first, and how it differs from that.
    pub recaptured: Option<(Rc<Snapshot>, Changes)>,
    /// Under `CAPTURE_MANUAL`, what its record has written while the game has not captured yet.
    pub provisional: Option<Overlay>,
    /// For a spawned actor, what the game set before `add_child`.
    pub spawned_with: Changes,
    /// For a spawned actor that came as its level started, the values that tell it from others.
    pub laid_out: Option<Changes>,
    /// Whether it is a spawned enemy or prop that came as its level started.
    pub came_at_start: bool,
    /// For a placed actor that was moved, the scene file that has it, and its path there.
    pub source: Option<(GString, String)>,
    /// Whether WSRF made it where it was put down, and not in its own room.
    pub is_made_elsewhere: bool,
    pub rooms: Option<Rooms>,
    /// For a player that rides on something, the parent to which a respawn returns it.
    pub own_parent: Option<Link>,
    /// For a player, the frame and the physics step in which it arrived.
    pub arrived_at: Option<(u64, u64)>,
    pub unresolved: Vec<Unresolved>,
    pub conditions: Conditions,
}

impl Actor {
    /// Makes the actor known to the core. It holds no ID yet.
    pub fn add(
        identity: Identity,
        node: InstanceId,
        component: InstanceId,
        config: Rc<ActorConfig>,
        placement: Placement,
    ) -> Rc<Self> {
        let policy = config.policy.clone();
        let actor = Rc::new(Self {
            id: identity.id.clone(),
            player: identity.player,
            node,
            component,
            is_freed: Cell::new(false),
            exit: Cell::new(Exit::Unharmed),
            config: RefCell::new(config.clone()),
            data: RefCell::new(Data {
                placement,
                authored: config,
                first_baseline: None,
                blueprint: None,
                outer_connections: Box::default(),
                had_changes: false,
                extras: None,
            }),
        });
        let _replaced = state(|state| {
            state.core.add(actor.key(), identity, policy);
            state.actors.insert(actor.key(), actor.clone())
        });
        actor
    }

    pub fn key(&self) -> Key {
        registry::key_of(self.component)
    }

    /// Sends an event to the actor's lifecycle. No game code runs.
    pub fn handle(&self, event: Event) -> Effect {
        let effect = state(|state| state.core.handle(self.key(), event));
        registry::release(self);
        effect
    }

    /// Asks about the actor's present state, which any game code may change.
    pub fn is(&self, test: impl FnOnce(&State) -> bool) -> bool {
        state(|state| test(state.core.state(self.key())))
    }

    pub fn is_registered(&self) -> bool {
        self.is(State::is_registered)
    }

    pub fn is_alive(&self) -> bool {
        self.is(State::is_alive)
    }

    pub fn is_dead(&self) -> bool {
        self.is(State::is_dead)
    }

    pub fn identity(&self) -> Option<Identity> {
        state(|state| Some(state.core.get(self.key())?.identity.clone()))
    }

    pub fn is_consumed(&self) -> bool {
        state(|state| state.core.is_consumed(self.key()))
    }

    /// Whether it counts as destroyed although its node is still there.
    pub fn has_died(&self) -> bool {
        state(|state| {
            state
                .core
                .get(self.key())
                .is_some_and(|actor| actor.has_died)
        })
    }

    pub fn consume(&self) {
        state(|state| state.core.consume(self.key()));
    }

    /// Hold this for one expression, and never while game code runs.
    pub fn data(&self) -> RefMut<'_, Data> {
        self.data.borrow_mut()
    }

    /// Gives the extras to write to, and makes room for them if the actor has none.
    pub fn extras_mut(&self) -> RefMut<'_, Extras> {
        RefMut::map(self.data(), |data| {
            &mut **data.extras.get_or_insert_default()
        })
    }

    /// Reads or takes from the extras, if the actor has any.
    pub fn extra<T>(&self, pick: impl FnOnce(&mut Extras) -> Option<T>) -> Option<T> {
        self.data().extras.as_deref_mut().and_then(pick)
    }

    pub fn config(&self) -> Rc<ActorConfig> {
        self.config.borrow().clone()
    }

    pub fn placement(&self) -> Placement {
        self.data().placement.clone()
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        engine::node(self.node)
    }

    pub fn component(&self) -> Option<Gd<StateComponent>> {
        Gd::try_from_instance_id(self.component).ok()
    }

    pub fn first_baseline(&self) -> Option<Rc<Snapshot>> {
        self.data().first_baseline.clone()
    }

    /// What a reset returns it to. A forced reset goes back to the first baseline.
    pub fn baseline(&self, forced: bool) -> Option<Rc<Snapshot>> {
        self.extra(|extras| Some(extras.recaptured.as_ref()?.0.clone()))
            .filter(|_| !forced)
            .or_else(|| self.first_baseline())
    }

    /// Whether the game has queued the actor itself for deletion.
    pub fn is_killed(&self) -> bool {
        ffi::is_queued_for_deletion(self.node)
            && self.exit.get() != Exit::FreedByUnloading
            && !worlds::was_root(self.node)
            && !tiles::is_cleared(self.node)
    }

    /// Whether it is out of the tree or about to be freed, so that another node may have its ID.
    pub fn has_left(&self) -> bool {
        !self.is_registered() || self.node().is_none_or(|node| !engine::is_present(&node))
    }

    /// Whether the game can do without this very node.
    pub fn can_be_replaced(&self) -> bool {
        self.config().settings.restore_mode != RestoreMode::Script
            && !worlds::was_root(self.node)
            && self.node().is_some_and(|node| !engine::is_autoload(&node))
    }

    /// How a message names the actor, also after it was freed.
    pub fn path(&self) -> String {
        if let Some(node) = self.node() {
            return engine::describe(&node);
        }
        let placement = self.placement();
        let parent = placement
            .parent
            .node()
            .map(|parent| engine::describe(&parent));
        format!("{}/{}", parent.unwrap_or_default(), placement.name)
    }

    /// Call this when the component's settings, or the regions that it inherits, have changed.
    pub fn reconfigure(self: &Rc<Self>, settings: Settings, inherited_regions: PackedStringArray) {
        let old = self.config();
        let new = ActorConfig::shared(settings, inherited_regions, old.policy.spawned);
        self.config.replace(new.clone());
        state(|state| state.core.set_policy(self.key(), new.policy.clone()));
        if new.settings.consumed_when != old.settings.consumed_when
            || new.settings.dies_when != old.settings.dies_when
        {
            conditions::listen(self);
        }
        let captures_other_values = new.settings.paths != old.settings.paths
            || new.settings.restore_mode != old.settings.restore_mode
            || new.needs_baseline() != old.needs_baseline();
        if captures_other_values && self.is_alive() {
            arrival::take_baseline_again(self);
        }
    }

    /// Few actors have a listener, so the arguments are made only for those.
    pub fn emit<const N: usize>(
        &self,
        signal: &StringName,
        arguments: impl FnOnce() -> [Variant; N],
    ) {
        if ffi::has_connections(self.component, signal)
            && let Some(mut component) = engine::node(self.component)
        {
            component.emit_signal(signal, &arguments());
        }
    }
}
