//! What an actor responds to and how much of it is remembered.

use super::{ResetRequest, reason};
use crate::tag::Tag;

// Scenes store these enums by number, so their order never changes.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Persistence {
    #[default]
    Resettable,
    Persistent,
    OneShot,
}

/// How much of an actor's resettable state outlasts an unload or a save.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Memory {
    #[default]
    Everything,
    Destroyed,
    Nothing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recreate {
    #[default]
    WhenNeeded,
    Always,
    OnlyIfFreed,
}

/// What a matching reset does to a spawned actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RuntimeMode {
    #[default]
    Remove,
    Restore,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preset {
    #[default]
    Custom,
    Enemy,
    Boss,
    BreakableProp,
    PermanentShortcut,
    UniquePickup,
    Trap,
    RuntimeActor,
    Player,
}

/// What a preset writes. Each writes all of it, so that none leaves a trace in the next.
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
            recreate: match is_player {
                true => Recreate::OnlyIfFreed,
                false => Recreate::WhenNeeded,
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

    /// A player answers only to its own respawn.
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
