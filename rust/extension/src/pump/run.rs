//! The one deferred loop that carries out the machine's commands. It holds no borrow while it does.

mod errand;
mod signals;
pub mod wait;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use engine::shared;
use wsrf_core::ops::{
    Admission, Command, LONGEST_FRAME, Machine, OpId, Problem, Reply, TaskId, Timeouts, Update,
};

use super::{machine, players, requests, tasks};
use crate::actors;
use crate::project::settings;

pub use errand::Errand;

/// A game that answers every completion with a new request must not keep the frame from ending.
const TURNS_PER_FRAME: u32 = 20_000;

/// Asking again at each refusal is the likely way to that, and gets nowhere until frames pass.
const TURNS_PER_REFUSAL: u32 = 100;

/// Outside the shared state, which is cleared before the engine's last deferred calls.
static STOPPED: AtomicBool = AtomicBool::new(false);

type Work = Pin<Box<dyn Future<Output = Result<Reply, Problem>>>>;

#[derive(Default)]
struct Pump {
    errands: BTreeMap<OpId, Rc<Errand>>,
    /// The tasks that wait for something. Dropping one abandons it.
    tasks: BTreeMap<OpId, (TaskId, Work)>,
    chores: VecDeque<Box<dyn FnOnce()>>,
    is_scheduled: bool,
    is_finishing: bool,
    is_silent: bool,
    turns: u32,
    frames: u64,
    frame_began: Option<Instant>,
}

shared!(fn pump() -> Pump);

/// Changes the machine, brings the tickets up to date, and sees that the pump runs.
pub fn drive<R>(change: impl FnOnce(&mut Machine) -> R) -> R {
    let answer = machine(change);
    update_tickets();
    wake();
    answer
}

/// Makes the ticket of a request that the machine has just answered.
pub fn open(admission: &Admission, player: i64) -> Rc<Errand> {
    let errand = Rc::new(Errand::new(admission, player));
    pump(|pump| pump.errands.insert(admission.id, errand.clone()));
    update_tickets();
    wake();
    errand
}

/// Runs `chore` from the pump: later in this frame, with every actor settled.
pub fn later(chore: impl FnOnce() + 'static) {
    pump(|pump| pump.chores.push_back(Box::new(chore)));
    wake();
}

pub fn wake() {
    let can_run = !STOPPED.load(Ordering::Relaxed) && engine::is_playing();
    if can_run && !pump(|pump| std::mem::replace(&mut pump.is_scheduled, true)) {
        engine::defer(|| {
            if !STOPPED.load(Ordering::Relaxed) {
                pump(|pump| pump.is_scheduled = false);
                run();
            }
        });
    }
}

pub fn end_frame() {
    let now = Instant::now();
    let (seconds, has_chores) = pump(|pump| {
        pump.turns = 0;
        pump.frames += 1;
        let began = pump.frame_began.replace(now).unwrap_or(now);
        ((now - began).as_secs_f64(), !pump.chores.is_empty())
    });
    let is_idle = machine(|machine| {
        machine.sites.add_play_time(seconds.min(LONGEST_FRAME));
        machine.is_idle()
    });
    if has_chores || !is_idle {
        let timeouts = Timeouts {
            work: settings::timeout_seconds(),
            transition: settings::transition_timeout_seconds(),
        };
        drive(|machine| machine.handle_frame(seconds, timeouts));
    }
}

/// Runs now all that can be done with no further frame, since the game is quitting.
pub fn finish() {
    pump(|pump| (pump.is_finishing, pump.turns) = (true, 0));
    machine(Machine::handle_quit);
    run();
}

pub fn is_finishing() -> bool {
    pump(|pump| pump.is_finishing)
}

/// The game's nodes have left the tree, so nothing that awaits a ticket may go on.
pub fn fall_silent() {
    pump(|pump| pump.is_silent = true);
}

