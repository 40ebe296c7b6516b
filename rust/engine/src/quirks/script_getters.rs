//! Which script variables have a getter.

/// The name under which a GDScript's list of methods shows the inline getter of a variable.
pub fn getter_name(variable: &str) -> String {
    format!("@{variable}_getter")
}
