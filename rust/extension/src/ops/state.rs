//! The machine, and what is shared by everything that asks it for operations.

use std::collections::{BTreeMap, VecDeque};

use godot::prelude::*;
use wsrf_core::ops::{Machine, OpId};

use super::Ticket;
use super::bridge::Bridges;
use super::trace::Event;

pub type DeferredJob = Box<dyn FnOnce()>;

#[derive(Default)]
pub struct State {
    pub machine: Machine,
    /// The tickets of the operations that have not ended.
    pub tickets: BTreeMap<OpId, Gd<Ticket>>,
    pub deferred_jobs: VecDeque<DeferredJob>,
    pub run_pump: Option<fn()>,
    pub is_pump_scheduled: bool,
    pub is_quitting: bool,
    pub frames: u64,
    pub bridges: Bridges,
    /// The trace is `None` unless a debugger is attached.
    pub trace: Option<Vec<(Event, u64)>>,
}

engine::shared!(pub fn state() -> State);
