//! GDScript lists the inline getter of a variable `x` as a method named `@x_getter`.
//!
//! The test is `quirks/test_quirks::test_script_getters`.

/// Returns the name to look for in a script's list of methods.
#[inline]
pub fn getter_name(variable: &str) -> String {
    format!("@{variable}_getter")
}
