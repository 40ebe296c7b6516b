//! The worker reads and writes saves in the order asked. It starts with its first job.
//!
//! It has a thread of its own. Without the feature `threads`, it runs each job at once.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use wsrf_core::ops::{Code, Problem};
use wsrf_core::save::Store;

use super::state;

type Job = Box<dyn FnOnce(&mut Store) -> Delivery + Send>;

/// A delivery hands a job's outcome to its [`Pending`].
type Delivery = Box<dyn FnOnce() + Send>;

pub struct Worker {
    runner: Runner,
    deliveries: Receiver<Delivery>,
}

enum Runner {
    Thread(Sender<Job>, JoinHandle<()>),
    AtOnce(Box<Store>, Sender<Delivery>),
}

impl Worker {
    fn start() -> Option<Self> {
        let (done, deliveries) = mpsc::channel();
        let runner = if cfg!(feature = "threads") {
            let (jobs, waiting) = mpsc::channel::<Job>();
            let work = move || {
                let mut store = Store::default();
                for job in waiting {
                    _ = done.send(job(&mut store));
                }
            };
            let thread = thread::Builder::new().name("WSRF saves".to_owned());
            Runner::Thread(jobs, thread.spawn(work).ok()?)
        } else {
            Runner::AtOnce(Box::default(), done)
        };
        Some(Self { runner, deliveries })
    }

    fn is_running(&self) -> bool {
        !matches!(&self.runner, Runner::Thread(_, thread) if thread.is_finished())
    }

    fn send(&mut self, job: Job) {
        match &mut self.runner {
            Runner::Thread(jobs, _) => _ = jobs.send(job),
            Runner::AtOnce(store, done) => _ = done.send(job(store)),
        }
    }
}

/// This stands for a job of the worker's. The job goes on when this is dropped.
pub struct Pending<T>(Box<dyn FnMut() -> Option<Result<T, Problem>>>);

impl<T> Pending<T> {
    /// Gives the outcome once it is there.
    pub fn poll(&mut self) -> Option<Result<T, Problem>> {
        self.0()
    }

    /// Blocks the game until the outcome is there.
    pub fn wait(mut self) -> Result<T, Problem> {
        loop {
            if let Some(outcome) = self.poll() {
                return outcome;
            }
            let next = state(|state| state.worker.as_ref()?.deliveries.recv().ok());
            next.ok_or_else(|| lost(Code::SaveFailed))?();
        }
    }
}

/// Gives `work` to the worker. Later, `finish` runs on the main thread, and may use the engine.
/// `failure` is the code in case the thread is lost.
pub fn run<W: Send + 'static, T: 'static>(
    failure: Code,
    work: impl FnOnce(&mut Store) -> Result<W, Problem> + Send + 'static,
    finish: fn(W) -> Result<T, Problem>,
) -> Pending<T> {
    if !state(|state| state.worker.as_ref().is_some_and(Worker::is_running)) {
        stop();
        let worker = Worker::start();
        state(|state| state.worker = worker);
    }
    let (sender, outcome) = mpsc::channel();
    let has_fault = engine::faults::is_due("worker");
    send(Box::new(move |store| {
        let outcome = engine::panics::contain(|| {
            engine::faults::panic_if(has_fault);
            work(store)
        });
        let outcome = outcome.unwrap_or_else(|| {
            *store = Store::default();
            Err(Problem::internal())
        });
        Box::new(move || _ = sender.send(outcome))
    }));
    Pending(Box::new(move || match outcome.try_recv() {
        Ok(outcome) => Some(outcome.and_then(finish)),
        Err(TryRecvError::Empty) => None,
        Err(TryRecvError::Disconnected) => Some(Err(lost(failure))),
    }))
}

/// Tells the worker's store something. Until a file is read or written, there is no store to tell.
pub fn tell(news: impl FnOnce(&mut Store) + Send + 'static) {
    send(Box::new(|store| {
        news(store);
        Box::new(|| ())
    }));
}

/// Outcomes are delivered only here. If they could appear between two polls, a later save could be
/// reported before an earlier one.
pub fn end_frame() {
    while let Some(deliver) = state(|state| state.worker.as_ref()?.deliveries.try_recv().ok()) {
        deliver();
    }
}

/// Waits for every write.
pub fn stop() {
    let Some(Worker { runner, deliveries }) = state(|state| state.worker.take()) else {
        return;
    };
    if let Runner::Thread(jobs, thread) = runner {
        // The thread ends once its channel is closed and empty.
        drop(jobs);
        _ = thread.join();
    }
    for deliver in deliveries.try_iter() {
        deliver();
    }
}

fn send(job: Job) {
    state(|state| state.worker.as_mut().map(|worker| worker.send(job)));
}

fn lost(code: Code) -> Problem {
    Problem::new(
        code,
        "The thread that handles saves could not start, or has stopped.",
    )
}
