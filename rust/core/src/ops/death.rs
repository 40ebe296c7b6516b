//! A reported death is a respawn that is never refused and never lost.
//!
//! It waits for the lock, and sets out again if the game changes the scene. Until the player is
//! placed, the progress holds a [`Death`], so that a load can finish what a save has cut short.

use super::operation::{Operation, Wait};
use super::plan::{self, Step, Trip};
use super::protocol::Checked;
use super::{
    Cause, Code, Command, Death, Kind, Machine, Notice, OpId, Phase, Presence, Problem, Request,
    Spot, Task,
};
use crate::site::Transition;
use crate::world::{ScopedId, reason};

/// A game that answers every arrival with a change of scene must not keep a death going for ever.
const MOST_DEPARTURES: u32 = 16;

/// This is how far the respawn of a reported death has come.
#[derive(Clone, Debug, Default)]
pub struct Attempts {
    /// How often it has set out for its destination.
    departures: u32,
    /// The checkpoint could not be reached, so the level's start serves.
    skips_checkpoint: bool,
}

impl Machine {
    /// Returns the operation that will bring back a player who is between a reported death and its
    /// respawn.
    pub fn death_of(&self, player: u32) -> Option<OpId> {
        let mut operations = self.operations.values();
        Some(operations.find(|op| op.revives.contains(&player))?.id)
    }

    /// Tells whether the game has asked for this player's respawn without reporting a death.
    pub fn is_respawning(&self, player: u32) -> bool {
        self.operations.values().any(|op| {
            op.holds_lock && op.kind == Kind::Respawn && op.player == player && op.death.is_none()
        })
    }

    /// A frame has ended, in which this many seconds of the game's own time have passed.
    pub fn handle_game_time(&mut self, seconds: f64) {
        for operation in self.operations.values_mut() {
            if let Some(Wait::Seconds(left)) = &mut operation.wait {
                *left -= seconds;
                if *left <= 0.0 {
                    operation.wait = None;
                }
            }
        }
    }

    pub(super) fn admit_death(
        &mut self,
        death: Death,
        seconds: f64,
        op: &mut Operation,
    ) -> Checked<Vec<Command>> {
        if self.operations.values().any(Operation::will_restore) {
            return Err(replaced());
        }
        op.check_player(Presence::Gone)?;
        op.site = self.sites.checkpoint(op.player).cloned();
        op.death = Some(Attempts::default());
        op.revives.push(op.player);
        if seconds > 0.0 {
            op.wait = Some(Wait::Seconds(seconds));
        } else {
            op.holds_lock = !self.is_busy();
        }
        op.then([Step::TakeTurn]);
        self.touches.retain(|(_, player)| *player != op.player);
        self.sites.note_death(op.player, death);
        Ok(vec![Command::announce(Notice::Died(op.player))])
    }

    /// A dead player uses no site and goes nowhere.
    pub(super) fn check_alive(&self, player: u32) -> Checked {
        match self.death_of(player) {
            Some(id) => {
                let message = format!("Player {player} is dead, until operation {id} has ended.");
                Err(Problem::new(Code::Busy, message))
            }
            None => Ok(()),
        }
    }

    /// Tells whether a load or a new game would get the lock now.
    pub fn can_replace_game(&self) -> bool {
        let mut operations = self.operations.values();
        operations.all(|op| !op.holds_lock || op.yields_lock())
    }

    /// A load or a new game takes the lock from a death that has not yet changed the world. The
    /// death waits its turn again, in case the load fails.
    pub(super) fn take_lock_from_death(&mut self) {
        let mut operations = self.operations.values_mut();
        if let Some(op) = operations.find(|op| op.holds_lock && op.yields_lock()) {
            (op.holds_lock, op.wait) = (false, None);
            op.steps = [Step::TakeTurn].into();
            self.commands.push_back(Command::Abandon(op.id));
        }
    }

    /// Ends the deaths of the game before, as a load or a new game restores the players.
    pub(super) fn end_deaths(&mut self) {
        for id in self.dying() {
            self.with_operation(id, |_, op| op.revives.clear());
            self.interrupt(id, replaced());
        }
    }

    pub(super) fn dying(&self) -> Vec<OpId> {
        let operations = self.operations.values();
        Vec::from_iter(operations.filter(|op| op.is_dying()).map(|op| op.id))
    }

