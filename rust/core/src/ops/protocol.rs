//! What goes into the [`Machine`](super::Machine) and what comes out.

use std::collections::BTreeMap;

use super::{Kind, OpId, Outcome, Phase, Pose, Problem, Progress, Redirects, Route, SiteState};
use crate::world::{Ledger, Report, ResetRequest, ScopedId, WorldId};

/// What a game can ask for.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Of one actor, or else of the request's region.
    Reset(ResetRequest, Option<ScopedId>),
    Discover(ScopedId),
    Activate(ScopedId),
    Interact(ScopedId),
    Rest(ScopedId),
    /// At a site, or else at the checkpoint.
    Respawn(Option<ScopedId>),
    Travel(ScopedId),
    TravelNearby(ScopedId),
    Save(SaveRoutes),
    /// A site's Save action, which goes where automatic saves go.
    SaveAt(ScopedId),
    Load,
    /// A menu action, which the engine side carries out.
    Action(ScopedId),
    NewGame,
}

impl Request {
    pub fn site(&self) -> Option<&ScopedId> {
        match self {
            Self::Discover(site)
            | Self::Activate(site)
            | Self::Interact(site)
            | Self::Rest(site)
            | Self::Travel(site)
            | Self::TravelNearby(site)
            | Self::SaveAt(site)
            | Self::Action(site) => Some(site),
            Self::Respawn(site) => site.as_ref(),
            Self::Reset(..) | Self::Save(_) | Self::Load | Self::NewGame => None,
        }
    }
}

/// What only the engine can tell, as it is at this moment.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub player: Presence,
    /// The worlds that are in the tree.
    pub worlds: Vec<WorldId>,
    /// The file of the current scene.
    pub scene: Option<crate::world::FileRef>,
    /// Whether the actor of the request's site was destroyed.
    pub site_destroyed: bool,
    /// Where the player first stood in this world, if that serves as a checkpoint.
    pub start: Option<Pose>,
    pub resume_in_place: bool,
    /// Where automatic saves go.
    pub routes: SaveRoutes,
    pub redirects: Redirects,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    #[default]
    Unknown,
    /// Not there, but it can be made again.
    Gone,
    Here,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SaveRoutes {
    pub file: bool,
    pub project: bool,
}

impl SaveRoutes {
    pub const FILE: Self = Self {
        file: true,
        project: false,
    };

    pub fn any(self) -> bool {
        self.file || self.project
    }
}

/// The answer to a request: what its ticket says.
#[derive(Clone, Debug, PartialEq)]
pub struct Admission {
    pub id: OpId,
    pub kind: Kind,
    pub site: Option<ScopedId>,
    pub accepted: bool,
}

/// A change to a ticket. Making it runs no game code, so it need not wait for the pump.
#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    Phase(OpId, Phase),
    Result(Box<Outcome>),
}

/// Something for the pump to do, which may run game code.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Emit a signal, about an operation unless the ID is 0.
    Tell(OpId, Notice),
    /// Begin this, and answer with [`Machine::handle_done`](super::Machine::handle_done).
    Do(OpId, TaskId, Task),
    /// Drop the operation's task and let go of all that it holds.
    Abandon(OpId),
    /// Capture the world for [`SiteTable::keep_roll_back`](super::SiteTable::keep_roll_back): the moment that a respawn rolls back to.
    CaptureRollBack(ScopedId, u32),
    /// A touch that had to wait can be made now.
    Touch(ScopedId, u32),
    /// Emit the signals that end an operation. One that was not accepted only has its ticket's.
    End(OpId),
}

impl Command {
    /// A signal that needs no ticket.
    pub(super) fn announce(notice: Notice) -> Self {
        Self::Tell(0, notice)
    }
}

/// A signal to emit.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Accepted(Kind),
    /// A site went from the state before to this one.
    Advanced(ScopedId, SiteState),
    BecameCurrent(ScopedId, u32),
    Presentation(ScopedId, u32),
    /// A rest, respawn or travel is at its transition.
    Started(Kind),
    ResetStarted(ResetRequest),
    EffectsDue,
    Rested(ScopedId),
    /// Every loaded site may have another state now.
    StatesReplaced,
    /// An inner step has ended: the reset or save of a rest, the rest of an activation.
    StepEnded(Box<Outcome>),
}

/// Tells one run of a task from another, so that a late answer does no harm.
pub type TaskId = u64;

/// Work that the engine does, which may take frames.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    FadeOut,
    /// Answers with [`Reply::Facts`].
    ReadFacts,
    /// Answers with [`Reply::Loaded`].
    Read,
    /// Loads the world's scenes and changes nothing.
    FetchWorld(WorldId, Route),
    EnterWorld(WorldId, Route),
    /// Loads what holds the site, and lets the game do the same.
    Prepare(ScopedId),
    /// Ends once the site is loaded.
    FindSite(ScopedId),
    AwaitGround(Spot),
    /// Sees that the player is there. Answers with [`Reply::Warnings`], as all that follow may.
    EnsurePlayer(u32),
    /// Musters the player and returns it to its baseline.
    Revive(u32),
    /// Answers with [`Reply::Report`].
    Reset(ResetRequest, Option<ScopedId>),
    Restore(Ledger, Cause),
    Effects,
    /// Places those of the players that exist, and any other at `others`.
    Place {
        spots: BTreeMap<u32, Spot>,
        others: Option<Spot>,
    },
    /// Of the progress as it is now or, for a save asked before a new game, of the one given.
    Capture(Option<Progress>),
    Write(SaveRoutes),
    OpenMenu(ScopedId, u32),
    Act,
    HandleFailure,
}

impl Task {
    /// What a timeout's message says was waited for.
    pub(super) fn awaited(&self) -> &'static str {
        match self {
            Self::FadeOut => "the presenter's _fade_out",
            Self::Read => "the save file",
            Self::FetchWorld(..) => "the level to load",
            Self::EnterWorld(..) => "the bridge's _change_world to bring the level in",
            Self::Prepare(_) => "the site's room, or the bridge's _prepare_destination",
            Self::FindSite(_) => "the site to enter the tree",
            Self::AwaitGround(_) => "the stream cells around the destination",
            Self::Effects => "the bridge's _apply_rest_effects",
            Self::Place { .. } => "the bridge's _place_player",
            Self::Write(_) => "the disk, or the bridge's _save_project",
            _ => "the engine",
        }
    }
}

/// Why all that is remembered is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Load,
    RollBack,
    NewGame,
}

/// Where a player is to stand.
#[derive(Clone, Debug, PartialEq)]
pub enum Spot {
    RespawnPoint(ScopedId),
    ArrivalPoint(ScopedId),
    Pose(Pose),
}

impl Spot {
    pub fn site(&self) -> Option<&ScopedId> {
        match self {
            Self::RespawnPoint(site) | Self::ArrivalPoint(site) => Some(site),
            Self::Pose(_) => None,
        }
    }
}

/// What a task that succeeded has to say.
#[derive(Clone, Debug)]
pub enum Reply {
    Done,
    Warnings(Vec<String>),
    Facts(Facts),
    Report(Report),
    Loaded {
        ledger: Ledger,
        progress: Progress,
        warnings: Vec<String>,
    },
}

pub(super) type Checked<T = ()> = Result<T, Problem>;
