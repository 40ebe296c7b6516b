//! One entry of a player's `refilled_properties`.

/// `hp = max_hp` has the path `hp` and the value `max_hp`.
#[derive(Debug, PartialEq)]
pub struct Refill<'a> {
    pub path: &'a str,
    /// With no value, the property gets that of the baseline.
    pub value: Option<&'a str>,
}

impl<'a> Refill<'a> {
    pub fn of(entry: &'a str) -> Self {
        let (path, value) = entry
            .split_once('=')
            .map_or((entry, None), |(path, value)| (path, Some(value.trim())));
        Self {
            path: path.trim(),
            value,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Refill;

    #[test]
    fn the_first_equals_sign_ends_the_path() {
        for (entry, path, value) in [
            (" flasks ", "flasks", None),
            ("Health:hp=max_hp", "Health:hp", Some("max_hp")),
            ("is_full = hp == 3", "is_full", Some("hp == 3")),
            ("hp =", "hp", Some("")),
        ] {
            assert_eq!(Refill::of(entry), Refill { path, value });
        }
    }
}
