//! One accepted operation, and what each of its steps does.

use std::collections::VecDeque;

use super::plan::{self, Step, Trip};
use super::protocol::Checked;
use super::{
    Cause, Code, Command, Facts, Journey, Kind, Machine, Notice, OpId, Outcome, Phase, Presence,
    Problem, Reply, Status, Task, TaskId, Timeouts, Transition, Update,
};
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
    /// A save that was read, until it is adopted.
    pub loaded: Option<(Ledger, Journey)>,
    pub outcome: Option<Outcome>,
    pub has_ended: bool,
    /// The seconds spent in `wait`.
    waited: f64,
    /// Whether a frame has ended since the transition began.
    frame_passed: bool,
    /// The inner steps that are open, each with the number of warnings before it.
    inner: Vec<(Kind, usize)>,
    warnings: Vec<String>,
    report: Option<Report>,
    problem: Option<Problem>,
}

#[derive(Clone, Debug)]
pub enum Wait {
    Task { id: TaskId, task: Task },
    Barrier(Transition),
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
            loaded: None,
            outcome: None,
            has_ended: false,
            waited: 0.0,
            frame_passed: false,
            inner: Vec::new(),
            warnings: Vec::new(),
            report: None,
            problem: None,
        }
    }

    pub fn then(&mut self, steps: impl IntoIterator<Item = Step>) {
        self.steps.extend(steps);
    }

    fn first(&mut self, steps: Vec<Step>) {
        (steps.into_iter().rev()).for_each(|step| self.steps.push_front(step));
    }

    fn task(&self) -> Option<&Task> {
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
        matches!(self.task(), Some(Task::Reset(..) | Task::Restore(..)))
    }

    pub fn will_capture(&self) -> bool {
        (self.steps.iter()).any(|step| matches!(step, Step::Do(Task::Write(_))))
    }

    /// The game-wide world, whose ID is empty, is everywhere.
    pub fn is_in(&self, world: &WorldId) -> bool {
        world.is_empty() || self.facts.worlds.contains(world)
    }

    /// A level may also stand behind a title screen or in another mode's main scene, whose players and
    /// HUD are not those of the save.
    fn needs_other_host(&self, route: &super::Route) -> bool {
        let saved = route.host.as_ref().and_then(|host| host.scene.as_ref());
        let differs = saved
            .zip(self.facts.scene.as_ref())
            .is_some_and(|(saved, now)| {
                saved.path != now.path && (saved.uid.is_empty() || saved.uid != now.uid)
            });
        self.kind == Kind::Load && differs
    }

    pub fn check_player(&self, least: Presence) -> Checked {
        match self.facts.player == Presence::Here || self.facts.player == least {
            true => Ok(()),
            false => Err(Problem::no_player(self.player.into())),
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

    /// Lets a frame pass. Gives the problem once the wait has lasted too long.
    pub fn age(&mut self, seconds: f64, timeouts: Timeouts) -> Option<Problem> {
        self.frame_passed = true;
        if matches!(self.wait, Some(Wait::Barrier(Transition::NextFrame))) {
            self.wait = None;
        }
        let (awaited, limit, setting) = match self.wait.as_ref()? {
            Wait::Barrier(_) => (
                "WSRF.continue_transition",
                timeouts.transition,
                "transition_",
            ),
            Wait::Task { task, .. } if *task == Task::FadeOut => {
                (task.awaited(), timeouts.transition, "transition_")
            }
            Wait::Task { task, .. } => (task.awaited(), timeouts.work, ""),
        };
        self.waited += seconds;
        (self.waited > limit).then(|| {
            let message = format!(
                "It waited {limit} s for {awaited}. If that needs longer, raise \
                 wsrf/operations/{setting}timeout_seconds."
            );
            match self.task() {
                Some(Task::FindSite(_)) => Problem::new(Code::SiteMissing, message),
                _ => Problem::new(Code::TimedOut, message),
            }
        })
    }

    pub fn take_reply(&mut self, reply: Reply) {
        match reply {
            Reply::Done => {}
            Reply::Warnings(warnings) => self.warnings.extend(warnings),
            Reply::Facts(facts) => self.facts = facts,
            Reply::Report(report) => {
                self.warnings.extend(warnings_of(&report));
                self.report = Some(report);
            }
            Reply::Loaded {
                ledger,
                journey,
                warnings,
            } => {
                self.warnings.extend(warnings);
                self.loaded = Some((ledger, journey));
            }
        }
    }

    pub fn refusal(mut self, problem: Problem) -> Outcome {
        let status = Status::of_refusal(problem.code);
        self.problem = Some(problem);
        let outcome = self.outcome_as(self.kind, 0);
        Outcome { status, ..outcome }
    }

    fn outcome_as(&self, kind: Kind, earlier_warnings: usize) -> Outcome {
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
        let Problem { code, message } =
            (self.problem.clone()).unwrap_or_else(|| Problem::new(Code::Ok, ""));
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

    /// Whether the game must now find the player a place itself.
    fn is_stranded(&self, outcome: &Outcome) -> bool {
        let was_under_way = match self.kind {
            Kind::Respawn | Kind::Travel => true,
            Kind::Load => self.committed,
            _ => false,
        };
        // A player whose arrival could not be saved stands where it should.
        let has_arrived = matches!(outcome.phase, Phase::Capture | Phase::Save);
        was_under_way && !has_arrived && matches!(outcome.status, Status::Failed | Status::TimedOut)
    }
}

/// What a report has to say to someone who reads only the result.
pub fn warnings_of(report: &Report) -> Vec<String> {
    let failures = (report.failures.iter())
        .map(|failure| format!("{} was not restored: {}", failure.path, failure.message));
    report.warnings.iter().cloned().chain(failures).collect()
}

impl Machine {
    /// Drops what `op` had left to do, but for closing what it has opened.
    pub(super) fn fail(&mut self, op: &mut Operation, problem: Problem) {
        op.wait = None;
        op.steps.clear();
        self.commands.push_back(Command::Abandon(op.id));
        if op.outcome.is_some() {
            return;
        }
        // A save whose level is gone is still loaded, for the game's fallback to start from.
        if op.loaded.is_some() && op.phase == Phase::ChangeWorld {
            op.then([Step::Adopt, Step::Enter(op.phase), Step::Fail(problem)]);
            return;
        }
        op.problem = Some(problem);
        op.then(vec![Step::Close; op.inner.len()]);
    }

    pub(super) fn step(&mut self, op: &mut Operation) {
        match op.steps.pop_front() {
            Some(step) => {
                if let Err(problem) = self.take(step, op) {
                    self.fail(op, problem);
                }
            }
            None if op.outcome.is_none() => self.conclude(op),
            None => self.end(op),
        }
    }

    /// Sets the result and opens the lock, so that the failure hook may ask for another trip.
    fn conclude(&mut self, op: &mut Operation) {
        let outcome = op.outcome_as(op.kind, 0);
        (self.updates).push_back(Update::Result(Box::new(outcome.clone())));
        op.holds_lock = false;
        match op.is_stranded(&outcome) {
            true => op.then([Step::Do(Task::HandleFailure)]),
            false => self.end(op),
        }
        op.outcome = Some(outcome);
    }

    fn end(&mut self, op: &mut Operation) {
        op.has_ended = true;
        self.commands.push_back(Command::End(op.id));
    }

    fn take(&mut self, step: Step, op: &mut Operation) -> Checked {
        match step {
            Step::Enter(phase) => {
                op.phase = phase;
                op.frame_passed = false;
                self.updates.push_back(Update::Phase(op.id, phase));
            }
            Step::Tell(notice) => {
                if let Notice::ResetStarted(request) = &notice {
                    op.report = Some(Report::new(request.clone()));
                }
                self.commands.push_back(Command::Tell(op.id, notice));
            }
            Step::Do(task) => {
                if matches!(task, Task::EnterWorld(..)) {
                    self.touches.clear();
                }
                self.last_task += 1;
                let id = self.last_task;
                (self.commands).push_back(Command::Do(op.id, id, task.clone()));
                (op.wait, op.waited) = (Some(Wait::Task { id, task }), 0.0);
            }
            Step::Fail(problem) => return Err(problem),
            Step::Commit => op.committed = true,
            Step::Open(kind) => op.inner.push((kind, op.warnings.len())),
            Step::Close => {
                if let Some((kind, earlier_warnings)) = op.inner.pop() {
                    let outcome = Box::new(op.outcome_as(kind, earlier_warnings));
                    (self.commands).push_back(Command::Tell(op.id, Notice::StepEnded(outcome)));
                }
            }
            Step::Barrier(Transition::NextFrame) if op.frame_passed => {}
            Step::Barrier(transition) => {
                (op.wait, op.waited) = (Some(Wait::Barrier(transition)), 0.0)
            }
            Step::AwaitLock | Step::AwaitWrites => {}
            Step::Unlock => op.holds_lock = false,
            Step::CheckSite => _ = op.site.as_ref().map(|site| self.loaded(site)).transpose()?,
            Step::CheckPlayer => op.check_player(Presence::Here)?,
            Step::CheckReport => {
                if let Some(failure) = op.report.iter().flat_map(|report| &report.failures).next() {
                    let message = format!("{} was not reset: {}", failure.path, failure.message);
                    return Err(Problem::new(Code::ResetFailed, message));
                }
            }
            Step::Resume => {
                if let Some((_, journey)) = &op.loaded {
                    let trip = Trip::resuming(journey, op.facts.resume_in_place);
                    op.site = trip.site().cloned();
                    op.first(vec![Step::Depart(trip)]);
                }
            }
            Step::Depart(mut trip) => {
                let is_loaded = (trip.site()).is_some_and(|site| self.book.setup(site).is_some());
                trip.world.take_if(|(world, route)| {
                    (is_loaded || op.is_in(world)) && !op.needs_other_host(route)
                });
                op.first(trip.departure(op.kind));
            }
            Step::Adopt => self.adopt(op),
            Step::Arrive(trip) => self.arrive(&trip, op)?,
            Step::MakeCurrent { checkpoint } => {
                if let Some(site) = &op.site {
                    let commands = self.make_current(site, op.player, checkpoint);
                    self.commands.extend(commands);
                }
            }
            Step::Mark(site, player) => self.commands.push_back(Command::Mark(site, player)),
            Step::Menu => {
                // While a save was being written, the player may have died or left.
                let site = (op.site.clone()).filter(|site| self.book.setup(site).is_some());
                if let Some(site) = site.filter(|_| !self.is_busy()) {
                    let open = Task::OpenMenu(site, op.player);
                    op.first(vec![Step::Commit, Step::Enter(Phase::Menu), Step::Do(open)]);
                }
            }
        }
        Ok(())
    }

    fn adopt(&mut self, op: &mut Operation) {
        let Some((ledger, journey)) = op.loaded.take() else {
            return;
        };
        self.touches.clear();
        let changes = self.book.replace(journey, &ledger);
        let mut steps = plan::restore(ledger, Cause::Load);
        steps.push(Step::Tell(Notice::StatesReplaced));
        steps.extend(changes.into_iter().map(Step::Tell));
        op.first(steps);
    }

    fn arrive(&mut self, trip: &Trip, op: &mut Operation) -> Checked {
        let placement = trip.placement(op.kind);
        let Some(site) = trip.site().filter(|_| op.kind != Kind::Load) else {
            if op.kind == Kind::Respawn {
                op.then(plan::death(op.player, Some("*"), None));
            }
            op.then(placement);
            return Ok(());
        };
        let setup = self.loaded(site)?;
        let mut saves = setup.save.save_on_travel;
        if op.kind == Kind::Respawn {
            saves = setup.save.save_on_respawn;
            let rolls_back = setup.respawn.roll_back_on_respawn;
            let mark = self.book.marked(site, op.player).filter(|_| rolls_back);
            let region = (self.book.record(site).map(|record| record.region.trim()))
                .filter(|region| setup.respawn.reset_on_respawn && !region.is_empty());
            op.then(plan::death(op.player, region, mark.cloned()));
        }
        let checkpoint = op.kind == Kind::Travel && setup.travel.travel_sets_checkpoint;
        op.then(placement);
        op.then([Step::MakeCurrent { checkpoint }]);
        op.then(plan::automatic_save(setup, saves, &op.facts));
        Ok(())
    }
}
