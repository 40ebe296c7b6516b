//! Stands in for godot-rust's `godot-cell`, whose thread-safe cell wakes its waiters after each
//! borrow, even if there are none. On Linux that is two system calls for every notification and
//! setter, which took as long as loading a whole actor.
//!
//! This is the original's one-thread cell behind a lock that costs nothing while nobody waits.

/// A build without threads uses the original cell as it is.
pub use original::panicking;

pub mod blocking {
    use std::error::Error;
    use std::ops::{Deref, DerefMut};

    use original::panicking as inner;
    use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

    pub struct GdCell<T> {
        cell: inner::GdCell<T>,
        turn: ReentrantMutex<()>,
    }

    /// A borrow, during which other threads wait.
    #[derive(Debug)]
    pub struct Turn<'a, Guard> {
        // First, so that it ends before the next thread gets its turn.
        guard: Guard,
        _turn: ReentrantMutexGuard<'a, ()>,
    }

    pub type RefGuard<'a, T> = Turn<'a, inner::RefGuard<'a, T>>;
    pub type MutGuard<'a, T> = Turn<'a, inner::MutGuard<'a, T>>;
    pub type InaccessibleGuard<'a, T> = Turn<'a, inner::InaccessibleGuard<'a, T>>;
    type Borrowed<Guard> = Result<Guard, Box<dyn Error>>;

    impl<T> GdCell<T> {
        pub fn new(value: T) -> Self {
            Self {
                cell: inner::GdCell::new(value),
                turn: ReentrantMutex::new(()),
            }
        }

        pub fn borrow(&self) -> Borrowed<RefGuard<'_, T>> {
            self.in_turn(|| self.cell.borrow())
        }

        pub fn borrow_mut(&self) -> Borrowed<MutGuard<'_, T>> {
            self.in_turn(|| self.cell.borrow_mut())
        }

        /// Sets a mutable borrow aside, so that this thread can borrow again.
        pub fn make_inaccessible<'cell: 'val, 'val>(
            &'cell self,
            borrowed: &'val mut T,
        ) -> Borrowed<InaccessibleGuard<'val, T>> {
            self.in_turn(|| self.cell.make_inaccessible(borrowed))
        }

        pub fn is_currently_bound(&self) -> bool {
            self.cell.is_currently_bound()
        }

        fn in_turn<G>(&self, borrow: impl FnOnce() -> Borrowed<G>) -> Borrowed<Turn<'_, G>> {
            let _turn = self.turn.lock();
            let guard = borrow()?;
            Ok(Turn { guard, _turn })
        }
    }

    impl<Guard: Deref> Deref for Turn<'_, Guard> {
        type Target = Guard::Target;

        fn deref(&self) -> &Self::Target {
            &self.guard
        }
    }

    impl<Guard: DerefMut> DerefMut for Turn<'_, Guard> {
        fn deref_mut(&mut self) -> &mut Self::Target {
            &mut self.guard
        }
    }
}

#[cfg(test)]
mod tests {
    use super::blocking::GdCell;

    /// As godot-rust shares it: by a pointer that the engine holds.
    struct Shared(GdCell<u32>);
    // SAFETY: every borrow takes the cell's lock.
    unsafe impl Sync for Shared {}

    #[test]
    fn threads_take_turns_and_one_thread_may_come_back_in() {
        let shared = Shared(GdCell::new(0));
        let count = |Shared(cell): &Shared| {
            for _ in 0..10_000 {
                let mut outer = cell.borrow_mut().unwrap();
                assert!(cell.borrow().is_err());
                let _aside = cell.make_inaccessible(&mut outer).unwrap();
                *cell.borrow_mut().unwrap() += 1;
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(|| count(&shared));
            scope.spawn(|| count(&shared));
        });
        assert_eq!(*shared.0.borrow().unwrap(), 20_000);
    }
}
