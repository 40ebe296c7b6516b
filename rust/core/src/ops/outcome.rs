//! How an operation ends, and the stable names by which games tell one end from another.

use crate::world::{Report, ScopedId};

/// An operation's number, from 1.
pub type OpId = i64;

macro_rules! names {
    ($(#[$doc:meta])* $Name:ident { $($Variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $Name {
            $($Variant,)*
        }

        impl $Name {
            pub const ALL: &[Self] = &[$(Self::$Variant,)*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$Variant => $text,)*
                }
            }
        }
    };
}

names! {
    /// What was asked.
    Kind {
        Reset = "reset",
        Discover = "discover",
        Activate = "activate",
        Rest = "rest",
        Respawn = "respawn",
        Travel = "travel",
        Save = "save",
        Load = "load",
        Action = "action",
        NewGame = "new_game",
    }
}

names! {
    /// How far an operation has come.
    Phase {
        Validate = "validate",
        Discover = "discover",
        Activate = "activate",
        Read = "read",
        Transition = "transition",
        ChangeWorld = "change_world",
        Restore = "restore",
        Prepare = "prepare",
        Reset = "reset",
        Effects = "effects",
        Place = "place",
        Capture = "capture",
        Save = "save",
        Menu = "menu",
        Action = "action",
    }
}

names! {
    /// Why an operation ended as it did. `docs/operations.md` explains each.
    Code {
        Ok = "ok",
        AlreadyInState = "already_in_state",
        Busy = "busy",
        UnknownActor = "unknown_actor",
        UnknownSite = "unknown_site",
        NoStableId = "no_stable_id",
        NoRegion = "no_region",
        BrokenProfile = "broken_profile",
        NotActivated = "not_activated",
        NotAllowed = "not_allowed",
        NoPlayer = "no_player",
        NoCheckpoint = "no_checkpoint",
        NoPlace = "no_place",
        OtherWorld = "other_world",
        UnknownAction = "unknown_action",
        ActionUnavailable = "action_unavailable",
        WorldMissing = "world_missing",
        WorldMismatch = "world_mismatch",
        RedirectCycle = "redirect_cycle",
        SiteMissing = "site_missing",
        ResetFailed = "reset_failed",
        EffectsFailed = "effects_failed",
        HookFailed = "hook_failed",
        InvalidSlot = "invalid_slot",
        NoSave = "no_save",
        CorruptSave = "corrupt_save",
        FutureVersion = "future_version",
        SaveTooLarge = "save_too_large",
        ReadFailed = "read_failed",
        SaveFailed = "save_failed",
        TimedOut = "timed_out",
        Cancelled = "cancelled",
        SceneChanged = "scene_changed",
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

    /// The status of a request that was not accepted.
    pub fn of_refusal(code: Code) -> Self {
        match code {
            Code::AlreadyInState => Self::AlreadyInState,
            Code::Busy => Self::RejectedBusy,
            _ => Self::Rejected,
        }
    }

    /// The status of an accepted request that did not reach its end.
    pub fn of_failure(code: Code, phase: Phase) -> Self {
        match code {
            // Only reading a file tells whether it must be refused.
            Code::NoSave | Code::FutureVersion | Code::SaveTooLarge if phase == Phase::Read => {
                Self::Rejected
            }
            Code::TimedOut => Self::TimedOut,
            Code::Cancelled | Code::SceneChanged => Self::Cancelled,
            _ => Self::Failed,
        }
    }
}

/// Why something was refused or failed. The message names the cause and the remedy.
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

    pub fn no_player(index: i64) -> Self {
        let message = format!(
            "There is no player {index}. Put the player in the group named by wsrf/player/group, \
             give it a StateComponent with `is_player`, or call WSRF.set_player."
        );
        Self::new(Code::NoPlayer, message)
    }
}

/// The end of an operation, or of a step of it that has a signal of its own.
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
    /// Whether it shows a mistake in the game's set-up, which must not pass in silence.
    pub fn is_mistake(&self) -> bool {
        match self.code {
            Code::SiteMissing => self.status != Status::Rejected,
            Code::NoRegion
            | Code::NoPlace
            | Code::WorldMissing
            | Code::WorldMismatch
            | Code::RedirectCycle
            | Code::SaveFailed
            | Code::TimedOut => true,
            _ => false,
        }
    }
}
