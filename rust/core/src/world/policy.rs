//! What an actor responds to and how much of it is remembered.

use strum::FromRepr;

use super::{ResetRequest, reason};
use crate::tag::Tag;

// Scenes store these enums by number, so the numbers never change.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i32)]
pub enum Persistence {
    #[default]
    Resettable = 0,
    Persistent = 1,
    OneShot = 2,
}

/// How much of an actor's resettable state outlasts an unload or a save.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i32)]
pub enum Memory {
    #[default]
    Everything = 0,
    Destroyed = 1,
    Nothing = 2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i32)]
pub enum Recreate {
    #[default]
    WhenNeeded = 0,
    Always = 1,
    OnlyIfFreed = 2,
}

/// What a matching reset does to a spawned actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i32)]
pub enum RuntimeMode {
    #[default]
    Remove = 0,
    Restore = 1,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i32)]
pub enum Preset {
    #[default]
    Custom = 0,
    Enemy = 1,
    Boss = 2,
    BreakableProp = 3,
    PermanentShortcut = 4,
    UniquePickup = 5,
    Trap = 6,
    RuntimeActor = 7,
    Player = 8,
}

/// The values that a preset writes. Every preset writes all of them, so none is left from an earlier one.
#[derive(Clone, Debug, PartialEq)]
pub struct PresetValues {
    pub reasons: &'static [&'static str],
    pub persistence: Persistence,
    pub memory: Memory,
    pub recreate: Recreate,
    pub always_spawned: bool,
    pub is_player: bool,
}

impl Preset {
    pub fn values(self) -> Option<PresetValues> {
        use Persistence::{OneShot, Persistent, Resettable};
        let (reasons, persistence, memory): (&[&str], _, _) = match self {
            Preset::Custom => return None,
            Preset::Enemy => (&reason::ALL, Resettable, Memory::Destroyed),
            Preset::Boss => (&reason::ALL, OneShot, Memory::Destroyed),
            Preset::BreakableProp => (&reason::ALL, Resettable, Memory::Everything),
            Preset::PermanentShortcut => (&[], Persistent, Memory::Everything),
            Preset::UniquePickup => (&[], OneShot, Memory::Everything),
            Preset::Trap | Preset::RuntimeActor => (&reason::ALL, Resettable, Memory::Nothing),
            Preset::Player => (&[reason::PLAYER_DEATH], Resettable, Memory::Nothing),
        };
        let is_player = self == Preset::Player;
        Some(PresetValues {
            reasons,
            persistence,
            memory,
            recreate: if is_player {
                Recreate::OnlyIfFreed
            } else {
                Recreate::WhenNeeded
            },
            always_spawned: self == Preset::RuntimeActor,
            is_player,
        })
    }
}

/// All that the rules need to know about one actor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    pub regions: Vec<Tag>,
    pub reasons: Vec<Tag>,
    pub persistence: Persistence,
    pub memory: Memory,
    pub runtime_mode: RuntimeMode,
    pub spawned: bool,
    pub is_player: bool,
    pub priority: i32,
    /// The tag that holds while the actor is consumed.
    pub consumed_tag: Option<Tag>,
}

/// The parts of a policy that were changed in play, and so belong to the actor's record.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PolicyEdits {
    pub regions: Option<Vec<Tag>>,
    pub reasons: Option<Vec<Tag>>,
    pub persistence: Option<Persistence>,
}

/// What a reset does to an actor that it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Skip,
    Restore,
    Remove,
}

impl Policy {
    pub fn is_in(&self, region: &Tag) -> bool {
        region.is_everything() || self.regions.iter().any(|own| region.covers(own))
    }

    /// The tag that it gives once it is consumed. A resettable actor is never consumed for good.
    pub fn tag(&self) -> Option<&Tag> {
        self.consumed_tag
            .as_ref()
            .filter(|_| self.is_permanent(true))
    }

    /// No region's reset reaches a player. Only its own respawn does.
    pub fn is_reached_by(&self, request: &ResetRequest) -> bool {
        !self.is_player && self.is_in(&request.region)
    }

    /// Whether resets leave the actor alone and all of it is remembered.
    pub fn is_permanent(&self, consumed: bool) -> bool {
        match self.persistence {
            Persistence::Resettable => false,
            Persistence::Persistent => true,
            Persistence::OneShot => consumed,
        }
    }

    /// Whether a spawned actor comes back with its world.
    pub fn outlives_its_world(&self) -> bool {
        self.persistence != Persistence::Resettable
    }

    /// How much of the actor outlasts an unload or a save.
    pub fn remembers(&self, consumed: bool) -> Memory {
        match (self.spawned, self.outlives_its_world()) {
            (true, false) => Memory::Nothing,
            (true, true) => Memory::Everything,
            _ if self.is_permanent(consumed) => Memory::Everything,
            _ => self.memory,
        }
    }

    pub fn verdict(&self, request: &ResetRequest, consumed: bool) -> Verdict {
        let responds = || self.reasons.iter().any(|own| own.covers(&request.reason));
        if !request.forced && (self.is_permanent(consumed) || !responds()) {
            Verdict::Skip
        } else if self.spawned && self.runtime_mode == RuntimeMode::Remove {
            Verdict::Remove
        } else {
            Verdict::Restore
        }
    }

    pub fn edited(&self, edits: &PolicyEdits) -> Policy {
        let edits = edits.clone();
        Policy {
            regions: edits.regions.unwrap_or_else(|| self.regions.clone()),
            reasons: edits.reasons.unwrap_or_else(|| self.reasons.clone()),
            persistence: edits.persistence.unwrap_or(self.persistence),
            consumed_tag: self.consumed_tag.clone(),
            ..*self
        }
    }

    pub fn edits_since(&self, authored: &Policy) -> PolicyEdits {
        PolicyEdits {
            regions: (self.regions != authored.regions).then(|| self.regions.clone()),
            reasons: (self.reasons != authored.reasons).then(|| self.reasons.clone()),
            persistence: (self.persistence != authored.persistence).then_some(self.persistence),
        }
    }
}
