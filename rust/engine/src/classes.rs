//! Tells the engine classes that WSRF was checked against from all others.

static KNOWN: &[&str] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));

/// False for a class of an extension, of a custom module or of a later engine.
pub fn is_known_class(class: &str) -> bool {
    KNOWN.binary_search(&class).is_ok()
}
