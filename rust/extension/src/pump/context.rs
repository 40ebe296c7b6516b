//! The engine's side of one operation: its ticket, and what its tasks hand on to each other.

use std::cell::{Cell, RefCell};

use engine::is_present;
use godot::prelude::*;
use wsrf_core::ops::{Admission, Outcome, Phase, Problem};

use crate::ops::objects::id_text;
use crate::ops::players::Ghosts;
use crate::ops::worlds::{Fetched, Ground};
use crate::ops::{ResultObject, Ticket, active_slot};
use crate::saving::{Loaded, Receipt, Snapshot};
use crate::{actors, debugger};

type Work = Box<dyn FnOnce() -> Result<Vec<String>, Problem>>;

pub struct Errand {
    pub ticket: Gd<Ticket>,
    pub player: u32,
    pub outcome: RefCell<Option<Outcome>>,
    /// The slot to read or write: the active one at the time of the call, unless the call named one.
    pub slot: RefCell<String>,
    /// What a menu action does.
    pub work: Cell<Option<Work>>,
    /// What `apply_save_data` was given.
    pub given: Cell<Option<Loaded>>,
    pub receipt: Cell<Option<Receipt>>,
    pub snapshot: Cell<Option<Snapshot>>,
    pub fetched: Cell<Option<Fetched>>,
    pub ground: Ground,
    /// The players who left the old world together.
    pub company: RefCell<Vec<u32>>,
    /// Set from a change of world until the placement.
    pub ghosts: Cell<Option<Ghosts>>,
    /// The scene and the level that it runs in. `None` while it changes them itself.
    scene: RefCell<Option<Vec<InstanceId>>>,
}

impl Errand {
    pub fn new(admission: &Admission, player: i64) -> Self {
        debugger::note_request(admission);
        let errand = Self {
            ticket: Ticket::open(admission, player),
            player: u32::try_from(player).unwrap_or_default(),
            outcome: RefCell::default(),
            slot: RefCell::new(active_slot()),
            work: Cell::default(),
            given: Cell::default(),
            receipt: Cell::default(),
            snapshot: Cell::default(),
            fetched: Cell::default(),
            ground: Ground::default(),
            company: RefCell::default(),
            ghosts: Cell::default(),
            scene: RefCell::default(),
        };
        errand.watch_scene();
        errand
    }

    pub fn enter(&self, phase: Phase) {
        debugger::note_phase(self.ticket.bind().id, phase);
        self.ticket.clone().bind_mut().phase = phase.as_str().into();
    }

    pub fn show_progress(&self, progress: f64) {
        let mut ticket = self.ticket.clone();
        let mut ticket = ticket.bind_mut();
        ticket.progress = ticket.progress.max(progress);
    }

    pub fn conclude(&self, outcome: Outcome) {
        debugger::note_outcome(&outcome);
        if outcome.status.is_ok() {
            self.show_progress(1.0);
        }
        let mut ticket = self.ticket.clone();
        let mut ticket = ticket.bind_mut();
        ticket.site_id = id_text(outcome.site.as_ref());
        ticket.result = Some(ResultObject::of(&outcome));
        self.outcome.replace(Some(outcome));
    }

    /// From now on, the game interrupts it by taking the present scene or level away.
    pub fn watch_scene(&self) {
        let scene = engine::tree().and_then(|tree| tree.get_current_scene());
        let level = actors::current_world().and_then(|world| engine::node(world.root));
        let roots = (scene.into_iter().chain(level)).filter(is_present);
        self.scene
            .replace(Some(roots.map(|root| root.instance_id()).collect()));
    }

    /// It is about to change the level itself, and the current scene too unless that `stays`.
    pub fn expect_change(&self, stays: Option<InstanceId>) {
        self.scene.replace(stays.map(|scene| vec![scene]));
    }

    /// True once for each scene that the game takes away.
    pub fn has_lost_its_scene(&self) -> bool {
        let Some(roots) = self.scene.borrow().clone() else {
            return false;
        };
        let is_lost = (roots.iter()).any(|&root| engine::node(root).filter(is_present).is_none());
        // One that was asked between two scenes belongs to the next.
        if is_lost || roots.is_empty() {
            self.watch_scene();
        }
        is_lost
    }

    pub fn let_go(&self) {
        drop(self.ghosts.take());
        drop(self.fetched.take());
        self.ground.release();
    }
}
