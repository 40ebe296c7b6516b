//! The pump is one deferred loop that carries out the machine's commands, with no borrow held.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use engine::panics;
use wsrf_core::ops::{Command, LONGEST_FRAME, Machine, Notice, OpId, TaskId, Timeouts};

use super::{OperationContext, autosave, signals, state, tasks};
use crate::ops::{self, machine};
use crate::project::settings;
use crate::requests::{self, Work};
use crate::{actors, deaths, sites};

/// A game that answers every completion with a new request must not keep the frame from ending.
const TURNS_PER_FRAME: u32 = 20_000;

/// A refusal costs more turns, since asking again can't succeed until frames have passed.
const TURNS_PER_REFUSAL: u32 = 100;

pub fn end_frame() {
    let now = Instant::now();
    ops::count_frame();
    let began = state(|state| {
        state.turns = 0;
        state.frame_began.replace(now)
    });
    let seconds = (now - began.unwrap_or(now)).as_secs_f64();
    let work_seconds = panics::contain(|| actors::in_flight::end_frame(seconds.min(LONGEST_FRAME)));
    if !engine::tree().is_some_and(|tree| tree.is_paused()) {
        machine(|machine| machine.sites.add_play_time(seconds.min(LONGEST_FRAME)));
    }
    panics::contain(|| autosave::end_frame(seconds));
    let is_idle = machine(|machine| machine.is_idle());
    if !is_idle || ops::has_deferred_jobs() || sites::has_touches() {
        let timeouts = Timeouts {
            work: settings::timeout_seconds(),
            transition: settings::transition_timeout_seconds(),
        };
        let settle_seconds = settings::settle_seconds();
        ops::drive(|machine| {
            machine.handle_frame(seconds, timeouts);
            machine.handle_work_time(work_seconds.unwrap_or(seconds), settle_seconds);
            machine.handle_game_time(game_seconds(seconds));
        });
    }
}

/// The game's time follows its time scale. Where that stands still, the real time serves.
fn game_seconds(real_seconds: f64) -> f64 {
    let delta = engine::root().map(|root| root.get_process_delta_time());
    let delta = delta.filter(|delta| *delta > 0.0);
    delta.unwrap_or(real_seconds.min(LONGEST_FRAME))
}

/// Does at once all that needs no further frame, since the game is quitting.
pub fn finish() {
    state(|state| state.turns = 0);
    ops::begin_quitting();
    run();
}

pub fn run() {
    // The deferred call that ends a skipped step may come after this one.
    engine::end_skipped_step();
    let mut polled = BTreeSet::new();
    while take_turn() {
        if !actors::is_settled() && !ops::is_quitting() {
            return ops::wake();
        }
        work_for(ops::lock_holder(), watch_scene);
        work_for(None, deaths::report_conditions);
        if let Some(deferred_job) = ops::take_deferred_job() {
            work_for(None, deferred_job);
        } else if let Some((site, player)) = sites::take_touch() {
            work_for(None, || requests::touch(site, player));
        } else if let Some((id, (task, work))) = next_task(&polled) {
            polled.insert(task);
            work_for(Some(id), || poll(id, task, work));
        } else if let Some(command) = next_command() {
            let id = command.operation().or_else(ops::lock_holder);
            work_for(id, || carry_out(command));
        } else {
            return work_for(ops::lock_holder(), hold_players);
        }
    }
}

/// Does one piece of work. A panic in it fails the operation that it is for, and the pump goes on.
fn work_for(id: Option<OpId>, work: impl FnOnce()) {
    if panics::watch(work).is_none()
        && let Some(id) = id
    {
        ops::drive(|machine| machine.handle_panic(id));
    }
}

/// Lets a test inject a fault, at a point that is named after the operation's phase.
fn fault_point(id: OpId) {
    if cfg!(debug_assertions)
        && let Some(ticket) = ops::ticket(id)
    {
        let phase = ticket.bind().phase.to_string();
        engine::faults::point(&phase);
    }
}

fn take_turn() -> bool {
    state(|state| {
        state.turns = state.turns.saturating_add(1);
        state.turns <= TURNS_PER_FRAME
    })
}

fn next_command() -> Option<Command> {
    let command = machine(Machine::poll_command);
    ops::update_tickets();
    command
}

fn next_task(polled: &BTreeSet<TaskId>) -> Option<(OpId, (TaskId, Work))> {
    state(|state| {
        let mut tasks = state.tasks.iter();
        let (&id, _) = tasks.find(|(_, (task, _))| !polled.contains(task))?;
        state.tasks.remove_entry(&id)
    })
}

fn lock_holder() -> Option<Rc<OperationContext>> {
    OperationContext::of(ops::lock_holder()?)
}

/// Holds the players that wait to be placed, since a physics step may come before the next run.
fn hold_players() {
    if let Some(context) = lock_holder()
        && let Some(mut collision_off) = context.collision_off.take()
    {
        collision_off.hold();
        context.collision_off.replace(Some(collision_off));
    }
}

fn watch_scene() {
    if lock_holder().is_some_and(|context| context.scene.is_lost()) {
        machine(Machine::handle_scene_change);
    }
}

fn carry_out(command: Command) {
    autosave::note_command(&command);
    let is_silent = state(|state| state.is_silent);
    // The body may slide through a door, into a level that brings a new player.
    if let Command::Tell(id, Notice::Died(_)) = &command
        && let Some(context) = OperationContext::of(*id)
    {
        tasks::expect_refills(&context);
    }
    match command {
        Command::Tell(id, notice) if !is_silent => {
            signals::emit(notice, ops::ticket(id));
            fault_point(id);
        }
        Command::Tell(..) => {}
        Command::Do(id, task, what) => match OperationContext::of(id) {
            Some(context) => poll(id, task, Box::pin(tasks::perform(what, context))),
            // Its request has panicked, after the machine had accepted it.
            None => machine(|machine| machine.handle_panic(id)),
        },
        Command::Abandon(id) => {
            state(|state| state.tasks.remove(&id));
            if let Some(context) = OperationContext::of(id) {
                context.release();
            }
        }
        Command::CaptureRollBack(site, player) => {
            let ledger = actors::capture();
            machine(|machine| machine.sites.keep_roll_back(site, player, ledger));
        }
        Command::Touch(site, player) => requests::touch(site, player),
        Command::End(id) => {
            if let Some(context) = OperationContext::of(id) {
                state(|state| state.contexts.remove(&id));
                ops::close_ticket(id);
                panics::contain(|| context.release());
                if !context.ticket.bind().accepted {
                    state(|state| state.turns += TURNS_PER_REFUSAL);
                }
                signals::print_failure(&context.ticket);
                if !is_silent {
                    signals::end(context.ticket.clone());
                }
            }
        }
    }
}

fn poll(id: OpId, task: TaskId, mut work: Work) {
    if !machine(|machine| machine.awaits(id, task)) {
        return;
    }
    fault_point(id);
    // Every waiting task is polled in each run, so none needs a waker.
    match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => machine(|machine| machine.handle_done(id, task, result)),
        Poll::Pending => _ = state(|state| state.tasks.insert(id, (task, work))),
    }
}
