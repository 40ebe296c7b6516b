//! This module decides when an automatic save is made, and holds saves back during a cutscene.
//!
//! A save that is held back is no operation. It is only noted as due, so nothing waits for it.

use std::collections::BTreeSet;

use super::operation::Operation;
use super::plan::Step;
use super::protocol::Checked;
use super::{Code, Kind, Machine, OpId, Phase, Problem, Task};

/// A save begins this many seconds after it became due. All that happens meanwhile shares it.
const DELAY: f64 = 1.0;

#[derive(Clone, Debug, Default)]
pub struct Autosave {
    /// The game holds saves for these reasons.
    holds: BTreeSet<String>,
    /// A save is due, and begins in this many seconds.
    due_in: Option<f64>,
    /// The game has been played for this many seconds since its last automatic save.
    unsaved_seconds: f64,
    /// This is true from `end_game` until the next start or load.
    has_ended: bool,
}

impl Autosave {
    /// Asks for a save soon.
    pub fn make_due(&mut self) {
        if !self.has_ended {
            self.due_in.get_or_insert(DELAY);
        }
    }

    pub fn is_due(&self) -> bool {
        self.due_in.is_some()
    }

    /// Tells whether saves are neither held nor ended.
    pub fn is_allowed(&self) -> bool {
        self.holds.is_empty() && !self.has_ended
    }

    /// Counts seconds of play for the timer. Returns true once after each `interval`.
    pub fn count_play(&mut self, seconds: f64, interval: f64) -> bool {
        self.unsaved_seconds += seconds;
        let is_over = self.unsaved_seconds >= interval;
        if is_over {
            self.unsaved_seconds = 0.0;
        }
        is_over
    }

    /// Asks for a save with no delay.
    pub fn make_due_now(&mut self) {
        if !self.has_ended {
            self.due_in = Some(0.0);
        }
    }

    /// Counts a frame. Returns true if the delay of a due save is over.
    pub fn count_frame(&mut self, seconds: f64) -> bool {
        self.due_in = self.due_in.map(|left| left - seconds);
        self.due_in.is_some_and(|left| left <= 0.0)
    }

    /// Returns true if a save is due and allowed. The caller must then ask for it.
    pub fn take_due(&mut self) -> bool {
        let is_taken = self.is_due() && self.is_allowed();
        if is_taken {
            self.note_save();
        }
        is_taken
    }

    /// Notes that an automatic save is captured, which holds all that was due.
    pub fn note_save(&mut self) {
        (self.due_in, self.unsaved_seconds) = (None, 0.0);
    }

    /// Ends one hold. Returns false if there is none for this reason.
    pub fn release(&mut self, reason: &str) -> bool {
        self.holds.remove(reason)
    }

    /// Lists the reasons of the holds for a message, or returns `None` if there is no hold.
    pub fn reasons(&self) -> Option<String> {
        let quoted: Vec<_> = self.holds.iter().map(|it| format!("\"{it}\"")).collect();
        (!quoted.is_empty()).then(|| quoted.join(", "))
    }

    /// Notes that an operation of this kind begins a task. A game that is replaced takes its holds
    /// and its due save with it. A respawn ends the holds, since it has cut their cutscene short.
    pub(super) fn note_task(&mut self, task: &Task, kind: Kind) {
        match task {
            _ if task.replaces_game() => {
                *self = Self {
                    has_ended: kind == Kind::EndGame,
                    ..Self::default()
                }
            }
            Task::Revive(_) if kind == Kind::Respawn => self.holds.clear(),
            _ => {}
        }
    }

    /// Refuses a save that the player asks for, if saves are held.
    pub(super) fn check_not_held(&self) -> Checked {
        self.reasons().map_or(Ok(()), |reasons| {
            let message = format!("Saving is held for {reasons}, until WSRF.release_saves.");
            Err(Problem::new(Code::SavesHeld, message))
        })
    }
}

impl Machine {
    /// Tells whether an operation has begun to change the world, and has more to change.
    pub fn is_half_way(&self) -> bool {
        self.operations.values().any(|op| {
            op.holds_lock && op.committed && !matches!(op.phase, Phase::Capture | Phase::Save)
        })
    }

    /// Holds saves until the reason is released. No save waits any longer for work in flight, since
    /// that would be the cutscene.
    pub fn hold_saves(&mut self, reason: String) {
        self.autosave.holds.insert(reason);
        if let (Some((holder, _)), Err(problem)) =
            (self.lock_holder(), self.autosave.check_not_held())
        {
            self.drop_saves_behind(holder, &problem);
        }
        for operation in self.operations.values_mut().filter(|op| op.will_write()) {
            operation.hurry();
        }
    }

    /// Ends the saves that wait for this holder of the lock. An automatic one becomes due again.
    pub(super) fn drop_saves_behind(&mut self, holder: OpId, problem: &Problem) {
        let behind = self.operations.range(holder..).map(|(_, op)| op);
        let saves: Vec<_> = behind
            .filter(|op| op.kind == Kind::Save && op.will_write())
            .map(|op| (op.id, op.steps.iter().any(Step::is_hold_check)))
            .collect();
        for (id, is_automatic) in saves {
            if is_automatic {
                self.autosave.make_due();
            }
            self.interrupt(id, problem.clone());
        }
    }

    /// Takes the step [`Step::CheckHolds`]. An operation goes on without its inner save.
    pub(super) fn check_holds(&mut self, op: &mut Operation) -> Checked {
        if self.autosave.is_allowed() {
            if matches!(op.steps.front(), Some(Step::Do(Task::Capture(_)))) {
                self.autosave.note_save();
            }
            return Ok(());
        }
        self.autosave.make_due();
        if op.inner.pop_if(|(kind, _)| *kind == Kind::Save).is_none() {
            self.autosave.check_not_held()?;
            return Err(Problem::new(Code::Cancelled, "The game has ended."));
        }
        let close = op.steps.iter().position(|step| matches!(step, Step::Close));
        op.steps.drain(..close.map_or(0, |at| at + 1));
        Ok(())
    }
}

impl Step {
    fn is_hold_check(&self) -> bool {
        matches!(self, Self::CheckHolds)
    }
}
