//! An [`Operation`] is one accepted request, with its remaining steps, its wait and its result.

use std::collections::VecDeque;

use super::death::Attempts;
use super::plan::Step;
use super::protocol::Checked;
use super::{
    Code, Facts, Kind, OpId, Outcome, Phase, Presence, Problem, Progress, Reply, Route, Status,
    Task, TaskId, Timeouts,
};
use crate::site::Transition;
use crate::world::{Ledger, Report, ScopedId, WorldId};

#[derive(Clone, Debug)]
pub struct Operation {
    pub id: OpId,
    pub kind: Kind,
    pub site: Option<ScopedId>,
    pub player: u32,
    pub facts: Facts,
    pub phase: Phase,
    pub steps: VecDeque<Step>,
    pub wait: Option<Wait>,
    pub holds_lock: bool,
    pub committed: bool,
    pub timed_out: bool,
    /// The operation has let go of the old game's level, so there is no way back to that game.
    pub has_left_game: bool,
    /// This is set if the operation is a reported death.
    pub death: Option<Attempts>,
    /// These players are dead until the operation has placed them.
    pub revives: Vec<u32>,
    /// A load keeps the save that it has read here, until it applies the save.
    pub loaded: Option<(Ledger, Progress)>,
    pub outcome: Option<Outcome>,
    pub has_ended: bool,
    /// The operation has spent this many seconds in its present `wait`.
    pub waited: f64,
    /// This is true if a frame has ended since the present phase began.
    pub frame_passed: bool,
    /// The wait for work in flight may last this much longer. It is `None` until that has begun.
    pub settle_seconds_left: Option<f64>,
    /// The operation no longer waits for work in flight.
    pub is_hurried: bool,
    /// These inner steps are open. Each has the number of warnings that came before it.
    pub inner: Vec<(Kind, usize)>,
    pub warnings: Vec<String>,
    /// This is the result's message if the operation succeeds.
    pub remark: &'static str,
    pub report: Option<Report>,
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug)]
pub enum Wait {
    Task {
        id: TaskId,
        task: Task,
    },
    Barrier(Transition),
    /// Work was in flight, so the operation looks again in the next frame.
    Frame,
    /// The player's death plays for this much more of the game's time.
    Seconds(f64),
}

impl Operation {
    pub fn new(kind: Kind, site: Option<ScopedId>, player: u32, facts: Facts) -> Self {
        Self {
            id: 0,
            kind,
            site,
            player,
            facts,
            phase: Phase::Validate,
            steps: VecDeque::new(),
            wait: None,
            holds_lock: false,
            committed: false,
            timed_out: false,
            has_left_game: false,
            death: None,
            revives: Vec::new(),
            loaded: None,
            outcome: None,
            has_ended: false,
            waited: 0.0,
            frame_passed: false,
            settle_seconds_left: None,
            is_hurried: false,
            inner: Vec::new(),
            warnings: Vec::new(),
            remark: "",
            report: None,
            problem: None,
        }
    }

    pub fn then(&mut self, steps: impl IntoIterator<Item = Step>) {
        self.steps.extend(steps);
    }

    pub fn prepend(&mut self, steps: Vec<Step>) {
        for step in steps.into_iter().rev() {
            self.steps.push_front(step);
        }
    }

    pub fn task(&self) -> Option<&Task> {
        match &self.wait {
            Some(Wait::Task { task, .. }) => Some(task),
            _ => None,
        }
    }

    pub fn is_ending(&self) -> bool {
        self.problem.is_some() || self.outcome.is_some()
    }

    pub fn is_writing(&self) -> bool {
        matches!(self.task(), Some(Task::Write(_)))
    }

    pub fn is_changing_actors(&self) -> bool {
        matches!(
            self.task(),
            Some(Task::Reset(..) | Task::Restore(..) | Task::Forget(_))
        )
    }

