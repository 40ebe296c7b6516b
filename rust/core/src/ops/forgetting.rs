//! `forget_world` drops one world's records, sites and checkpoints.
//!
//! It takes no lock, so that a game can ask for it on the line before or after a trip. A world
//! that a trip is about to leave is forgotten once the screen is dark, and before the trip saves.

use super::operation::Operation;
use super::plan::Step;
use super::{Kind, Machine, Notice, Phase, Task};
use crate::world::WorldId;

impl Machine {
    pub(super) fn admit_forgetting(&mut self, world: WorldId, op: &mut Operation) {
        op.committed = true;
        if self.is_busy() {
            op.then([Step::AwaitLock, Step::ForgetSites(world.clone())]);
        } else {
            self.hurry();
            self.keep_progress_for_saves();
            self.sites.forget_sites(&world);
        }
        op.then(op.is_in(&world).then_some(Step::AwaitDeparture));
        op.then([
            Step::Enter(Phase::Restore),
            Step::ForgetPlaces(world.clone()),
            Step::Do(Task::Forget(world)),
            Step::Tell(Notice::StatesReplaced),
        ]);
    }
}

impl Operation {
    /// Tells whether this is a trip that has not yet reached its destination's world.
    pub(super) fn is_departing(&self) -> bool {
        self.holds_lock
            && matches!(self.kind, Kind::Respawn | Kind::Travel | Kind::GoTo)
            && matches!(
                self.phase,
                Phase::Validate | Phase::Transition | Phase::ChangeWorld
            )
    }
}
