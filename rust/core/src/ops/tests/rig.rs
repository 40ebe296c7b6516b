//! The rig is a game of two worlds that answers the machine's commands and checks its invariants.

use std::collections::BTreeMap;

use crate::ops::*;
use crate::site::Setup;
use crate::world::{Failure, FileRef, Ledger, Report, ScopedId, WorldId};

const TIMEOUTS: Timeouts = Timeouts {
    work: 1.0,
    transition: 2.0,
};

/// The wait for work in flight ends after this many frames.
pub const SETTLE_FRAMES: usize = 6;
const FRAME_SECONDS: f64 = 0.25;

pub fn camp() -> ScopedId {
    ScopedId::new("forest", "camp")
}

pub fn tower() -> ScopedId {
    ScopedId::new("forest", "tower")
}

pub fn cave() -> ScopedId {
    ScopedId::new("mines", "cave")
}

pub fn go_to(level: &str, spawn_point: &str) -> Request {
    Request::GoTo(Destination {
        level: level.into(),
        spawn_point: spawn_point.into(),
        ..Destination::default()
    })
}

/// In the rig, a scene's path is its world's ID.
pub fn scene(world: &str) -> FileRef {
    FileRef {
        uid: String::new(),
        path: world.to_owned(),
    }
}

/// The player dies in the forest, and lies there for this many seconds.
pub fn death(seconds: f64) -> Request {
    let place = |x| {
        let (world, pose) = ("forest".into(), Pose::Flat([1.0, 0.0, 0.0, 1.0, x, 0.0]));
        Some(Place { world, pose })
    };
    let death = Death {
        ground: place(9.0),
        start: place(0.0),
        has_dropped: false,
    };
    Request::Death(death, seconds)
}

#[derive(Clone, Default)]
pub struct Rig {
    pub machine: Machine,
    /// Every site has this set-up.
    pub setup: Setup,
    pub facts: Facts,
    /// The log lists the signals and tasks by name.
    pub log: Vec<String>,
    pub ops: BTreeMap<OpId, Trace>,
    /// If this is true, each task that may wait takes a frame.
    pub is_slow: bool,
    /// The tasks of these operations never end, and nobody continues their transitions.
    pub stalled: Vec<OpId>,
    /// The task of this name fails with this code.
    pub failing: Option<(&'static str, Code)>,
    pub actor_fails: bool,
    /// This work goes on for so many more frames. `Work::All` stands for a tween.
    pub in_flight: Option<(Work, usize)>,
    pub saved: Progress,
    /// The player has this much to drop.
    pub souls: i64,
    captured: Progress,
    waiting: BTreeMap<OpId, (TaskId, Task)>,
    resetting: Option<OpId>,
}

/// A trace records what has happened to one operation.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub accepted: bool,
    pub phases: Vec<Phase>,
    pub tasks: Vec<String>,
    pub outcome: Option<Outcome>,
    pub starts: usize,
    pub ends: usize,
    pub saves_completed: usize,
}

impl Rig {
    /// Starts a game in the forest, with no site discovered.
    pub fn new(change: impl FnOnce(&mut Setup)) -> Self {
        let mut rig = Self::default();
        change(&mut rig.setup);
        rig.facts.player = Presence::Here;
        rig.facts.routes = SaveRoutes::FILE;
        rig.enter(&"forest".into());
        rig
    }

    /// Starts a game in the forest, with the cave and then the tower activated and saved.
    pub fn explored(change: impl FnOnce(&mut Setup)) -> Self {
        let mut rig = Self::new(|_| {});
        for site in [cave(), tower()] {
            rig.enter(&site.world);
            rig.play(Request::Activate(site));
        }
        change(&mut rig.setup);
        rig.enter(&"forest".into());
        rig.log.clear();
        rig.ops.clear();
        rig
    }

    pub fn enter(&mut self, world: &WorldId) {
        self.facts.worlds = vec![world.clone()];
        self.facts.levels = vec![(world.clone(), Route::default())];
        for id in [camp(), tower(), cave()] {
            let mut site = LoadedSite::default();
            (site.record.region, site.setup) = ("*".into(), self.setup.clone());
            site.route.get_or_insert_default().scene = Some(scene(&id.world));
            if id.world == *world {
                self.machine.sites.describe(id, site);
            } else {
                self.machine.sites.unload(&id);
            }
        }
    }

    pub fn ask(&mut self, request: Request) -> OpId {
        let before = self.machine.sites.progress().clone();
        let admission = self.machine.request(request, 0, self.facts.clone());
        assert!(admission.accepted || *self.machine.sites.progress() == before);
        self.open(&admission);
        admission.id
    }

