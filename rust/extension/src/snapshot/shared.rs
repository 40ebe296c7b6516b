//! What an actor points at but doesn't own: assets, and what autoloads hold.

use std::cell::{OnceCell, RefCell};

use engine::ffi;
use engine::ffi::is_same;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::classes::filters;
use super::layout::Layout;
use super::values::{is_collection, items};

/// These limit the search, since an item database must not slow every baseline down.
const DEPTH: u32 = 3;
const WIDTH: i64 = 64;

/// What is known to be shared. It is looked up when first needed, and serves one batch of captures.
#[derive(Default)]
pub struct Shared {
    by_autoloads: OnceCell<Vec<(InstanceId, Variant)>>,
    assets: RefCell<FxHashSet<InstanceId>>,
}

impl Shared {
    /// Gives the object, if it is of a kind that an actor can own.
    pub fn ownable(&self, id: InstanceId) -> Option<Gd<Object>> {
        if self.assets.borrow().contains(&id) {
            return None;
        }
        let object = ffi::object(id).filter(filters::is_own);
        if object.is_none() {
            self.assets.borrow_mut().insert(id);
        }
        object
    }

    /// Whether an autoload other than `actor` holds this very collection or object.
    pub fn contains(&self, value: &Variant, actor: InstanceId) -> bool {
        let held = self.by_autoloads.get_or_init(|| {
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

pub fn autoloads() -> Vec<Gd<Node>> {
    let mut top = engine::root()
        .map(|root| engine::children(&root))
        .unwrap_or_default();
    top.retain(engine::is_autoload);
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
