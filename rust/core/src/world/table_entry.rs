//! How a record names data that a shared table holds, and when it may write to that data.

use super::Value;

/// A record has this beside its copy of the data. The copy serves if the entry can't be found.
#[derive(Clone, Debug, PartialEq)]
pub struct TableEntry {
    /// The path of an autoload's node or of a script, then a variable, and then keys or indexes.
    pub route: Vec<String>,
    /// This tells the very data in the run of the game that made the record.
    pub token: i64,
    /// Whether the game's start puts the data there, so that another run has it too.
    pub is_lasting: bool,
    /// Whether play had changed it.
    pub is_changed: bool,
    /// Whether the game has asked to keep the value that holds it.
    pub is_kept: bool,
}

impl TableEntry {
    /// Says whether the record's values are written to the data that is at the route now. Gives
    /// `None` if that is other data, so that the copy must serve.
    ///
    /// An entry that play left alone is never written to in another run, so an update reaches it.
    pub fn is_written_to(&self, token: i64, is_changed_now: bool) -> Option<bool> {
        let is_the_same = token == self.token;
        let differs = self.is_changed || (is_the_same && is_changed_now);
        (is_the_same || self.is_lasting).then_some(self.is_kept && differs)
    }

    pub fn to_value(&self) -> Value {
        let flags = [self.is_lasting, self.is_changed, self.is_kept].map(Value::Bool);
        let mut items = vec![
            Value::PackedStrings(self.route.clone()),
            Value::Int(self.token),
        ];
        items.extend(flags);
        Value::Array {
            element: None,
            items,
        }
    }

    pub fn from_value(value: &Value) -> Option<Self> {
        use Value::{Array, Bool, Int, PackedStrings};
        let Array { items, .. } = value else {
            return None;
        };
        let [
            PackedStrings(route),
            Int(token),
            Bool(lasting),
            Bool(changed),
            Bool(kept),
            ..,
        ] = &items[..]
        else {
            return None;
        };
        Some(Self {
            route: route.clone(),
            token: *token,
            is_lasting: *lasting,
            is_changed: *changed,
            is_kept: *kept,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn only_kept_changes_are_written(flags: [bool; 4], token in 0..2i64, route: Vec<String>) {
            let [is_lasting, is_changed, is_kept, is_changed_now] = flags;
            let entry = TableEntry { route, token: 0, is_lasting, is_changed, is_kept };
            let written = entry.is_written_to(token, is_changed_now);
            prop_assert_eq!(written.is_some(), token == 0 || is_lasting);
            if !is_kept || (token != 0 && !is_changed) {
                prop_assert_ne!(written, Some(true));
            } else if is_changed {
                prop_assert_ne!(written, Some(false));
            }
            prop_assert_eq!(TableEntry::from_value(&entry.to_value()), Some(entry));
        }
    }
}