    /// Takes the step [`Step::TakeTurn`].
    pub(super) fn take_turn(&self, op: &mut Operation) {
        let checkpoint = self.sites.checkpoint(op.player);
        let transition = checkpoint.and_then(|site| self.sites.record(site)?.respawn);
        op.holds_lock = true;
        op.then([Step::Do(Task::LeaveDrop(op.player))]);
        op.then(plan::transition(
            Kind::Respawn,
            transition.unwrap_or(Transition::NextFrame),
        ));
        op.then(departure());
    }

    /// Takes the step [`Step::SetOut`].
    pub(super) fn set_out(&mut self, op: &mut Operation) -> Checked {
        let attempts = op.death.get_or_insert_default();
        attempts.departures += 1;
        let checkpoint = self.sites.checkpoint(op.player).cloned();
        op.site = checkpoint.filter(|_| !attempts.skips_checkpoint);
        let trip = match op.site.clone() {
            Some(site) => {
                self.check_destination(&site, "a respawn point", |site| site.respawn)?;
                self.trip_to(site, Spot::RespawnPoint, op)?
            }
            None => self.trip_to_start(op.player)?,
        };
        op.then([Step::Depart(trip)]);
        Ok(())
    }

    fn trip_to_start(&self, player: u32) -> Checked<Trip> {
        let start = self
            .sites
            .death(player)
            .and_then(|death| death.start.clone());
        let start = start.ok_or_else(|| {
            let message = format!(
                "Player {player} has no checkpoint, and has not stood in any level. Activate a \
                 rest site first."
            );
            Problem::new(Code::NoCheckpoint, message)
        })?;
        let trip = Trip::within_world(player, Some(Spot::Pose(start.pose)));
        Ok(trip.with_world(start.world, self.sites.progress()))
    }

    /// Lets a death go on after a problem that would end any other respawn. Returns false if it
    /// can't.
    pub(super) fn outlast(&mut self, op: &mut Operation, problem: &Problem) -> bool {
        let is_dying = op.is_dying();
        let has_start = self.trip_to_start(op.player).is_ok();
        let Some(attempts) = &mut op.death else {
            return false;
        };
        match problem.code {
            // The destination is not chosen yet, or is reached already.
            Code::SceneChanged if !is_dying || op.steps.iter().any(Step::is_before_departure) => {
                return true;
            }
            Code::SceneChanged if attempts.departures < MOST_DEPARTURES => {}
            code if is_dying && op.site.is_some() && has_start && is_about_site(code) => {
                attempts.skips_checkpoint = true;
                let warning = format!(
                    "Player {} respawns at the level's start, since its checkpoint can't be \
                     reached. {problem}",
                    op.player
                );
                op.warnings.push(warning.clone());
                self.warn(warning);
            }
            _ => return false,
        }
        self.commands.push_back(Command::Abandon(op.id));
        (op.wait, op.timed_out) = (None, false);
        op.steps = vec![Step::Close; op.inner.len()].into();
        op.then([Step::Enter(Phase::Transition)]);
        op.then(departure());
        true
    }

    /// Returns the steps that revive each dead player of a trip, and reset the world for it.
    pub(super) fn revivals(&self, trip: &Trip, op: &Operation) -> Vec<Step> {
        let first = trip.spots.first().map(|(player, _)| *player);
        if op.kind == Kind::Respawn {
            return self.revival(op.player, trip.site(), Task::Revive(op.player));
        }
        let revival = |&player: &u32| {
            // The game may go on without the other players of a save.
            let revive = if first == Some(player) {
                Task::Revive(player)
            } else {
                Task::ReviveIfThere(player)
            };
            self.revival(player, self.sites.checkpoint(player), revive)
        };
        op.revives.iter().flat_map(revival).collect()
    }

    fn revival(&self, player: u32, site: Option<&ScopedId>, revive: Task) -> Vec<Step> {
        // The set-up of a site that is not loaded is unknown, so assume the usual one.
        let setup = site.and_then(|site| Some(self.sites.setup(site)?.respawn));
        let roll_back = site
            .and_then(|site| self.sites.roll_back(site, player))
            .filter(|_| setup.is_some_and(|setup| setup.roll_back_on_respawn));
        let region = match site {
            Some(site) => self.sites.record(site).map(|record| record.region.trim()),
            None => Some("*"),
        };
        let region = region.filter(|region| {
            setup.is_none_or(|setup| setup.reset_on_respawn) && !region.is_empty()
        });
        let death = self.sites.death(player);
        let mut steps = vec![Step::Commit, Step::Enter(Phase::Reset)];
        // A player that the game has freed can give up its amounts only once it is back.
        let drops = death.is_some_and(|death| !death.has_dropped);
        if drops {
            steps.extend([revive.clone(), Task::LeaveDrop(player)].map(Step::Do));
        }
        if let Some(ledger) = roll_back {
            steps.extend([Task::Restore(ledger.clone(), Cause::RollBack), revive].map(Step::Do));
            // The roll back has brought back amounts that are in the drop now.
            steps.extend(death.map(|_| Step::Do(Task::ClearDropped(player))));
        } else {
            // The player is revived first, so that the region's actors can find it.
            steps.extend((!drops).then_some(Step::Do(revive)));
            let reset = |region| plan::inner_reset(region, reason::PLAYER_DEATH);
            steps.extend(region.into_iter().flat_map(reset));
        }
        steps
    }