pub fn stop() {
    STOPPED.store(true, Ordering::Relaxed);
    // Outside the borrow, as what a task holds may run game code when it is dropped.
    drop(pump(std::mem::take));
}

fn run() {
    players::end_skipped_step();
    let mut polled = BTreeSet::new();
    while take_turn() {
        if !actors::is_settled() && !is_finishing() {
            return wake();
        }
        watch_scene();
        if let Some(chore) = pump(|pump| pump.chores.pop_front()) {
            chore();
        } else if let Some((id, (task, work))) = next_task(&polled) {
            polled.insert(task);
            poll(id, task, work);
        } else if let Some(command) = next_command() {
            carry_out(command);
        } else {
            return hold_players();
        }
    }
}

fn take_turn() -> bool {
    pump(|pump| {
        pump.turns = pump.turns.saturating_add(1);
        pump.turns <= TURNS_PER_FRAME
    })
}

fn next_command() -> Option<Command> {
    let command = machine(Machine::poll_command);
    update_tickets();
    command
}

fn next_task(polled: &BTreeSet<TaskId>) -> Option<(OpId, (TaskId, Work))> {
    pump(|pump| {
        let (&id, _) = (pump.tasks.iter()).find(|(_, (task, _))| !polled.contains(task))?;
        pump.tasks.remove_entry(&id)
    })
}

fn errand(id: OpId) -> Option<Rc<Errand>> {
    pump(|pump| pump.errands.get(&id).cloned())
}

pub fn lock_holder() -> Option<Rc<Errand>> {
    errand(machine(|machine| machine.lock_holder())?.0)
}

/// A physics step may come before the next run.
fn hold_players() {
    if let Some(errand) = lock_holder()
        && let Some(mut ghosts) = errand.ghosts.take()
    {
        ghosts.hold();
        errand.ghosts.replace(Some(ghosts));
    }
}

fn watch_scene() {
    if lock_holder().is_some_and(|errand| errand.has_lost_its_scene()) {
        machine(Machine::handle_scene_change);
    }
}

fn update_tickets() {
    while let Some(update) = machine(Machine::poll_update) {
        match update {
            Update::Phase(id, phase) => errand(id).inspect(|errand| errand.enter(phase)),
            Update::Result(outcome) => {
                errand(outcome.id).inspect(|errand| errand.conclude(*outcome))
            }
        };
    }
}

fn carry_out(command: Command) {
    let is_silent = pump(|pump| pump.is_silent);
    match command {
        Command::Tell(id, notice) if !is_silent => signals::tell(notice, errand(id).as_deref()),
        Command::Tell(..) => {}
        Command::Do(id, task, what) => {
            if let Some(errand) = errand(id) {
                poll(id, task, Box::pin(tasks::perform(what, errand)));
            }
        }
        Command::Abandon(id) => {
            drop(pump(|pump| pump.tasks.remove(&id)));
            errand(id).inspect(|errand| errand.let_go());
        }
        Command::CaptureRollBack(site, player) => {
            let ledger = actors::capture();
            machine(|machine| machine.sites.keep_roll_back(site, player, ledger));
        }
        Command::Touch(site, player) => requests::touch(site, player),
        Command::End(id) => {
            if let Some(errand) = pump(|pump| pump.errands.remove(&id)) {
                errand.let_go();
                if !errand.ticket.bind().accepted {
                    pump(|pump| pump.turns += TURNS_PER_REFUSAL);
                }
                if !is_silent {
                    signals::end(&errand);
                }
            }
        }
    }
}

fn poll(id: OpId, task: TaskId, mut work: Work) {
    if !machine(|machine| machine.awaits(id, task)) {
        return;
    }
    // Every waiting task is polled in each run, so none needs a waker.
    match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => machine(|machine| machine.handle_done(id, task, result)),
        Poll::Pending => _ = pump(|pump| pump.tasks.insert(id, (task, work))),
    }
}
