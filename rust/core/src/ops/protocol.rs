//! These types go into the [`Machine`](super::Machine) and come out of it.

use std::collections::BTreeMap;

use super::{
    Death, Destination, Host, Kind, OpId, Opening, Outcome, Phase, Pose, Problem, Progress,
    Redirects, Route,
};
use crate::site::SiteState;
use crate::world::{FileRef, Ledger, Report, ResetRequest, ScopedId, WorldId};

/// A request is something that a game asks WSRF to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// The reset applies to the given actor or, with none, to the request's region.
    Reset(ResetRequest, Option<ScopedId>),
    Discover(ScopedId),
    Activate(ScopedId),
    Interact(ScopedId),
    Rest(ScopedId),
    /// The player respawns at the given site or, with none, at its checkpoint.
    Respawn(Option<ScopedId>),
    /// The player has died, and respawns after this many seconds.
    Death(Death, f64),
    Travel(ScopedId),
    TravelNearby(ScopedId),
    GoTo(Destination),
    ForgetWorld(WorldId),
    Save(SaveRoutes),
    /// A site's Save action saves to wherever automatic saves go.
    SaveAt(ScopedId),
    /// This is a save that the player has not asked for.
    Autosave(SaveRoutes),
    /// The extension has made a save by itself, and answers [`Task::Act`] with the outcome.
    ReportSave,
    Load,
    /// A load that opens its level anew or, if the save has none, this scene.
    Continue(Option<FileRef>),
    /// The game, or its worlds, are forgotten, and this scene is opened.
    Open(Opening, FileRef),
    /// The extension carries out a menu action.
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
            Self::Autosave(_) | Self::ReportSave | Self::Continue(_) | Self::Open(..) => None,
            Self::Respawn(site) => site.as_ref(),
            Self::GoTo(_) | Self::ForgetWorld(_) | Self::Death(..) => None,
            Self::Reset(..) | Self::Save(_) | Self::Load | Self::NewGame => None,
        }
    }
}

/// The extension reads these facts from the engine, since the machine can't.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub player: Presence,
    /// These worlds are in the tree.
    pub worlds: Vec<WorldId>,
    /// These are the same worlds, each with its route.
    pub levels: Vec<(WorldId, Route)>,
    /// This holds the current world, unless that is the current scene.
    pub host: Option<Host>,
    /// This is the file of the current scene.
    pub scene: Option<FileRef>,
    /// This is true if the actor of the request's site was destroyed.
    pub site_destroyed: bool,
    /// The player first stood here in this world. It is only set if that serves as a checkpoint.
    pub start: Option<Pose>,
    pub resume_in_place: bool,
    /// This is true if the game has shown that it has a player, or is on a screen such as its title.
    pub expects_player: bool,
    /// Automatic saves go to these destinations.
    pub routes: SaveRoutes,
    pub redirects: Redirects,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    #[default]
    Unknown,
    /// The player is not in the tree, but WSRF can make it again.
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

/// An admission is the immediate answer to a request. The extension makes the ticket from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Admission {
    pub id: OpId,
    pub kind: Kind,
    pub site: Option<ScopedId>,
    pub accepted: bool,
}

/// An update changes a ticket. Applying it runs no game code, so it need not wait for the pump.
#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    Phase(OpId, Phase),
    Result(Box<Outcome>),
}

/// A command is work for the pump. Carrying it out may run game code.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Emit a signal. It is about the given operation, unless the ID is 0.
    Tell(OpId, Notice),
    /// Begin the task, and answer with [`Machine::handle_done`](super::Machine::handle_done).
    Do(OpId, TaskId, Task),
    /// Drop the operation's task, and release all that the task holds.
    Abandon(OpId),
    /// Capture the ledger that a respawn will roll back to, and pass it to
    /// [`SiteTable::keep_roll_back`](super::SiteTable::keep_roll_back).
    CaptureRollBack(ScopedId, u32),
    /// Repeat a touch that had to wait for the lock.
    Touch(ScopedId, u32),
    /// Emit the signals that end an operation. For a refused request, only its ticket emits.
    End(OpId),
}

impl Command {
    /// Returns the command for a signal that belongs to no operation.
    pub(super) fn announce(notice: Notice) -> Self {
        Self::Tell(0, notice)
    }

    /// Makes a signal belong to the operation whose request has caused it.
    pub(super) fn of(self, id: OpId) -> Self {
        match self {
            Self::Tell(_, notice) => Self::Tell(id, notice),
            other => other,
        }
    }

    /// Returns the operation that the command names, if any.
    pub fn operation(&self) -> Option<OpId> {
        match *self {
            Self::Tell(id, _) | Self::Do(id, ..) | Self::Abandon(id) | Self::End(id) => {
                (id != 0).then_some(id)
            }
            _ => None,
        }
    }
}

