//! This module carries out the steps of an operation.

use super::operation::{Operation, Wait};
use super::plan::{self, Step, Trip};
use super::protocol::Checked;
use super::{Cause, Code, Command, Kind, Machine, Notice, Phase, Presence, Problem, Task, Update};
use crate::site::Transition;
use crate::world::{Report, reason};

impl Machine {
    /// Drops the remaining steps of `op`, and only closes the inner steps that are open.
    pub(super) fn fail(&mut self, op: &mut Operation, problem: Problem) {
        if !op.is_ending() {
            if self.outlast(op, &problem) {
                return;
            }
            self.note_ended_respawn(op, &problem);
        }
        op.wait = None;
        op.steps.clear();
        self.commands.push_back(Command::Abandon(op.id));
        if op.outcome.is_some() {
            return;
        }
        // A save whose level is gone is still applied, so that the game's fallback can use its
        // data.
        if op.loaded.is_some() && op.phase == Phase::ChangeWorld {
            op.then([Step::ApplySave, Step::Enter(op.phase), Step::Fail(problem)]);
            return;
        }
        op.problem = Some(problem);
        op.then(vec![Step::Close; op.inner.len()]);
    }

    /// Fails `op` after a panic. A save that it has read is not applied.
    pub(super) fn give_up(&mut self, op: &mut Operation) {
        let problem = Problem::internal();
        // One that is ending already must get there, even if each step of the way panics.
        let is_ending = op.outcome.is_some() || op.problem.as_ref() == Some(&problem);
        if !is_ending || op.wait.is_some() {
            op.loaded = None;
            self.fail(op, problem);
        }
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

    /// Sets the result and releases the lock, so that the failure hook may request another trip.
    fn conclude(&mut self, op: &mut Operation) {
        let outcome = op.outcome_as(op.kind, 0);
        self.updates
            .push_back(Update::Result(Box::new(outcome.clone())));
        op.holds_lock = false;
        self.forget_deaths(op);
        if op.needs_failure_hook(&outcome) {
            op.then([Step::Do(Task::HandleFailure)]);
        } else {
            self.end(op);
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
                if matches!(task, Task::EnterWorld(..) | Task::OpenScene(_)) {
                    self.touches.clear();
                }
                op.has_left_game |= matches!(task, Task::LeaveForScene(_));
                self.autosave.note_task(&task, op.kind);
                self.last_task += 1;
                let id = self.last_task;
                self.commands
                    .push_back(Command::Do(op.id, id, task.clone()));
                // A death's signals run game code, so they must not come between replacing the
                // progress and restoring the actors.
                if task.replaces_game() {
                    self.end_deaths();
                }
                (op.wait, op.waited) = (Some(Wait::Task { id, task }), 0.0);
            }
            Step::Fail(problem) => return Err(problem),
            Step::Commit => op.committed = true,
            Step::Open(kind) => op.inner.push((kind, op.warnings.len())),
            Step::Close => {
                if let Some((kind, earlier_warnings)) = op.inner.pop() {
                    let outcome = Box::new(op.outcome_as(kind, earlier_warnings));
                    self.commands
                        .push_back(Command::Tell(op.id, Notice::StepEnded(outcome)));
                }
            }
            Step::Barrier(Transition::NextFrame) if op.frame_passed => {}
            Step::Barrier(transition) => {
                (op.wait, op.waited) = (Some(Wait::Barrier(transition)), 0.0);
            }
            Step::AwaitLock | Step::AwaitWrites | Step::AwaitDeparture => {}
            Step::ForgetSites(world) => self.sites.forget_sites(&world),
            Step::ForgetPlaces(world) => self.sites.forget_places(&world),
            Step::Seek(destination) => self.seek(destination, op),
            Step::Settle(work) => op.settle(work),
            Step::Unlock => op.holds_lock = false,
            Step::CheckSite => {
                if let Some(site) = &op.site {
                    self.loaded(site)?;
                }
            }
            Step::CheckPlayer => op.check_player(Presence::Here)?,
            Step::CheckReport => {
                if let Some(failure) = op.report.iter().flat_map(|report| &report.failures).next() {
                    let message = format!("{} was not reset: {}", failure.path, failure.message);
                    return Err(Problem::new(Code::ResetFailed, message));
                }
            }
            Step::Resume => {
                if let Some((_, progress)) = &op.loaded {
                    let trip = Trip::resuming(progress, op.facts.resume_in_place);
                    op.site = trip.site().cloned();
                    if trip.spots.is_empty() {
                        op.note_no_place();
                    }
                    op.prepend(vec![Step::Depart(trip)]);
                }
            }
            Step::Depart(mut trip) => {
                let is_loaded = trip
                    .site()
                    .is_some_and(|site| self.sites.setup(site).is_some());
                trip.world.take_if(|(world, route)| {
                    (is_loaded || op.is_in(world)) && !op.needs_other_host(route)
                });
                op.prepend(trip.departure(op.kind));
            }
            Step::Continue(first_scene) => op.plan_continuation(first_scene),
            Step::ForgetGame(opening) => self.forget_game(opening, op),
            Step::CheckHolds => self.check_holds(op)?,
            Step::ApplySave => self.apply_save(op),
            Step::Arrive(trip) => self.arrive(&trip, op)?,
            Step::MakeCurrent { checkpoint } => {
                if let Some(site) = &op.site {
                    let commands = self.make_current(site, op.player, checkpoint);
                    self.commands.extend(commands);
                }
            }
            Step::CaptureRollBack(site, player) => {
                let command = Command::CaptureRollBack(site, player);
                self.commands.push_back(command);
            }
            Step::TakeTurn => self.take_turn(op),
            Step::SetOut => self.set_out(op)?,
            Step::Revived => self.forget_deaths(op),
            Step::Menu => {
                // While a save was being written, the player may have died or left.
                let site = op
                    .site
                    .clone()
                    .filter(|site| self.sites.setup(site).is_some());
                let is_free = !self.is_busy() && self.death_of(op.player).is_none();
                if let Some(site) = site.filter(|_| is_free) {
                    let open = Task::OpenMenu(site, op.player);
                    op.prepend(vec![Step::Commit, Step::Enter(Phase::Menu), Step::Do(open)]);
                }
            }
        }
        Ok(())
    }

