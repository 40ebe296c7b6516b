//! Every operation goes through the [`Machine`] of this module.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::operation::{Operation, Wait};
use super::plan::Step;
use super::protocol::Checked;
use super::{
    Admission, Autosave, Code, Command, Facts, Kind, Notice, OpId, Phase, Problem, Reply, Request,
    SiteTable, Task, TaskId, Update,
};
use crate::site::SiteState;
use crate::world::ScopedId;

/// The machine runs operations without an engine or a clock.
///
/// - **Getters** change nothing: [`Self::is_busy`], [`Self::will_save`] and so on.
/// - **The game's calls**: [`Self::request`], [`Self::touch`], [`Self::cancel`] and so on. Each makes
///   at once the changes that the caller's next line must see.
/// - **Events** from the engine come in through the `handle_` methods.
/// - **Outputs**: after anything else, drain [`Self::poll_update`]. Later, and only while no reset is
///   half done, carry out [`Self::poll_command`] one at a time. Any method may be called in between.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// The table knows the loaded sites, and owns the [`Progress`](super::Progress) that is saved.
    pub sites: SiteTable,
    /// This knows whether a save is due, and whether saves are held.
    pub autosave: Autosave,
    pub(super) operations: BTreeMap<OpId, Operation>,
    /// This operation took the last step. It goes on until it must wait.
    pub(super) last_stepped: Option<OpId>,
    pub(super) commands: VecDeque<Command>,
    /// Refused requests emit their end after all other commands. Otherwise a game that asks again
    /// after each refusal would starve the operation that holds the lock.
    refused: VecDeque<OpId>,
    pub(super) updates: VecDeque<Update>,
    /// These players entered a site's area while the lock was held. They are handled once it is
    /// free.
    pub(super) touches: VecDeque<(ScopedId, u32)>,
    pub(super) last_operation: OpId,
    pub(super) last_task: TaskId,
    pub(super) is_quitting: bool,
}

/// An operation may wait this many seconds for a task, and for a transition.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    pub work: f64,
    pub transition: f64,
}

/// A frame counts for at most this many seconds, so that a breakpoint sets off no timeout.
pub const LONGEST_FRAME: f64 = 0.25;

impl Machine {
    /// Tells whether a rest, respawn, travel, load or new game holds the lock.
    pub fn is_busy(&self) -> bool {
        self.lock_holder().is_some()
    }

    pub fn lock_holder(&self) -> Option<(OpId, Kind)> {
        let holder = self.operations.values().find(|op| op.holds_lock)?;
        Some((holder.id, holder.kind))
    }

    /// Tells whether the machine has nothing to do, and so needs no frames.
    pub fn is_idle(&self) -> bool {
        self.operations.is_empty()
            && self.commands.is_empty()
            && self.touches.is_empty()
            && self.refused.is_empty()
    }

    /// Tells whether an operation has a save ahead of it whose write has not begun.
    pub fn will_save(&self) -> bool {
        self.operations.values().any(Operation::will_write)
    }

    /// Tells whether the operation still waits for this task. It stops waiting as soon as the task
    /// is abandoned, even before [`Command::Abandon`] is polled.
    pub fn awaits(&self, id: OpId, task: TaskId) -> bool {
        let wait = self.operations.get(&id).and_then(|op| op.wait.as_ref());
        matches!(wait, Some(Wait::Task { id, .. }) if *id == task)
    }

    /// Checks a request, takes the lock, and changes site states and checkpoints.
    pub fn request(&mut self, request: Request, player: u32, facts: Facts) -> Admission {
        let site = request.site().cloned();
        let mut operation = Operation::new(self.kind_of(&request), site, player, facts);
        match self.admit(request, &mut operation) {
            Ok(notices) => self.accept(operation, notices),
            Err(problem) => self.refuse(operation.kind, operation.site, problem),
        }
    }

    /// Refuses a request, and gives it an ID and a result like any other.
    pub fn refuse(&mut self, kind: Kind, site: Option<ScopedId>, problem: Problem) -> Admission {
        let mut operation = Operation::new(kind, site, 0, Facts::default());
        let admission = self.assign_id(&mut operation, false);
        let refusal = operation.refusal(problem);
        self.updates.push_back(Update::Result(Box::new(refusal)));
        self.refused.push_back(admission.id);
        admission
    }

    /// Handles a player who has entered a site's area. Returns `None` if that starts no operation,
    /// or if the touch must wait for the lock.
    pub fn touch(&mut self, site: ScopedId, player: u32, facts: Facts) -> Option<Admission> {
        self.check_alive(player).ok()?;
        let mut operation = Operation::new(Kind::Activate, Some(site.clone()), player, facts);
        match self.admit_touch(&site, &mut operation) {
            Ok(notices) => return Some(self.accept(operation, notices)),
            Err(Problem { code, .. }) => {
                let touch = (site, player);
                if code == Code::Busy && !self.touches.contains(&touch) {
                    self.touches.push_back(touch);
                }
            }
        }
        None
    }

