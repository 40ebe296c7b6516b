//! A save waits for work in flight, such as a gate that is opening, and so does a change of world.
//!
//! The operation asks the extension once in each frame whether that work goes on. It stops asking
//! when the answer is no, when its time is up, or when it is hurried.

use super::operation::{Operation, Wait};
use super::plan::Step;
use super::{Command, Kind, Machine, Notice, Task, Work};

impl Machine {
    /// Tells whether an operation that has no lock may look for work in flight, and so go on to its
    /// capture. Saves keep their order, and none is captured in the middle of a rest or a trip.
    pub(super) fn may_settle(&self, operation: &Operation) -> bool {
        self.operations.values().all(|other| {
            let is_ahead = other.id < operation.id && other.is_settling(Work::All);
            // A load or a new game lets the saves that were asked before it go first.
            let is_half_way = other.holds_lock
                && other.committed
                && !matches!(other.kind, Kind::Load | Kind::NewGame);
            !is_ahead && !is_half_way
        })
    }

    /// Ends the wait of every operation, since the world that it waits in is about to go.
    pub(super) fn hurry(&mut self) {
        for operation in self.operations.values_mut() {
            operation.hurry();
        }
    }

    /// Makes the operation ask again in the next frame. A save that waits opens the lock, so that
    /// it keeps no one from playing or dying.
    pub(super) fn keep_settling(&mut self, operation: &mut Operation, work: Work) {
        operation.prepend(vec![Step::Settle(work)]);
        operation.wait = (!operation.is_hurried).then_some(Wait::Frame);
        if work == Work::All && std::mem::take(&mut operation.holds_lock) {
            let notice = Command::Tell(operation.id, Notice::Unlocked);
            self.commands.push_back(notice);
        }
    }
}

impl Operation {
    pub(super) fn hurry(&mut self) {
        self.is_hurried = true;
        self.wait.take_if(|wait| matches!(wait, Wait::Frame));
    }

    pub(super) fn is_settling(&self, work: Work) -> bool {
        matches!(self.steps.front(), Some(Step::Settle(next)) if *next == work)
    }

    /// Takes the step [`Step::Settle`].
    pub(super) fn settle(&mut self, work: Work) {
        if self.is_hurried || self.settle_seconds_left.is_some_and(|left| left <= 0.0) {
            self.settle_seconds_left = None;
        } else {
            self.prepend(vec![Step::Do(Task::LookFor(work))]);
        }
    }

    /// Counts a frame against the wait for work in flight, which lasts at most `limit` seconds.
    pub(super) fn count_settling(&mut self, seconds: f64, limit: f64) {
        if matches!(self.steps.front(), Some(Step::Settle(_))) {
            *self.settle_seconds_left.get_or_insert(limit) -= seconds;
            self.wait.take_if(|wait| matches!(wait, Wait::Frame));
        }
    }
}
