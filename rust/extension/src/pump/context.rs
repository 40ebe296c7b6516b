//! An operation's context holds what its request brought, and what its tasks hand on to each other.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use wsrf_core::ops::OpId;

use super::state;
use super::worlds::{DestinationRooms, Fetched};
use crate::actors::RefillDue;
use crate::ops::Ticket;
use crate::players::CollisionOff;
use crate::requests::{self, Payload, SceneWatch};
use crate::saving::{LoadedFile, SaveData};

pub struct OperationContext {
    pub ticket: Gd<Ticket>,
    pub player: u32,
    pub slot: String,
    pub payload: Cell<Payload>,
    pub scene: SceneWatch,
    pub loaded_file: Cell<Option<LoadedFile>>,
    pub save_data: Cell<Option<SaveData>>,
    pub fetched: Cell<Option<Fetched>>,
    pub rooms: DestinationRooms,
    /// The party is the players who left the old world together.
    pub party: RefCell<Vec<u32>>,
    /// The players' collision is off from a change of world until they are placed.
    pub collision_off: Cell<Option<CollisionOff>>,
    /// The dead players are refilled, and not given their last health, until they are revived.
    pub refills_due: Cell<Vec<RefillDue>>,
}

impl OperationContext {
    /// The first call makes the context from the request's submission.
    pub fn of(id: OpId) -> Option<Rc<Self>> {
        if let Some(submission) = requests::take_submission(id) {
            let context = Self {
                ticket: submission.ticket,
                player: submission.player,
                slot: submission.slot,
                payload: Cell::new(submission.payload),
                scene: submission.scene,
                loaded_file: Cell::default(),
                save_data: Cell::default(),
                fetched: Cell::default(),
                rooms: DestinationRooms::default(),
                party: RefCell::default(),
                collision_off: Cell::default(),
                refills_due: Cell::default(),
            };
            state(|state| state.contexts.insert(id, Rc::new(context)));
        }
        state(|state| state.contexts.get(&id).cloned())
    }

    pub fn show_progress(&self, progress: f64) {
        self.ticket.clone().bind_mut().show_progress(progress);
    }

    /// Gives the players their collision back, and lets go of the scenes and rooms that were loaded.
    pub fn release(&self) {
        self.collision_off.set(None);
        self.refills_due.take();
        self.fetched.set(None);
        self.rooms.release();
    }
}
