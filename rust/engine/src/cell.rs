//! Cells hold WSRF's mutable state. They live on the main thread, and are emptied before the engine ends.

use std::cell::RefCell;

thread_local! {
    static CLEARERS: RefCell<Vec<fn()>> = const { RefCell::new(Vec::new()) };
}

/// Declares `fn name(|value: &mut Type| …)`, which lends one shared value to a closure. It belongs in
/// a `state.rs` or a `cache.rs`.
///
/// Game code may call back into WSRF from any signal, hook or setter, so the closure must run none:
/// collect what to do inside it, and do that outside.
#[macro_export]
macro_rules! shared {
    ($(#[$doc:meta])* $visibility:vis fn $name:ident() -> $Type:ty) => {
        $(#[$doc])*
        #[inline]
        $visibility fn $name<R>(borrow: impl FnOnce(&mut $Type) -> R) -> R {
            use std::{cell::RefCell, mem::ManuallyDrop};
            thread_local! {
                // The value has no destructor, because the thread outlives the engine and this library.
                static VALUE: ManuallyDrop<RefCell<Option<$Type>>> =
                    const { ManuallyDrop::new(RefCell::new(None)) };
            }
            VALUE.with(|value| {
                borrow(value.borrow_mut().get_or_insert_with(|| {
                    // Another thread would get a value of its own. That is harmless only for a cache.
                    debug_assert!(
                        stringify!($name) != "state" || godot::init::is_main_thread(),
                        "another thread has reached WSRF's state"
                    );
                    $crate::cell::at_exit(|| _ = VALUE.with(|value| value.take()));
                    Default::default()
                }))
            })
        }
    };
}

/// `shared!` calls this when it makes a value, so that [`clear_all`] can drop that value.
pub fn at_exit(clear: fn()) {
    CLEARERS.with_borrow_mut(|clearers| clearers.push(clear));
}

/// Drops every shared value, and with it every engine object that WSRF holds.
pub fn clear_all() {
    while let Some(clear) = CLEARERS.with_borrow_mut(Vec::pop) {
        clear();
    }
}