    pub fn touch(&mut self, site: ScopedId) {
        if let Some(admission) = self.machine.touch(site, 0, self.facts.clone()) {
            self.open(&admission);
        }
    }

    fn open(&mut self, admission: &Admission) {
        self.ops.entry(admission.id).or_default().accepted = admission.accepted;
        self.update();
        assert_eq!(
            self.ops[&admission.id].outcome.is_none(),
            admission.accepted
        );
    }

    /// Makes a request, and runs until the machine is idle.
    pub fn play(&mut self, request: Request) -> Outcome {
        let id = self.ask(request);
        self.settle();
        self.outcome(id)
    }

    pub fn outcome(&self, id: OpId) -> Outcome {
        self.ops[&id].outcome.clone().unwrap()
    }

    /// Carries out one command or, with none, lets a frame pass. Returns false if the machine is
    /// idle.
    pub fn step(&mut self) -> bool {
        self.update();
        if self.machine.is_idle() {
            return false;
        }
        let command = self.machine.poll_command();
        self.update();
        match command {
            Some(command) => self.carry_out(command),
            None => self.frame(),
        }
        assert!(
            self.machine
                .operations
                .values()
                .filter(|op| op.holds_lock)
                .count()
                <= 1
        );
        true
    }

    pub fn settle(&mut self) {
        assert!(
            (0..5000).any(|_| !self.step()),
            "it never settles: {:?}",
            self.log
        );
        assert!(!self.machine.is_busy() && self.resetting.is_none() && self.waiting.is_empty());
        assert_eq!(self.machine.death_of(0), None);
        assert!(self.machine.is_quitting || self.machine.sites.death(0).is_none());
        for trace in self.ops.values() {
            let outcome = trace.outcome.as_ref().unwrap();
            let count = |name: &str| trace.tasks.iter().filter(|task| *task == name).count();
            assert_eq!(
                (trace.starts, trace.ends),
                (trace.accepted.into(), 1),
                "{trace:?}"
            );
            assert!(
                count("Capture") <= 1 && count("Write") <= count("Capture"),
                "{trace:?}"
            );
            assert!(
                (count("Write")..=1).contains(&trace.saves_completed),
                "{trace:?}"
            );
            let is_trip = matches!(outcome.kind, Kind::Respawn | Kind::Travel | Kind::GoTo);
            let has_failed = matches!(outcome.status, Status::Failed | Status::TimedOut);
            if is_trip || !has_failed {
                let needs_failure_hook = has_failed && !outcome.is_failed_save();
                assert_eq!(
                    count("HandleFailure"),
                    usize::from(needs_failure_hook),
                    "{trace:?}"
                );
            }
        }
    }

    fn update(&mut self) {
        while let Some(update) = self.machine.poll_update() {
            match update {
                Update::Phase(id, phase) => self.ops.entry(id).or_default().phases.push(phase),
                Update::Result(outcome) => {
                    let trace = self.ops.entry(outcome.id).or_default();
                    assert_eq!(trace.outcome.replace(*outcome), None, "a second result");
                }
            }
        }
    }

    fn frame(&mut self) {
        self.log.push("frame".into());
        self.machine.handle_frame(FRAME_SECONDS, TIMEOUTS);
        let limit = SETTLE_FRAMES as f64 * FRAME_SECONDS;
        self.machine.handle_work_time(FRAME_SECONDS, limit);
        self.machine.handle_game_time(FRAME_SECONDS);
        if let Some((_, frames)) = &mut self.in_flight {
            *frames = frames.saturating_sub(1);
        }
        let moving: Vec<_> = self
            .ops
            .keys()
            .copied()
            .filter(|id| !self.stalled.contains(id))
            .collect();
        for id in moving {
            self.machine.continue_transition(id);
            if let Some((number, task)) = self.waiting.remove(&id) {
                self.finish(id, number, task);
            }
        }
    }

