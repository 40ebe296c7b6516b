//! One scene can generate many worlds. Their parameters, such as a seed, tell them apart.
//!
//! A generated world's ID is its level's ID, `#` and a digest of the parameters. Saves hold that
//! ID, so the digest of the same parameters must never change.

use std::sync::Arc;

use super::{Value, WorldId};

const DIGEST_DIGITS: usize = 16;

/// This is a dictionary of plain data that is not empty, with every dictionary in it sorted.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameters {
    value: Arc<Value>,
    digest: Arc<str>,
}

impl Parameters {
    /// Returns `None` for an empty dictionary, for any other value, and if it holds an object.
    pub fn new(mut value: Value) -> Option<Self> {
        if !matches!(&value, Value::Dictionary { entries, .. } if !entries.is_empty()) {
            return None;
        }
        let mut digest = sha1_smol::Sha1::from(sort(&mut value)?)
            .digest()
            .to_string();
        digest.truncate(DIGEST_DIGITS);
        Some(Self {
            value: Arc::new(value),
            digest: digest.into(),
        })
    }

    pub fn value(&self) -> &Value {
        &self.value
    }
}

/// Returns the ID of the world that a level makes with these parameters.
pub fn world_id(level: &str, parameters: Option<&Parameters>) -> WorldId {
    match parameters {
        Some(parameters) => format!("{level}#{}", parameters.digest).into(),
        None => level.into(),
    }
}

/// Splits a world's ID into that of its level, and what its parameters have added.
pub fn split_world_id(world: &str) -> (&str, &str) {
    let is_digest = |text: &str| {
        text.len() == DIGEST_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())
    };
    match world.rsplit_once('#') {
        Some((level, digest)) if is_digest(digest) => world.split_at(level.len()),
        _ => (world, ""),
    }
}

/// Sorts every dictionary, and returns a text that only equal values have. As in GDScript, a
/// `StringName` equals its `String`, and a typed collection an untyped one.
fn sort(value: &mut Value) -> Option<String> {
    let quoted = |text: &String| format!("{}:{text}", text.len());
    // Adding zero turns -0.0 into 0.0.
    let bits = |number: f64| (number + 0.0).to_bits();
    let (kind, parts) = match value {
        Value::Nil => ("null".into(), Vec::new()),
        Value::Bool(value) => ("bool".into(), texts([value])),
        Value::Int(value) => ("int".into(), texts([value])),
        Value::Float(value) => ("float".into(), texts([bits(*value)])),
        Value::String(text) | Value::StringName(text) => ("text".into(), vec![quoted(text)]),
        Value::NodePath(text) => ("path".into(), vec![quoted(text)]),
        Value::Floats(kind, row) => {
            let row = row.iter().map(|number| bits((*number).into()));
            (format!("{kind:?}"), texts(row))
        }
        Value::Ints(kind, row) => (format!("{kind:?}"), texts(row)),
        Value::PackedBytes(row) => ("bytes".into(), texts(row)),
        Value::PackedInt64s(row) => ("ints".into(), texts(row)),
        Value::PackedFloat64s(row) => ("floats".into(), texts(row.iter().copied().map(bits))),
        Value::PackedStrings(row) => ("texts".into(), row.iter().map(quoted).collect()),
        Value::Array { items, .. } => {
            let items = items.iter_mut().map(sort);
            ("array".into(), items.collect::<Option<_>>()?)
        }
        Value::Dictionary { entries, .. } => {
            let mut sorted = Vec::with_capacity(entries.len());
            for (mut key, mut value) in entries.drain(..) {
                let text = format!("{}={}", sort(&mut key)?, sort(&mut value)?);
                sorted.push((text, (key, value)));
            }
            sorted.sort_by(|a, b| a.0.cmp(&b.0));
            let parts;
            (parts, *entries) = sorted.into_iter().unzip();
            (String::from("dictionary"), parts)
        }
        Value::Asset(_) | Value::Part(_) | Value::Node(_) | Value::Object(_) | Value::Again(_) => {
            return None;
        }
    };
    Some(format!("{kind}({})", parts.join(",")))
}

fn texts<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Math;
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn dictionary(entries: Vec<(Value, Value)>) -> Value {
        let (key, value) = (None, None);
        Value::Dictionary {
            key,
            value,
            entries,
        }
    }

    fn text(text: &str) -> Value {
        Value::String(text.to_owned())
    }

    fn id(entries: Vec<(Value, Value)>) -> WorldId {
        world_id("cave", Parameters::new(dictionary(entries)).as_ref())
    }

    /// Few different values, with the signs that the digest's text uses, so that near misses occur.
    fn entries() -> impl Strategy<Value = Vec<(Value, Value)>> {
        let plain = prop_oneof![
            (0..2i64).prop_map(Value::Int),
            (0..2u8).prop_map(|number| Value::Float(number.into())),
            "[1:,=)]{0,2}".prop_map(Value::String),
            vec("[1:,]{0,2}", 0..3).prop_map(Value::PackedStrings),
        ];
        let value = plain.prop_recursive(2, 6, 2, |inner| {
            vec(inner, 0..3).prop_map(|items| Value::Array {
                element: None,
                items,
            })
        });
        btree_map("[a=,]{0,2}", value, 0..4)
            .prop_map(|map| map.into_iter().map(|(k, v)| (text(&k), v)).collect())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

        #[test]
        fn the_order_of_keys_never_counts_and_all_else_does(
            (a, shuffled) in entries().prop_flat_map(|a| (Just(a.clone()), Just(a).prop_shuffle())),
            b in entries(),
        ) {
            let nested = |entries| Parameters::new(dictionary(vec![(text("in"), dictionary(entries))]));
            prop_assert_eq!(nested(a.clone()), nested(shuffled));
            prop_assert_eq!(id(a.clone()) == id(b.clone()), a == b);
            let world = id(a);
            prop_assert_eq!(split_world_id(&world).0, "cave");
        }
    }

    #[test]
    fn the_digest_that_saves_hold_stays_the_same() {
        let entries = vec![
            (Value::StringName("seed".into()), Value::Int(7)),
            (text("size"), Value::Ints(Math::Vector2i, vec![3, 4])),
            (text("fog"), Value::Float(-0.0)),
        ];
        assert_eq!(&*id(entries), "cave#5d40f45f4d9caf5a");
        assert_eq!(&*id(Vec::new()), "cave");
        assert_eq!(split_world_id("room#2"), ("room#2", ""));
    }
}
