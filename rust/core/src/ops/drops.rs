//! These types say what a save holds of a death and of its drop.

use std::collections::BTreeMap;

use super::Place;
use crate::world::FileRef;

/// A player has a death from the report until the respawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Death {
    /// The drop goes on this last safe ground.
    pub ground: Option<Place>,
    /// The player first stood here in the level where it died.
    pub start: Option<Place>,
    pub has_dropped: bool,
}

/// A drop holds what a player lost at its last death.
#[derive(Clone, Debug, PartialEq)]
pub struct DropRecord {
    pub place: Place,
    /// Each key is an entry of `dropped_properties`.
    pub amounts: BTreeMap<String, Amount>,
    /// With no scene, the ready-made one serves.
    pub scene: Option<FileRef>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Whole(i64),
    Real(f64),
}

impl Amount {
    pub fn is_zero(self) -> bool {
        self == self.zero()
    }

    /// Returns the zero of the same type.
    pub fn zero(self) -> Self {
        match self {
            Self::Whole(_) => Self::Whole(0),
            Self::Real(_) => Self::Real(0.0),
        }
    }

    /// The sum of two whole numbers stays whole.
    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Whole(a), Self::Whole(b)) => Self::Whole(a.saturating_add(b)),
            _ => Self::Real(self.as_real() + other.as_real()),
        }
    }

    fn as_real(self) -> f64 {
        match self {
            Self::Whole(number) => number as f64,
            Self::Real(number) => number,
        }
    }
}
