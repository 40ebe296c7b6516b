//! A request has parts that the core can't hold. They wait in a submission for the pump.

use std::cell::RefCell;
use std::pin::Pin;

use engine::is_present;
use godot::prelude::*;
use wsrf_core::ops::{Problem, Reply};

use crate::actors;
use crate::ops::Ticket;
use crate::saving::{Loaded, Slot};

pub struct Submission {
    pub ticket: Gd<Ticket>,
    pub player: u32,
    /// This is the slot that the call named, or else the one that was active at the time.
    pub slot: String,
    pub payload: Payload,
    pub scene: SceneWatch,
}

pub type Work = Pin<Box<dyn Future<Output = Result<Reply, Problem>>>>;

#[derive(Default)]
pub enum Payload {
    #[default]
    None,
    Slot(Slot),
    /// `continue_game` reads this slot or, with none, the newest.
    Continue(Option<Slot>),
    /// The game that comes belongs to this slot.
    Belong(Slot),
    /// This is a menu action's work, or what is left of a save that began outside the pump.
    Work(Work),
    /// The game gave this to `apply_save_data`.
    Data(Box<Loaded>),
}

/// Holds the scene and the level that an operation runs in, or `None` while it changes them itself.
#[derive(Default)]
pub struct SceneWatch(RefCell<Option<Vec<InstanceId>>>);

impl SceneWatch {
    /// From now on, the game interrupts the operation if it takes the present scene or level away.
    pub fn watch(&self) {
        let level = actors::current_world().and_then(|world| engine::node(world.root));
        let roots = actors::current_scene()
            .into_iter()
            .chain(level)
            .filter(is_present);
        self.0
            .replace(Some(roots.map(|root| root.instance_id()).collect()));
    }

    /// The operation is about to change the level itself, and the scene too unless that `stays`.
    pub fn expect_change(&self, stays: Option<InstanceId>) {
        self.0.replace(stays.map(|scene| vec![scene]));
    }

    /// Returns true once for each scene that the game takes away.
    pub fn is_lost(&self) -> bool {
        let Some(roots) = self.0.borrow().clone() else {
            return false;
        };
        let is_lost = roots
            .iter()
            .any(|&root| engine::node(root).filter(is_present).is_none());
        // An operation that was requested between two scenes belongs to the second.
        if is_lost || roots.is_empty() {
            self.watch();
        }
        is_lost
    }
}
