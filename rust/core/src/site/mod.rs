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

/// This trait lets generic code call the `from_repr` of an enum that scenes store as a number.
pub trait Numbered: Sized {
    fn from_number(number: i64) -> Option<Self>;
}

macro_rules! forward_to_from_repr {
    ($($Enum:ty),*) => {$(
        impl Numbered for $Enum {
            fn from_number(number: i64) -> Option<Self> {
                Self::from_repr(number)
            }
        }
    )*};
}
forward_to_from_repr!(
    ActivationMode,
    DiscoveryMode,
    Preset,
    Transition,
    WhenUnavailable
);
