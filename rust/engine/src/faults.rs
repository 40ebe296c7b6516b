//! Tests make WSRF fail at named points. An optimized build has none of this.
//!
//! A test puts a callable into the metadata `wsrf_fault` of `Engine`. It gets the name of each point
//! that WSRF passes, and returns true for a fault.

/// Call this on the main thread, with no borrow held.
#[cfg(debug_assertions)]
pub fn is_due(point: &str) -> bool {
    use godot::prelude::*;
    let (engine, key) = (
        godot::classes::Engine::singleton(),
        crate::name!("wsrf_fault"),
    );
    let ask = |test: Callable| test.call(vslice![point]).booleanize();
    engine.has_meta(&key) && engine.get_meta(&key).try_to().is_ok_and(ask)
}

#[cfg(not(debug_assertions))]
#[inline]
pub fn is_due(_point: &str) -> bool {
    false
}

/// Panics if a test wants a fault at this point.
#[inline]
pub fn point(name: &str) {
    panic_if(is_due(name));
}

/// Another thread calls this with the answer that [`is_due`] gave on the main one.
#[inline]
pub fn panic_if(is_due: bool) {
    debug_assert!(!is_due, "a test has injected a fault");
}

/// Whether a test wants this class or method of the engine to seem missing. The variable
/// `WSRF_LACKING` holds a part of such names, in any letter case.
pub(crate) fn seems_missing(name: &str) -> bool {
    let is_in_name = |part: String| name.to_lowercase().contains(&part.to_lowercase());
    cfg!(debug_assertions) && std::env::var("WSRF_LACKING").is_ok_and(is_in_name)
}