/// A notice stands for a signal that the pump emits.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Accepted(Kind),
    /// A site has reached this state from the one before it.
    Advanced(ScopedId, SiteState),
    BecameCurrent(ScopedId, u32),
    Presentation(ScopedId, u32),
    Died(u32),
    /// This message is for the game's developer.
    Warning(String),
    /// A rest, respawn or travel is at its transition.
    Started(Kind),
    ResetStarted(ResetRequest),
    EffectsDue,
    /// The operation has opened the lock early, since only a save that must wait is left of it.
    Unlocked,
    Rested(ScopedId),
    /// A load or a new game has replaced the state of every site.
    StatesReplaced,
    /// An inner step has ended, such as the reset or save of a rest, or the rest of an activation.
    StepEnded(Box<Outcome>),
}

/// A task's ID tells one run of it from another, so that a late answer can be ignored.
pub type TaskId = u64;

/// A task is work that the extension does for an operation. It may take several frames.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    FadeOut,
    /// Read the facts again, and answer with [`Reply::Facts`].
    ReadFacts,
    /// Read the save, and answer with [`Reply::Loaded`].
    Read,
    /// Answer at once, with [`Reply::InFlight`] if such work is going on.
    LookFor(Work),
    /// Load the world's scenes, but change nothing in the tree.
    FetchWorld(WorldId, Route),
    EnterWorld(WorldId, Route),
    /// Abandon the scenes that entering this route will replace, since another game comes.
    LeaveFor(Route),
    /// Do the same for a scene that has no route yet.
    LeaveForScene(FileRef),
    /// Enter the fetched scene, whichever world it brings.
    OpenScene(FileRef),
    /// Load the room that holds the site, and let the game prepare the destination too.
    Prepare(ScopedId),
    /// Wait until the site is loaded.
    FindSite(ScopedId),
    AwaitGround(Spot),
    /// Wait for the players, for this spawn point and for its ground, in the given world or else in
    /// the one just entered. Answer with [`Reply::SpawnPoint`], unless the name is empty.
    FindSpawnPoint(Option<WorldId>, String),
    /// Make the player again if it is gone. This task and those below may answer with
    /// [`Reply::Warnings`].
    EnsurePlayer(u32),
    /// Make the player again if it is gone, and return it to its baseline.
    Revive(u32),
    /// Do the same, unless the game has no such player.
    ReviveIfThere(u32),
    /// If the player is there, pass its amounts to
    /// [`SiteTable::leave_drop`](super::SiteTable::leave_drop), and make them zero.
    LeaveDrop(u32),
    /// Only make them zero.
    ClearDropped(u32),
    /// Wait a little for a level, if the game is between two.
    AwaitLevel,
    /// Run the reset, and answer with [`Reply::Report`].
    Reset(ResetRequest, Option<ScopedId>),
    Restore(Ledger, Cause),
    /// Drop the world's records, and return its loaded actors to their first baselines.
    Forget(WorldId),
    /// Refill the player's `refilled_properties`.
    Refill(u32),
    Effects,
    /// Place each player that exists at its entry in `spots` or, with none, at `others`.
    Place {
        spots: BTreeMap<u32, Spot>,
        others: Option<Spot>,
    },
    /// Capture a save. One that was requested before a new game brings the old game's progress.
    Capture(Option<Progress>),
    Write(SaveRoutes),
    OpenMenu(ScopedId, u32),
    Act,
    HandleFailure,
}

impl Task {
    /// Names what the task waits for, in the words of a timeout's message.
    pub(super) fn awaited(&self) -> &'static str {
        match self {
            Self::FadeOut => "the presenter's _fade_out",
            Self::Read => "the save file",
            Self::FetchWorld(..) => "the level to load",
            Self::EnterWorld(..) | Self::OpenScene(_) => {
                "the bridge's _change_world to bring the level in"
            }
            Self::Prepare(_) => "the site's room, or the bridge's _prepare_destination",
            Self::FindSite(_) => "the site to enter the tree",
            Self::FindSpawnPoint(..) => "the spawn point, and the rooms around it",
            Self::AwaitGround(_) => "the stream cells around the destination",
            Self::Effects => "the bridge's _apply_rest_effects",
            Self::Place { .. } => "the bridge's _place_player",
            Self::Write(_) => "the disk, or the bridge's _save_project",
            _ => "the engine",
        }
    }
}

/// An operation can wait for this work in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// An actor was just consumed or died, and is not yet freed.
    Deaths,
    /// Those deaths, and the finite tweens of remembered actors.
    All,
}

/// A cause says why the whole ledger is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Load,
    RollBack,
    NewGame,
    /// New Game+ keeps a part of the present ledger, which only the extension can capture.
    NextCycle,
}

/// A spot says where a player is to be placed.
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

/// A reply is the answer of a task that succeeded.
#[derive(Clone, Debug)]
pub enum Reply {
    Done,
    Warnings(Vec<String>),
    Facts(Facts),
    InFlight(Work),
    SpawnPoint(Pose),
    Report(Report),
    Loaded {
        ledger: Ledger,
        progress: Progress,
        warnings: Vec<String>,
    },
}

pub(super) type Checked<T = ()> = Result<T, Problem>;
