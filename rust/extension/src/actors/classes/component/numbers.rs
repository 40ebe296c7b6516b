//! Checks the numbers that a game gives to a component's enum properties.

use super::StateComponent;

impl StateComponent {
    /// Says whether `number` is one of an enum's, and reports it if it is not.
    pub(super) fn accepts<T>(
        &self,
        property: &str,
        number: i32,
        from_repr: fn(i32) -> Option<T>,
    ) -> bool {
        let is_valid = from_repr(number).is_some();
        if !is_valid {
            let path = engine::describe(&self.node());
            engine::error(format!(
                "{property} of {path} can't be {number}. Use one of StateComponent's constants for it."
            ));
        }
        is_valid
    }
}