    /// Makes the site the player's checkpoint. Returns false unless it is an activated respawn
    /// point.
    pub fn set_checkpoint(&mut self, site: &ScopedId, player: u32) -> bool {
        let is_respawn_point = self
            .sites
            .record(site)
            .is_some_and(|record| record.state == SiteState::Activated && record.respawn.is_some());
        if is_respawn_point {
            let commands = self.make_current(site, player, true);
            self.commands.extend(commands);
        }
        is_respawn_point
    }

    /// Ends a manual transition. The game may call this before the operation has begun to wait.
    pub fn continue_transition(&mut self, id: OpId) -> bool {
        self.operations
            .get_mut(&id)
            .is_some_and(Operation::open_barrier)
    }

    /// Cancels an operation. Returns false if it has ended, or has begun to change the world.
    pub fn cancel(&mut self, id: OpId) -> bool {
        let can_cancel = self
            .operations
            .get(&id)
            .is_some_and(|op| !op.committed && !op.is_ending());
        if can_cancel {
            let problem = Problem::new(Code::Cancelled, "It was cancelled by the game.");
            self.interrupt(id, problem);
        }
        can_cancel
    }

    /// The game itself has changed the scene. That cancels only an operation that holds the lock.
    pub fn handle_scene_change(&mut self) {
        self.hurry();
        self.touches.clear();
        self.interrupt_lock_holder(Problem::scene_changed());
    }

    /// The game is quitting, so no frame will follow. The operation that holds the lock is
    /// cancelled, so that the saves that wait for it can still be written.
    pub fn handle_quit(&mut self) {
        let problem = Problem::new(Code::Cancelled, "The game is quitting.");
        self.is_quitting = true;
        self.hurry();
        self.touches.clear();
        for id in self.dying() {
            self.interrupt(id, problem.clone());
        }
        self.interrupt_lock_holder(problem);
    }

    /// A frame has ended, and it took this many real seconds.
    pub fn handle_frame(&mut self, seconds: f64, timeouts: Timeouts) {
        let overdue: Vec<_> = self
            .operations
            .values_mut()
            .filter_map(|op| Some((op.id, op.count_frame(seconds.min(LONGEST_FRAME), timeouts)?)))
            .collect();
        for (id, problem) in overdue {
            self.with_operation(id, |machine, operation| {
                operation.timed_out = true;
                machine.fail(operation, problem);
            });
        }
    }

    /// A frame has ended, in which work in flight had this many seconds to go on. No operation
    /// waits for it longer than `limit`.
    pub fn handle_work_time(&mut self, seconds: f64, limit: f64) {
        for operation in self.operations.values_mut() {
            operation.count_settling(seconds.min(LONGEST_FRAME), limit);
        }
    }

    /// A task has ended. The answer of one that was abandoned is ignored.
    pub fn handle_done(&mut self, id: OpId, task: TaskId, result: Checked<Reply>) {
        if !self.awaits(id, task) {
            return;
        }
        self.with_operation(id, |machine, operation| {
            operation.wait = None;
            match result {
                Ok(Reply::InFlight(work)) => machine.keep_settling(operation, work),
                Ok(reply) => operation.take_reply(reply),
                Err(problem) => machine.fail(operation, problem),
            }
        });
    }

    /// The extension has panicked while it worked for this operation.
    pub fn handle_panic(&mut self, id: OpId) {
        self.with_operation(id, Self::give_up);
    }

    #[must_use]
    pub fn poll_update(&mut self) -> Option<Update> {
        self.updates.pop_front()
    }

    /// Returns the next command. Operations advance only as far as that command, so that game code
    /// can react to each one before the next step is taken.
    #[must_use]
    pub fn poll_command(&mut self) -> Option<Command> {
        while self.commands.is_empty() {
            let Some(id) = self.next_to_step() else {
                return self
                    .next_touch()
                    .or_else(|| self.refused.pop_front().map(Command::End));
            };
            self.with_operation(id, Self::step);
        }
        self.commands.pop_front()
    }

    fn next_to_step(&mut self) -> Option<OpId> {
        let last_stepped = self.last_stepped.and_then(|id| self.operations.get(&id));
        if last_stepped.is_some_and(Operation::is_changing_actors) {
            return None;
        }
        let mut turns = last_stepped.into_iter().chain(self.operations.values());
        // An operation that waits gives up its turn, so that operations whose waits end together go
        // on in the order of their IDs.
        self.last_stepped = turns.find(|op| self.can_step(op)).map(|op| op.id);
        self.last_stepped
    }