    /// The operation's players live again, or it has given up. If the game is quitting, their
    /// deaths stay in the progress for the last save.
    pub(super) fn forget_deaths(&mut self, op: &mut Operation) {
        for player in op.revives.drain(..).filter(|_| !self.is_quitting) {
            self.sites.forget_death(player);
        }
    }

    /// Warns if a `respawn` is about to be refused as busy, and that leaves its player dead.
    pub(super) fn note_refused_respawn(&mut self, player: u32) {
        let holder = self.operations.values().find(|op| op.holds_lock);
        let revives = |op: &&Operation| match op.kind {
            Kind::Respawn => op.player == player,
            kind => matches!(kind, Kind::Load | Kind::NewGame) || kind.is_opening(),
        };
        if let Some(op) = holder.filter(|op| !revives(op) && self.death_of(player).is_none()) {
            let cause = format!("operation {} ({}) was running", op.id, op.kind.as_str());
            self.warn(lost_death(player, &cause));
        }
    }

    /// Warns if a `respawn` ends early, and that leaves its player dead.
    pub(super) fn note_ended_respawn(&mut self, op: &Operation, problem: &Problem) {
        let has_arrived = matches!(op.phase, Phase::Capture | Phase::Save);
        let is_plain = op.kind == Kind::Respawn && op.death.is_none();
        if is_plain && problem.code == Code::SceneChanged && !has_arrived {
            let cause = format!("the game changed the scene during operation {}", op.id);
            self.warn(lost_death(op.player, &cause));
        }
    }

    fn warn(&mut self, message: String) {
        self.commands
            .push_back(Command::announce(Notice::Warning(message)));
    }
}

impl Operation {
    /// Tells whether this is a reported death whose player is not back yet.
    fn is_dying(&self) -> bool {
        self.death.is_some() && !self.revives.is_empty()
    }

    fn yields_lock(&self) -> bool {
        self.is_dying() && !self.committed
    }

    /// Tells whether the progress was replaced, and the actors are still to follow.
    fn will_restore(&self) -> bool {
        let ahead = self.steps.iter().filter_map(|step| match step {
            Step::Do(task) => Some(task),
            _ => None,
        });
        ahead.chain(self.task()).any(Task::replaces_game)
    }
}

impl Task {
    pub(super) fn replaces_game(&self) -> bool {
        matches!(self, Self::Restore(_, cause) if *cause != Cause::RollBack)
    }
}

impl Step {
    fn is_before_departure(&self) -> bool {
        matches!(self, Self::TakeTurn | Self::Do(Task::AwaitLevel))
    }
}

impl Request {
    pub(super) fn needs_living_player(&self) -> bool {
        matches!(
            self,
            Self::Activate(_)
                | Self::Interact(_)
                | Self::Rest(_)
                | Self::Respawn(_)
                | Self::Death(..)
                | Self::Travel(_)
                | Self::TravelNearby(_)
                | Self::GoTo(_)
        )
    }
}

/// The game may be between two scenes, so the way is chosen once the next one is there.
fn departure() -> [Step; 3] {
    [
        Step::Do(Task::AwaitLevel),
        Step::Do(Task::ReadFacts),
        Step::SetOut,
    ]
}

fn is_about_site(code: Code) -> bool {
    matches!(
        code,
        Code::UnknownSite
            | Code::NotActivated
            | Code::NotAllowed
            | Code::BrokenProfile
            | Code::NoPlace
            | Code::SiteMissing
            | Code::WorldMissing
            | Code::WorldMismatch
            | Code::RedirectCycle
    )
}

fn replaced() -> Problem {
    let message = "A load or a new game has brought the player back.";
    Problem::new(Code::AlreadyInState, message)
}

fn lost_death(player: u32, cause: &str) -> String {
    format!(
        "WSRF.respawn() left player {player} dead, because {cause}. Call WSRF.report_death() \
         instead, which waits its turn and outlasts a change of scene."
    )
}
