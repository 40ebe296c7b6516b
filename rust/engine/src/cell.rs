//! The extension's mutable state, which lives on the main thread and ends before the engine does.

use std::cell::RefCell;

thread_local! {
    static CLEARERS: RefCell<Vec<fn()>> = const { RefCell::new(Vec::new()) };
}

/// Declares `fn name(|value: &mut Type| …)`, which lends one shared value for a moment.
///
/// Game code may call back into WSRF from any signal, hook or setter, so the closure must run none:
/// collect what to do inside it, and do that outside.
#[macro_export]
macro_rules! shared {
    ($(#[$doc:meta])* $visibility:vis fn $name:ident() -> $Type:ty) => {
        $(#[$doc])*
        $visibility fn $name<R>(borrow: impl FnOnce(&mut $Type) -> R) -> R {
            use std::{cell::RefCell, mem::ManuallyDrop};
            thread_local! {
                // No destructor: the thread outlives the engine and this library.
                static VALUE: ManuallyDrop<RefCell<Option<$Type>>> =
                    const { ManuallyDrop::new(RefCell::new(None)) };
            }
            VALUE.with(|value| {
                borrow(value.borrow_mut().get_or_insert_with(|| {
                    $crate::cell::at_exit(|| _ = VALUE.with(|value| value.take()));
                    Default::default()
                }))
            })
        }
    };
}

/// A `StringName` that is made once, for the paths that run for every actor. Main thread only.
#[macro_export]
macro_rules! name {
    ($text:expr) => {{
        $crate::shared!(fn made() -> Option<StringName>);
        made(|made| made.get_or_insert_with(|| $text.into()).clone())
    }};
}

pub fn at_exit(clear: fn()) {
    CLEARERS.with_borrow_mut(|clearers| clearers.push(clear));
}

/// Drops every shared value, and with it every engine object that WSRF holds.
pub fn clear_all() {
    while let Some(clear) = CLEARERS.with_borrow_mut(Vec::pop) {
        clear();
    }
}
