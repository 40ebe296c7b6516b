//! A panic is a bug of WSRF's. It must cost the work in which it happens, and nothing else.
//!
//! godot-rust prints each panic. It also catches those in callbacks from the engine, where the code
//! that set the callback off would never learn of them. So panics are counted as they begin.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static COUNT: Cell<u64> = const { Cell::new(0) };
}

pub fn start_counting() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        COUNT.set(COUNT.get() + 1);
        print(info);
    }));
}

/// Tells how many panics this thread has had.
pub fn count() -> u64 {
    COUNT.get()
}

/// Runs `work`, and lets the caller go on if it panics.
pub fn contain<R>(work: impl FnOnce() -> R) -> Option<R> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Like [`contain`], but also gives `None` for a panic that was contained further down.
pub fn watch<R>(work: impl FnOnce() -> R) -> Option<R> {
    let before = count();
    contain(work).filter(|_| count() == before)
}

/// Runs `work`, and then `clean_up` even if it panics.
pub fn finally<R>(work: impl FnOnce() -> R, clean_up: impl FnOnce()) -> R {
    let answer = contain(work);
    clean_up();
    answer.unwrap_or_else(|| pass_on())
}

/// Goes on with a panic that was contained. It is neither printed nor counted again.
pub fn pass_on() -> ! {
    panic::resume_unwind(Box::new(()))
}
