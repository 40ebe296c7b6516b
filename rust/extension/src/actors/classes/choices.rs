//! The enums behind a component's numbered properties.

use godot::prelude::*;
use wsrf_core::world::{Memory, Persistence, Preset, Recreate, RuntimeMode};

use crate::actors::setup::{CaptureTiming, Origin, RestoreMode};

/// An enum that scenes store by its position in `ALL`.
pub trait Choice: Copy + Default + PartialEq + 'static {
    const ALL: &[Self];

    fn number(self) -> i32 {
        Self::ALL
            .iter()
            .position(|choice| *choice == self)
            .unwrap_or_default() as i32
    }

    fn of(number: i32) -> Self {
        Self::checked(number).unwrap_or_default()
    }

    fn checked(number: i32) -> Option<Self> {
        Self::ALL.get(usize::try_from(number).ok()?).copied()
    }

    /// `number` if it is one of these, and else `present`, with an error.
    fn accept(number: i32, present: i32, property: &str, owner: &Gd<Node>) -> i32 {
        if Self::checked(number).is_some() {
            return number;
        }
        let owner = engine::describe(owner);
        engine::error(format!(
            "{property} of {owner} can't be {number}. Use one of StateComponent's constants for it."
        ));
        present
    }
}

macro_rules! choices {
    ($($Enum:ident: $($Variant:ident),+;)*) => {
        $(impl Choice for $Enum {
            const ALL: &[Self] = &[$($Enum::$Variant),+];
        })*
    };
}

choices! {
    Preset: Custom, Enemy, Boss, BreakableProp, PermanentShortcut, UniquePickup, Trap, RuntimeActor, Player;
    Persistence: Resettable, Persistent, OneShot;
    Memory: Everything, Destroyed, Nothing;
    RestoreMode: AutomaticThenScript, Automatic, Script;
    Recreate: WhenNeeded, Always, OnlyIfFreed;
    RuntimeMode: Remove, Restore;
    Origin: Auto, Placed, Runtime;
    CaptureTiming: Deferred, Immediate, Manual;
}