    fn apply_save(&mut self, op: &mut Operation) {
        let Some((ledger, progress)) = op.loaded.take() else {
            return;
        };
        self.touches.clear();
        let dead = progress.players.iter().filter(|(_, it)| it.death.is_some());
        op.revives = dead.map(|(&player, _)| player).collect();
        let changes = self.sites.replace(progress, &ledger);
        let mut steps = plan::restore(ledger, Cause::Load);
        steps.push(Step::Tell(Notice::StatesReplaced));
        steps.extend(changes.into_iter().map(Step::Tell));
        op.prepend(steps);
    }

    fn arrive(&mut self, trip: &Trip, op: &mut Operation) -> Checked {
        let placement = trip.placement(op.kind);
        op.then(self.revivals(trip, op));
        let Some(site) = trip.site().filter(|_| op.kind != Kind::Load) else {
            op.then(placement);
            return Ok(());
        };
        let setup = self.loaded(site)?;
        let mut saves = setup.save.save_on_travel;
        let region = self.sites.record(site).map(|record| record.region.trim());
        let region = region.filter(|region| !region.is_empty());
        if op.kind == Kind::Respawn {
            saves = setup.save.save_on_respawn;
        } else if let Some(region) = region.filter(|_| setup.travel.reset_on_travel) {
            // The region's actors look for the player as they come back.
            op.then([Step::Commit, Step::Do(Task::EnsurePlayer(op.player))]);
            op.then(plan::inner_reset(region, reason::REST));
        }
        let checkpoint = op.kind == Kind::Travel && setup.travel.travel_sets_checkpoint;
        op.then(placement);
        op.then([Step::MakeCurrent { checkpoint }]);
        op.then(plan::automatic_save(setup, saves, &op.facts));
        Ok(())
    }
}
