//! One actor, from its registration until it is forgotten.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use engine::{Link, ffi};
use godot::prelude::*;
use wsrf_core::world::{Changes, Record, ResetRequest, ScopedId};

use super::classes::StateComponent;
use super::identity::Scope;
use super::registry::registry;
use super::setup::{RestoreMode, Settings, Setup};
use super::{consumption, worlds};
use crate::snapshot::{CapturedConnection, Overlay, Snapshot, Unresolved};

pub struct Actor {
    pub id: ScopedId,
    /// Whether it has a `stable_id`, and its ID holds in the next run.
    pub is_stable: bool,
    pub node: InstanceId,
    pub component: InstanceId,
    pub player: Option<u32>,
    pub life: Cell<Life>,
    pub consumed: Cell<bool>,
    setup: RefCell<Rc<Setup>>,
    state: RefCell<State>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Life {
    /// Its ID is taken. It is refused unless the holder leaves before the baseline is due.
    Contending,
    /// Registered, and waiting for its baseline and its record.
    Arriving,
    Live,
    /// Freed, alone or with an actor above it. A reset can bring it back.
    Dead,
    /// It holds no ID. Its node may still exist, and enter the tree again.
    Retired,
}

/// Where an actor belongs.
#[derive(Clone)]
pub struct Home {
    pub parent: Link,
    pub name: StringName,
    pub index: i32,
    pub next_sibling: Option<Link>,
    /// The root of the scene that it comes from, and its path from there.
    pub source: Option<(Link, Rc<str>)>,
    pub scope: Scope,
    /// The nearest actor above it.
    pub above: Option<ScopedId>,
    pub component_name: StringName,
    /// WSRF added its component, out of the game's sight.
    pub is_adopted: bool,
}

pub struct State {
    pub home: Home,
    /// Its set-up before any change in play.
    pub authored: Rc<Setup>,
    pub first: Option<Rc<Snapshot>>,
    /// How code had made the branch before `_ready`, where no scene file says.
    pub blueprint: Option<Rc<Snapshot>>,
    /// What most actors never need.
    rare: Option<Box<Rare>>,
}

#[derive(Default)]
pub struct Rare {
    /// What resets return to instead, and how that differs from the first baseline.
    pub recaptured: Option<(Rc<Snapshot>, Changes)>,
    /// Under `CAPTURE_MANUAL`, until the game captures: what its record wrote meanwhile.
    pub provisional: Option<Overlay>,
    /// For a spawned actor, what the game set before `add_child`.
    pub spawned_with: Changes,
    pub unresolved: Vec<Unresolved>,
    /// Its record as it left the tree, when it was not yet known why.
    pub parting: Option<Record>,
    /// It left the tree by itself.
    pub alone: bool,
    /// Its connections to the rest of the game as it died.
    pub remains: Option<Vec<CapturedConnection>>,
    /// The dead actor whose ID it took.
    pub predecessor: Option<Rc<Actor>>,
    /// The reset for which it is being re-created.
    pub due: Option<ResetRequest>,
    /// The ledger's era when it retired.
    pub retired_in: Option<u64>,
    pub consumed_by: Option<(Signal, Callable)>,
}

impl State {
    pub fn rare(&mut self) -> &mut Rare {
        self.rare.get_or_insert_default()
    }

    /// Reads a rare field without making room for them all.
    pub fn peek<R: Default>(&mut self, read: impl FnOnce(&mut Rare) -> R) -> R {
        self.rare.as_deref_mut().map(read).unwrap_or_default()
    }
}

/// Who a new actor is.
pub struct Credentials {
    pub id: ScopedId,
    pub is_stable: bool,
    pub player: Option<u32>,
}

impl Actor {
    pub fn new(
        who: Credentials,
        node: InstanceId,
        component: InstanceId,
        setup: Rc<Setup>,
        home: Home,
    ) -> Rc<Self> {
        let authored = setup.clone();
        Rc::new(Self {
            id: who.id,
            is_stable: who.is_stable,
            player: who.player,
            node,
            component,
            life: Cell::new(Life::Contending),
            consumed: Cell::new(false),
            setup: RefCell::new(setup),
            state: RefCell::new(State {
                home,
                authored,
                first: None,
                blueprint: None,
                rare: None,
            }),
        })
    }

    /// Hold it for one expression, and never while game code runs.
    pub fn state(&self) -> RefMut<'_, State> {
        self.state.borrow_mut()
    }

    pub fn setup(&self) -> Rc<Setup> {
        self.setup.borrow().clone()
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        engine::node(self.node)
    }

    pub fn component(&self) -> Option<Gd<StateComponent>> {
        Gd::try_from_instance_id(self.component).ok()
    }

    pub fn is_registered(&self) -> bool {
        matches!(self.life.get(), Life::Arriving | Life::Live)
    }

    pub fn is_live(&self) -> bool {
        self.life.get() == Life::Live
    }

    pub fn first_baseline(&self) -> Option<Rc<Snapshot>> {
        self.state().first.clone()
    }

    /// What a reset returns it to. Force goes back to the first baseline.
    pub fn baseline(&self, forced: bool) -> Option<Rc<Snapshot>> {
        let recaptured = self.state().peek(|rare| {
            rare.recaptured
                .as_ref()
                .map(|(snapshot, _)| snapshot.clone())
        });
        recaptured
            .filter(|_| !forced)
            .or_else(|| self.first_baseline())
    }

    /// Whether the game can do without this very node.
    pub fn can_be_replaced(&self) -> bool {
        self.setup().settings.restore_mode != RestoreMode::Script
            && !worlds::was_root(self.node)
            && self.node().is_some_and(|node| !engine::is_autoload(&node))
    }

    /// Where messages say that it is.
    pub fn path(&self) -> String {
        if let Some(node) = self.node() {
            return engine::describe(&node);
        }
        let home = self.state().home.clone();
        let parent = home.parent.node().map(|parent| engine::describe(&parent));
        format!("{}/{}", parent.unwrap_or_default(), home.name)
    }

    /// Call when the component's settings, or the regions that it inherits, have changed.
    pub fn reconfigure(self: &Rc<Self>, settings: Settings, inherited_regions: PackedStringArray) {
        let old = self.setup();
        let new = Setup::shared(settings, inherited_regions, old.policy.spawned);
        registry(|registry| registry.refile(self, || drop(self.setup.replace(new.clone()))));
        if new.settings.consumed_when != old.settings.consumed_when {
            consumption::listen(self);
        }
        let reach_changed = (&new.settings.paths, new.settings.restore_mode)
            != (&old.settings.paths, old.settings.restore_mode);
        if self.is_live() && (reach_changed || new.needs_baseline() != old.needs_baseline()) {
            super::arrival::take_baseline_again(self);
        }
    }

    pub fn emit(&self, signal: &StringName, arguments: &[Variant]) {
        if ffi::has_connections(self.component, signal)
            && let Some(mut component) = engine::node(self.component)
        {
            component.emit_signal(signal, arguments);
        }
    }
}
