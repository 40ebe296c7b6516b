//! How a rest site is set up: profiles, presets and actions.

mod action;
mod query;
mod setup;

pub use action::{Abilities, Action, Entry, Problem, WhenUnavailable, entries, problems};
pub use query::{Query, QueryError};
pub use setup::{
    Activation, ActivationMode, DiscoveryMode, Group, Overrides, Presentation, Preset, Respawn,
    Rest, Save, Setup, Travel,
};

/// An enum that scenes store as a number, which therefore never changes.
pub trait Numbered: Sized {
    fn from_number(number: i64) -> Option<Self>;
}

macro_rules! numbered {
    ($(#[$doc:meta])* $Enum:ident { $($(#[$attribute:meta])* $Variant:ident = $number:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum $Enum {
            $($(#[$attribute])* $Variant = $number,)*
        }

        impl $crate::site::Numbered for $Enum {
            fn from_number(number: i64) -> Option<Self> {
                match number {
                    $($number => Some(Self::$Variant),)*
                    _ => None,
                }
            }
        }
    };
}
use numbered;
