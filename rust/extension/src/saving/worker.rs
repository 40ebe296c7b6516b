//! The one thread that reads and writes saves, in the order asked. It starts with its first job.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use wsrf_core::ops::{Code, Problem};
use wsrf_core::save::Store;

type Job = Box<dyn FnOnce(&mut Store) -> Delivery + Send>;

/// Hands a job's outcome to its [`Pending`].
type Delivery = Box<dyn FnOnce() + Send>;

struct Worker {
    jobs: Sender<Job>,
    deliveries: Receiver<Delivery>,
    thread: JoinHandle<()>,
}

engine::shared!(fn worker() -> Option<Worker>);

/// Work on the thread. It goes on when this is dropped.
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
            let next = worker(|worker| worker.as_ref()?.deliveries.recv().ok());
            next.ok_or_else(|| lost(Code::SaveFailed))?();
        }
    }
}

/// Runs `work` on the thread, and later `finish`, which may use the engine, on the main thread.
/// `failure` is the code in case the thread is lost.
pub fn run<W: Send + 'static, T: 'static>(
    failure: Code,
    work: impl FnOnce(&mut Store) -> Result<W, Problem> + Send + 'static,
    finish: fn(W) -> Result<T, Problem>,
) -> Pending<T> {
    let is_running = |worker: &Worker| !worker.thread.is_finished();
    if !worker(|worker| worker.as_ref().is_some_and(is_running)) {
        stop();
        worker(|worker| *worker = start());
    }
    let (sender, outcome) = mpsc::channel();
    send(Box::new(move |store| {
        let outcome = work(store);
        Box::new(move || _ = sender.send(outcome))
    }));
    Pending(Box::new(move || match outcome.try_recv() {
        Ok(outcome) => Some(outcome.and_then(finish)),
        Err(TryRecvError::Empty) => None,
        Err(TryRecvError::Disconnected) => Some(Err(lost(failure))),
    }))
}

/// Tells the store something, unless no file was ever read or written and there is none.
pub fn tell(news: impl FnOnce(&mut Store) + Send + 'static) {
    send(Box::new(|store| {
        news(store);
        Box::new(|| ())
    }));
}

/// Outcomes appear only here. Were they to appear between two polls, a later save could be
/// reported before an earlier one.
pub fn end_frame() {
    while let Some(deliver) = worker(|worker| worker.as_ref()?.deliveries.try_recv().ok()) {
        deliver();
    }
}

/// Waits for every write.
pub fn stop() {
    if let Some(worker) = worker(Option::take) {
        drop(worker.jobs);
        worker.deliveries.into_iter().for_each(|deliver| deliver());
        _ = worker.thread.join();
    }
}

fn send(job: Job) {
    worker(|worker| _ = worker.as_ref().map(|worker| worker.jobs.send(job)));
}

fn start() -> Option<Worker> {
    let (jobs, waiting) = mpsc::channel::<Job>();
    let (done, deliveries) = mpsc::channel();
    let work = move || {
        let mut store = Store::default();
        for job in waiting {
            _ = done.send(job(&mut store));
        }
    };
    let thread = thread::Builder::new().name("WSRF saves".to_owned());
    Some(Worker {
        jobs,
        deliveries,
        thread: thread.spawn(work).ok()?,
    })
}

fn lost(code: Code) -> Problem {
    Problem::new(
        code,
        "The thread that handles saves could not start, or has stopped.",
    )
}