    pub fn will_write(&self) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step, Step::Do(Task::Write(_))))
    }

    /// Tells whether the world is in the tree. The game-wide world, whose ID is empty, always is.
    pub fn is_in(&self, world: &WorldId) -> bool {
        world.is_empty() || self.facts.worlds.contains(world)
    }

    /// Tells whether a load must change the main scene although the saved level may be in the tree.
    /// The level may be a title screen's backdrop, or lie in the main scene of another game mode,
    /// whose players and HUD are not those of the save.
    pub fn needs_other_host(&self, route: &Route) -> bool {
        let (Some(saved), Some(now)) = (route.main_scene(), &self.facts.scene) else {
            return false;
        };
        let is_same = saved.path == now.path || (!saved.uid.is_empty() && saved.uid == now.uid);
        self.kind == Kind::Load && !is_same
    }

    /// Says that a load leaves the game on the present screen. That is only worth a warning where
    /// the game has a player.
    pub fn note_no_place(&mut self) {
        if self.facts.player == Presence::Here {
            return;
        }
        self.remark = "The save holds no player's place and no checkpoint, so no level was opened. \
                       Open the first level from the game, after the load.";
        if self.facts.expects_player {
            self.warnings.push(self.remark.to_owned());
        }
    }

    pub fn check_player(&self, least: Presence) -> Checked {
        if self.facts.player == Presence::Here || self.facts.player == least {
            Ok(())
        } else {
            Err(Problem::no_player(self.player.into()))
        }
    }

    pub fn open_barrier(&mut self) -> bool {
        if matches!(self.wait, Some(Wait::Barrier(Transition::Manual))) {
            self.wait = None;
            return true;
        }
        let is_manual = |step: &Step| matches!(step, Step::Barrier(Transition::Manual));
        let at = self.steps.iter().position(is_manual);
        at.and_then(|at| self.steps.remove(at)).is_some()
    }

    /// Counts a frame against the present wait. Returns a problem once the wait has timed out.
    pub fn count_frame(&mut self, seconds: f64, timeouts: Timeouts) -> Option<Problem> {
        self.frame_passed = true;
        if matches!(self.wait, Some(Wait::Barrier(Transition::NextFrame))) {
            self.wait = None;
        }
        let (awaited, is_transition) = match self.wait.as_ref()? {
            Wait::Frame | Wait::Seconds(_) => return None,
            Wait::Barrier(_) => ("WSRF.continue_transition", true),
            Wait::Task { task, .. } => (task.awaited(), *task == Task::FadeOut),
        };
        let (limit, setting) = if is_transition {
            (timeouts.transition, "transition_timeout_seconds")
        } else {
            (timeouts.work, "timeout_seconds")
        };
        self.waited += seconds;
        (self.waited > limit).then(|| {
            let message = format!(
                "It waited {limit} s for {awaited}. If that needs longer, raise \
                 wsrf/operations/{setting}."
            );
            match self.task() {
                Some(Task::FindSite(_)) => Problem::new(Code::SiteMissing, message),
                Some(Task::FindSpawnPoint(..)) => Problem::new(Code::SpawnPointMissing, message),
                _ => Problem::new(Code::TimedOut, message),
            }
        })
    }

    pub fn take_reply(&mut self, reply: Reply) {
        match reply {
            Reply::Done | Reply::InFlight(_) => self.settle_seconds_left = None,
            Reply::Warnings(warnings) => self.warnings.extend(warnings),
            Reply::Facts(facts) => self.facts = facts,
            Reply::SpawnPoint(pose) => self.aim_at(pose),
            Reply::Report(report) => {
                self.warnings.extend(warnings_of(&report));
                self.report = Some(report);
            }
            Reply::Loaded {
                ledger,
                progress,
                warnings,
            } => {
                self.warnings.extend(warnings);
                self.loaded = Some((ledger, progress));
            }
        }
    }

    pub fn refusal(mut self, problem: Problem) -> Outcome {
        let status = Status::of_refusal(problem.code);
        self.problem = Some(problem);
        let outcome = self.outcome_as(self.kind, 0);
        Outcome { status, ..outcome }
    }

    pub fn outcome_as(&self, kind: Kind, earlier_warnings: usize) -> Outcome {
        let warnings: Vec<_> = self
            .warnings
            .iter()
            .skip(earlier_warnings)
            .cloned()
            .collect();
        let status = match &self.problem {
            Some(_) if self.timed_out => Status::TimedOut,
            Some(problem) => Status::of_failure(problem.code, self.phase),
            None if warnings.is_empty() => Status::Succeeded,
            None => Status::SucceededWithWarnings,
        };
        let Problem { code, message } = self
            .problem
            .clone()
            .unwrap_or_else(|| Problem::new(Code::Ok, self.remark));
        Outcome {
            id: self.id,
            kind,
            status,
            code,
            phase: self.phase,
            message,
            warnings,
            site: self.site.clone(),
            report: self.report.clone(),
        }
    }

    /// Tells whether the operation failed before it placed the player, so that the game must do so.
    pub fn needs_failure_hook(&self, outcome: &Outcome) -> bool {
        let was_under_way = match self.kind {
            Kind::Respawn | Kind::Travel | Kind::GoTo => true,
            Kind::Load => self.committed,
            _ => self.has_left_game,
        };
        // If only the save after the arrival failed, the player is already in the right place.
        let has_arrived = matches!(outcome.phase, Phase::Capture | Phase::Save);
        was_under_way && !has_arrived && matches!(outcome.status, Status::Failed | Status::TimedOut)
    }
}

/// Turns a report's warnings and failures into the warnings of an operation's result.
pub fn warnings_of(report: &Report) -> Vec<String> {
    let failures = report
        .failures
        .iter()
        .map(|failure| format!("{} was not restored: {}", failure.path, failure.message));
    report.warnings.iter().cloned().chain(failures).collect()
}
