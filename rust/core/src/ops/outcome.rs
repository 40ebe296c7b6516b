//! These types say how an operation ended. Games compare their names, so the names never change.

use strum::{IntoStaticStr, VariantArray};

use crate::world::{Report, ScopedId};

/// Operations are numbered from 1.
pub type OpId = i64;

/// The kind says what was requested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Reset,
    Discover,
    Activate,
    Rest,
    Respawn,
    Travel,
    GoTo,
    ForgetWorld,
    Save,
    Load,
    Action,
    NewGame,
    StartGame,
    EndGame,
    NewGamePlus,
}

impl Kind {
    /// Tells whether it forgets the game, or its worlds, and opens a scene.
    pub fn is_opening(self) -> bool {
        matches!(self, Self::StartGame | Self::EndGame | Self::NewGamePlus)
    }

    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// The phase says how far an operation has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Validate,
    Discover,
    Activate,
    Death,
    Read,
    Transition,
    ChangeWorld,
    Restore,
    Prepare,
    Reset,
    Effects,
    Place,
    Capture,
    Save,
    Menu,
    Action,
}

impl Phase {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// The code says why an operation ended as it did. `docs/operations.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    Ok,
    AlreadyInState,
    Busy,
    UnknownActor,
    UnknownSite,
    NoStableId,
    NoRegion,
    BrokenProfile,
    NotActivated,
    NotAllowed,
    NoPlayer,
    NoCheckpoint,
    NoPlace,
    OtherWorld,
    UnknownAction,
    ActionUnavailable,
    WorldMissing,
    WorldMismatch,
    RedirectCycle,
    SiteMissing,
    SpawnPointMissing,
    InvalidParameters,
    ResetFailed,
    EffectsFailed,
    HookFailed,
    InvalidSlot,
    NoSave,
    CorruptSave,
    FutureVersion,
    SaveTooLarge,
    ReadFailed,
    SaveFailed,
    SavesHeld,
    TimedOut,
    Cancelled,
    SceneChanged,
    InternalError,
}

impl Code {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// The numbers are those of `WSRFResult.STATUS_*`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Succeeded = 0,
    SucceededWithWarnings = 1,
    AlreadyInState = 2,
    RejectedBusy = 3,
    Rejected = 4,
    Failed = 5,
    TimedOut = 6,
    Cancelled = 7,
}

impl Status {
    pub fn is_ok(self) -> bool {
        matches!(
            self,
            Self::Succeeded | Self::SucceededWithWarnings | Self::AlreadyInState
        )
    }

    /// Returns the status of a request that was not accepted.
    pub fn of_refusal(code: Code) -> Self {
        match code {
            Code::AlreadyInState => Self::AlreadyInState,
            Code::Busy => Self::RejectedBusy,
            _ => Self::Rejected,
        }
    }

    /// Returns the status of an accepted request that did not reach its end.
    pub fn of_failure(code: Code, phase: Phase) -> Self {
        match code {
            // A load is accepted before its file is read, but these codes still count as refusals.
            Code::NoSave | Code::FutureVersion | Code::SaveTooLarge if phase == Phase::Read => {
                Self::Rejected
            }
            Code::AlreadyInState => Self::AlreadyInState,
            Code::TimedOut => Self::TimedOut,
            Code::Cancelled | Code::SceneChanged | Code::SavesHeld => Self::Cancelled,
            _ => Self::Failed,
        }
    }
}

/// A problem says why a request was refused or failed. Its message names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub code: Code,
    pub message: String,
}

impl Problem {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, message }
    }

    pub fn scene_changed() -> Self {
        Self::new(
            Code::SceneChanged,
            "The game changed the scene while it was running.",
        )
    }

    /// WSRF has panicked. The panic itself is printed where it happens.
    pub fn internal() -> Self {
        Self::new(
            Code::InternalError,
            "WSRF met an error of its own. The last save is unharmed. Please report the panic in \
             the game's log.",
        )
    }

    pub fn no_player(index: i64) -> Self {
        let message = format!(
            "There is no player {index}. Put the player in the group named by wsrf/player/group, \
             give it a StateComponent with `is_player`, or call WSRF.set_player."
        );
        Self::new(Code::NoPlayer, message)
    }
}

/// An outcome is the result of an operation, or of an inner step that has a signal of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub id: OpId,
    pub kind: Kind,
    pub status: Status,
    pub code: Code,
    pub phase: Phase,
    pub message: String,
    pub warnings: Vec<String>,
    pub site: Option<ScopedId>,
    pub report: Option<Report>,
}

impl Outcome {
    /// Tells whether a save was accepted and then not made, be it alone or as part of a rest or a trip.
    pub fn is_failed_save(&self) -> bool {
        matches!(self.status, Status::Failed | Status::TimedOut)
            && (self.kind == Kind::Save || matches!(self.phase, Phase::Capture | Phase::Save))
    }

    /// Tells whether the outcome must be printed, since the game may never look at it: a mistake in
    /// the game's set-up, a bug of WSRF's, or a save that failed.
    pub fn is_printed(&self) -> bool {
        match self.code {
            _ if self.is_failed_save() => true,
            Code::SiteMissing => self.status != Status::Rejected,
            Code::NoRegion
            | Code::NoPlace
            | Code::SpawnPointMissing
            | Code::InvalidParameters
            | Code::WorldMissing
            | Code::WorldMismatch
            | Code::RedirectCycle
            | Code::InternalError
            | Code::TimedOut => true,
            _ => false,
        }
    }
}