    fn carry_out(&mut self, command: Command) {
        match command {
            Command::Tell(id, notice) => self.log_notice(id, &notice),
            Command::Do(id, number, Task::LookFor(work)) => {
                let reply = match self.in_flight {
                    Some((going, 1..)) if going == work || work == Work::All => {
                        Reply::InFlight(work)
                    }
                    _ => Reply::Done,
                };
                self.machine.handle_done(id, number, Ok(reply));
            }
            Command::Do(id, number, task) => {
                let trace = self.ops.get_mut(&id).unwrap();
                assert!(
                    trace.outcome.is_none() || task == Task::HandleFailure,
                    "{task:?} after the end"
                );
                trace.tasks.push(name(&task));
                self.log.push(name(&task));
                let is_instant = matches!(
                    task,
                    Task::ReadFacts | Task::Capture(_) | Task::OpenMenu(..) | Task::Act
                );
                if !is_instant && (self.is_slow || self.stalled.contains(&id)) {
                    assert!(self.waiting.insert(id, (number, task)).is_none());
                } else {
                    self.finish(id, number, task);
                }
            }
            // An abandoned task may still answer.
            Command::Abandon(id) => {
                if let Some((number, _)) = self.waiting.remove(&id) {
                    self.machine.handle_done(id, number, Ok(Reply::Done));
                }
            }
            Command::CaptureRollBack(site, player) => {
                self.log.push("CaptureRollBack".into());
                self.machine
                    .sites
                    .keep_roll_back(site, player, Ledger::default());
            }
            Command::Touch(site, _) => self.touch(site),
            Command::End(id) => {
                assert_ne!(self.machine.lock_holder().map(|holder| holder.0), Some(id));
                self.log.push(format!("End {id}"));
                self.ops.get_mut(&id).unwrap().ends += 1;
                if self.ops[&id].accepted {
                    self.complete(&self.outcome(id));
                }
            }
        }
    }

    fn log_notice(&mut self, id: OpId, notice: &Notice) {
        self.log.push(match notice {
            Notice::Advanced(_, state) => name(state),
            Notice::StepEnded(outcome) => format!("{} ended", outcome.kind.as_str()),
            _ => name(notice),
        });
        match notice {
            Notice::Accepted(_) => self.ops.get_mut(&id).unwrap().starts += 1,
            Notice::ResetStarted(_) => {
                assert_eq!(self.resetting.replace(id), None, "resets overlap");
            }
            Notice::StepEnded(outcome) => self.complete(outcome),
            _ => {}
        }
    }

    fn complete(&mut self, outcome: &Outcome) {
        match outcome.kind {
            Kind::Reset if outcome.report.is_some() => {
                assert_eq!(self.resetting.take(), Some(outcome.id));
            }
            Kind::Save => self.ops.get_mut(&outcome.id).unwrap().saves_completed += 1,
            _ => {}
        }
    }

    fn finish(&mut self, id: OpId, number: TaskId, task: Task) {
        let result = match self.failing {
            Some((failing, code)) if failing == name(&task) => {
                Err(Problem::new(code, "It failed."))
            }
            _ => self.perform(task),
        };
        self.machine.handle_done(id, number, result);
    }

    fn perform(&mut self, task: Task) -> Result<Reply, Problem> {
        match task {
            Task::ReadFacts => return Ok(Reply::Facts(self.facts.clone())),
            Task::Read => {
                let (ledger, progress, warnings) =
                    (Ledger::default(), self.saved.clone(), Vec::new());
                return Ok(Reply::Loaded {
                    ledger,
                    progress,
                    warnings,
                });
            }
            Task::Reset(request, _) => {
                let mut report = Report::new(request);
                let (id, path, message) = (camp(), "Enemy".into(), "No.".into());
                report
                    .failures
                    .extend(self.actor_fails.then_some(Failure { id, path, message }));
                return Ok(Reply::Report(report));
            }
            Task::FindSite(site) if self.machine.sites.setup(&site).is_none() => {
                return Err(Problem::new(Code::SiteMissing, "It is gone."));
            }
            Task::FindSpawnPoint(_, name) if !name.is_empty() => {
                return Ok(Reply::SpawnPoint(Pose::Flat([0.0; 6])));
            }
            Task::EnterWorld(world, _) => self.enter(&world),
            Task::OpenScene(scene) => self.enter(&scene.path.into()),
            Task::EnsurePlayer(_) | Task::Revive(_) => self.facts.player = Presence::Here,
            Task::LeaveDrop(player) if self.facts.player == Presence::Here => {
                let amounts = [("souls".into(), Amount::Whole(self.souls))];
                if self.machine.sites.leave_drop(player, amounts.into(), None) {
                    self.souls = 0;
                }
            }
            Task::Capture(progress) => {
                let halfway = self
                    .machine
                    .operations
                    .values()
                    .find(|op| op.holds_lock && op.committed);
                let is_clean = |op: &&operation::Operation| {
                    matches!(op.phase, Phase::Validate | Phase::Capture)
                };
                assert!(
                    halfway.as_ref().is_none_or(is_clean),
                    "a capture in {halfway:?}"
                );
                self.captured = progress.unwrap_or_else(|| self.machine.sites.progress().clone());
            }
            Task::Write(_) => self.saved = self.captured.clone(),
            _ => {}
        }
        Ok(Reply::Done)
    }
}

/// Returns the name of an enum's variant.
fn name(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}")
        .chars()
        .take_while(|letter| letter.is_alphabetic())
        .collect()
}
