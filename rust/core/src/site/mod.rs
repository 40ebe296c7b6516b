//! This module describes how a rest site is set up: its profile, its preset and its actions.

mod action;
mod query;
mod setup;
mod state;

pub use action::{Abilities, Action, Entry, Problem, WhenUnavailable, entries, problems};
pub use query::{Query, QueryError};
pub use setup::{
    Activation, ActivationMode, DiscoveryMode, Group, Overrides, Presentation, Preset, Respawn,
    Rest, Save, Setup, Transition, Travel,
};
pub use state::SiteState;