    fn can_step(&self, operation: &Operation) -> bool {
        let mut earlier = self.operations.range(..operation.id).map(|(_, op)| op);
        match (&operation.wait, operation.steps.front()) {
            (Some(_), _) => false,
            (None, Some(Step::TakeTurn)) => operation.holds_lock || !self.is_busy(),
            (None, Some(Step::AwaitLock)) => !earlier.any(|op| op.holds_lock),
            (None, Some(Step::AwaitWrites)) => !earlier.any(Operation::is_writing),
            (None, Some(Step::AwaitDeparture)) => {
                !self.operations.values().any(Operation::is_departing)
            }
            (None, Some(Step::Arrive(_))) => !earlier.any(|op| op.kind == Kind::ForgetWorld),
            (None, Some(Step::Settle(_))) => operation.holds_lock || self.may_settle(operation),
            (None, _) => true,
        }
    }

    fn next_touch(&mut self) -> Option<Command> {
        if self.is_busy() || self.is_resetting() {
            return None;
        }
        let (site, player) = self.touches.pop_front()?;
        Some(Command::Touch(site, player))
    }

    pub(super) fn is_resetting(&self) -> bool {
        self.operations
            .values()
            .any(|op| op.kind == Kind::Reset && op.outcome.is_none())
    }

    fn assign_id(&mut self, operation: &mut Operation, accepted: bool) -> Admission {
        self.last_operation += 1;
        operation.id = self.last_operation;
        Admission {
            id: operation.id,
            kind: operation.kind,
            site: operation.site.clone(),
            accepted,
        }
    }

    /// Starts an operation. `changes` announce what the request has already changed, so they are
    /// emitted however the operation ends.
    fn accept(&mut self, mut operation: Operation, changes: Vec<Command>) -> Admission {
        let admission = self.assign_id(&mut operation, true);
        let notice = Notice::Accepted(admission.kind);
        self.commands.push_back(Command::Tell(admission.id, notice));
        if !changes.is_empty() {
            operation.phase = match operation.kind {
                Kind::Discover => Phase::Discover,
                Kind::Respawn => Phase::Death,
                _ => Phase::Activate,
            };
            self.updates
                .push_back(Update::Phase(admission.id, operation.phase));
        }
        let changes = changes.into_iter().map(|change| change.of(admission.id));
        self.commands.extend(changes);
        self.operations.insert(admission.id, operation);
        admission
    }

    /// Sets the player's current site, and returns the commands that follow from that.
    pub(super) fn make_current(
        &mut self,
        site: &ScopedId,
        player: u32,
        checkpoint: bool,
    ) -> Vec<Command> {
        let moves = checkpoint && self.sites.would_move_checkpoint(site, player);
        // The set-up of a site that is not loaded is unknown, so assume that the site rolls back.
        let rolls_back = self
            .sites
            .setup(site)
            .is_none_or(|setup| setup.respawn.roll_back_on_respawn);
        let mut commands = Vec::new();
        if self.sites.make_current(site, player, checkpoint) {
            commands.push(Command::announce(Notice::BecameCurrent(
                site.clone(),
                player,
            )));
        }
        if moves && rolls_back {
            commands.push(Command::CaptureRollBack(site.clone(), player));
        }
        commands
    }

    /// Cancels the operation that holds the lock, unless it is a new game or is writing a save.
    /// Those two move no player, so they can safely run to their end.
    fn interrupt_lock_holder(&mut self, problem: Problem) {
        if let Some(op) = self.operations.values_mut().find(|op| op.holds_lock)
            && !op.fail_after_last_save(&problem)
            && op.kind != Kind::NewGame
            && !op.is_writing()
        {
            let id = op.id;
            self.interrupt(id, problem);
        }
    }

    /// Fails the operation, and sets its result and releases the lock at once. Only a reported
    /// death may go on.
    pub(super) fn interrupt(&mut self, id: OpId, problem: Problem) {
        self.with_operation(id, |machine, operation| {
            operation.loaded = None;
            machine.fail(operation, problem);
            while operation.problem.is_some() && operation.outcome.is_none() {
                machine.step(operation);
            }
        });
    }

    /// Lends an operation together with the rest of the machine, and drops the operation if it
    /// ends. A panic fails the operation, which would otherwise be lost without an end.
    pub(super) fn with_operation(
        &mut self,
        id: OpId,
        change: impl FnOnce(&mut Self, &mut Operation),
    ) {
        if let Some(mut operation) = self.operations.remove(&id) {
            if catch_unwind(AssertUnwindSafe(|| change(self, &mut operation))).is_err() {
                self.give_up(&mut operation);
            }
            if !operation.has_ended {
                self.operations.insert(id, operation);
            }
        }
    }

    /// Copies the progress into each waiting save, so that a save that was requested before a new
    /// game still holds the old game.
    pub(super) fn keep_progress_for_saves(&mut self) {
        for step in self.operations.values_mut().flat_map(|op| &mut op.steps) {
            if let Step::Do(Task::Capture(progress @ None)) = step {
                *progress = Some(self.sites.progress().clone());
            }
        }
    }
}
