//! The one thread that reads and writes saves, in the order asked. It starts with its first job.

use std::sync::mpsc::{self, RecvError, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use wsrf_core::ops::{Code, Problem};
use wsrf_core::save::Store;

use crate::state;

type Job = Box<dyn FnOnce(&mut Store) + Send>;

struct Worker {
    jobs: Sender<Job>,
    thread: JoinHandle<()>,
}

state::shared!(fn worker() -> Option<Worker>);

/// Work on the thread. It goes on when this is dropped.
pub struct Pending<T>(Box<dyn FnMut(Patience) -> Option<Result<T, Problem>>>);

enum Patience {
    Poll,
    Wait,
}

impl<T> Pending<T> {
    /// Gives the outcome once it is there.
    pub fn poll(&mut self) -> Option<Result<T, Problem>> {
        self.0(Patience::Poll)
    }

    /// Blocks the game until the outcome is there.
    pub fn wait(mut self) -> Result<T, Problem> {
        self.0(Patience::Wait).unwrap_or_else(|| Err(lost(Code::SaveFailed)))
    }
}

/// Runs `work` on the thread, and later `finish`, which may use the engine, on the main thread.
/// `failure` is the code in case the thread is lost.
pub fn run<W: Send + 'static, T: 'static>(
    failure: Code,
    work: impl FnOnce(&mut Store) -> Result<W, Problem> + Send + 'static,
    finish: fn(W) -> Result<T, Problem>,
) -> Pending<T> {
    let (sender, outcome) = mpsc::channel();
    if worker(|worker| {
        worker
            .as_ref()
            .is_none_or(|worker| worker.thread.is_finished())
    }) {
        let started = start();
        worker(|worker| *worker = started);
    }
    tell(move |store| _ = sender.send(work(store)));
    Pending(Box::new(move |patience| {
        let outcome = match (outcome.try_recv(), patience) {
            (Err(TryRecvError::Empty), Patience::Poll) => return None,
            (Ok(outcome), _) => Ok(outcome),
            (Err(_), _) => outcome.recv(),
        };
        let outcome = outcome.unwrap_or_else(|RecvError| Err(lost(failure)));
        Some(outcome.and_then(finish))
    }))
}

/// Tells the store something, unless no file was ever read or written and there is none.
pub fn tell(news: impl FnOnce(&mut Store) + Send + 'static) {
    worker(|worker| {
        worker
            .as_ref()
            .map(|worker| worker.jobs.send(Box::new(news)))
    });
}

/// Waits for every write.
pub fn stop() {
    if let Some(Worker { jobs, thread }) = worker(Option::take) {
        drop(jobs);
        _ = thread.join();
    }
}

fn start() -> Option<Worker> {
    let (jobs, waiting) = mpsc::channel::<Job>();
    let work = move || {
        let mut store = Store::default();
        waiting.into_iter().for_each(|job| job(&mut store));
    };
    let thread = thread::Builder::new()
        .name("WSRF saves".to_owned())
        .spawn(work)
        .ok()?;
    Some(Worker { jobs, thread })
}

fn lost(code: Code) -> Problem {
    Problem::new(
        code,
        "The thread that handles saves could not start, or has stopped.",
    )
}
