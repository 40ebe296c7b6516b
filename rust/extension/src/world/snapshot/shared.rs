//! The collections and objects that autoloads hold. An actor that points at one doesn't own it.

use std::cell::OnceCell;

use godot::global::is_same;
use godot::prelude::*;

use super::held::{is_collection, items};
use super::layout::Layout;
use crate::engine;

/// How far the search goes. An item database must not slow every baseline down.
const DEPTH: u32 = 3;
const WIDTH: i64 = 64;

/// Looked up when first needed, and good for one batch of captures.
#[derive(Default)]
pub struct Shared(OnceCell<Vec<(InstanceId, Variant)>>);

impl Shared {
    /// Whether an autoload other than `actor` holds this very collection or object.
    pub fn contains(&self, value: &Variant, actor: InstanceId) -> bool {
        let held = self.0.get_or_init(|| {
            let mut held = Vec::new();
            for autoload in autoloads() {
                let mut values = Vec::new();
                gather(&autoload.to_variant(), DEPTH, &mut values);
                held.extend(
                    values
                        .into_iter()
                        .map(|value| (autoload.instance_id(), value)),
                );
            }
            held
        });
        held.iter()
            .any(|(holder, held)| *holder != actor && is_same(held, value))
    }
}

fn autoloads() -> Vec<Gd<Node>> {
    let mut top = engine::root()
        .map(|root| engine::children(&root))
        .unwrap_or_default();
    top.retain(crate::world::worlds::is_autoload);
    top
}

fn gather(holder: &Variant, depth: u32, found: &mut Vec<Variant>) {
    let inner = match holder.try_to::<Gd<Object>>() {
        Ok(object) if object.get_script().is_some() => {
            let layout = Layout::of(&object);
            layout
                .object_variables()
                .map(|name| object.get(name))
                .collect()
        }
        Err(_)
            if is_collection(holder)
                && holder
                    .call("size", &[])
                    .try_to()
                    .is_ok_and(|size: i64| size <= WIDTH) =>
        {
            items(holder)
        }
        _ => Vec::new(),
    };
    for value in inner {
        if is_collection(&value)
            || value
                .object_id_unchecked()
                .is_some_and(InstanceId::is_ref_counted)
        {
            if depth > 1 {
                gather(&value, depth - 1, found);
            }
            found.push(value);
        }
    }
}
