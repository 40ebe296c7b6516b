//! A baseline: all that an actor is at one moment, and the way back to it.
//!
//! A snapshot is a list of parts (the actor, the nodes under it, the objects that they own), each
//! with one value for each slot of its layout.

mod align;
mod animation;
mod capture;
mod classes;
mod differences;
mod layout;
mod live;
mod overlay;
mod part;
mod paths;
mod restore;
mod scripts;
mod shape;
mod shared;
pub mod tweens;
mod twins;
pub mod values;
mod wires;
mod wiring;
mod writing;

use std::cell::Cell;

use godot::prelude::*;

use part::{Mark, Part, Role};
use values::CapturedValue;

pub use animation::learn_first_states;
pub use capture::Reach;
pub use differences::Difference;
pub use layout::Layout;
pub use overlay::{Overlay, Unresolved};
pub use paths::{PathLists, broken_paths};
pub use restore::{Extent, Restore};
pub use shape::move_under;
pub use shared::Shared;
pub use wires::CapturedConnection;

#[derive(Clone)]
pub struct Snapshot {
    /// The actor, then its nodes with parents first, then objects.
    parts: Vec<Part>,
    extras: Vec<Extra>,
    wires: Vec<CapturedConnection>,
    /// A digest of the engine's lists of connections, from when they last agreed with `wires`.
    wiring: Cell<Option<u64>>,
    /// The tweens that `_ready` started.
    tweens: Vec<InstanceId>,
}

/// A value outside the automatic set.
#[derive(Clone)]
struct Extra {
    part: usize,
    label: String,
    /// A tracked path from the actor, or `None` for the part's script hooks.
    path: Option<(NodePath, NodePath)>,
    value: CapturedValue,
    mark: Mark,
}

impl Snapshot {
    fn address(&self, index: usize) -> String {
        let part = &self.parts[index];
        match (index, part.is_node(), part.parent) {
            (0, ..) => ".".to_owned(),
            (_, true, 0) => part.step.to_string(),
            (_, true, parent) => format!("{}/{}", self.address(parent), part.step),
            (_, false, parent) => format!("{}:{}", self.address(parent), part.step),
        }
    }

    fn index_of(&self, id: InstanceId) -> Option<usize> {
        self.parts.iter().position(|part| part.id == id)
    }

    /// The address of one of the actor's own nodes or objects, also after it was freed.
    pub fn address_of(&self, id: InstanceId) -> Option<String> {
        self.index_of(id).map(|index| self.address(index))
    }

    fn index_at(&self, address: &str) -> Option<usize> {
        let ends_right =
            |index: usize| index == 0 || address.ends_with(&self.parts[index].step.to_string());
        (0..self.parts.len()).find(|index| ends_right(*index) && self.address(*index) == address)
    }

    pub fn object_at(&self, address: &str) -> Option<Gd<Object>> {
        self.parts[self.index_at(address)?].object()
    }

    pub fn node_ids(&self) -> impl Iterator<Item = InstanceId> {
        self.parts
            .iter()
            .take_while(|part| part.is_node())
            .map(|part| part.id)
    }

    /// The actor's scene file, or empty.
    pub fn scene(&self) -> GString {
        match &self.parts[0].role {
            Role::Node {
                scene: Some(path), ..
            } => path.clone(),
            _ => GString::new(),
        }
    }

    pub fn note_tweens(&mut self, tweens: Vec<InstanceId>) {
        self.tweens = tweens;
    }

    pub fn had_tween(&self, tween: InstanceId) -> bool {
        self.tweens.contains(&tween)
    }
}

impl Extra {
    const HOOKS: &str = "@script";

    fn get(&self, parts: &[Part]) -> Variant {
        let Some(mut node) = parts[self.part].node() else {
            return Variant::nil();
        };
        match &self.path {
            Some((target, property)) => (node.get_node_or_null(target))
                .map_or_else(Variant::nil, |target| target.get_indexed(property)),
            None if node.has_method("_wsrf_capture") => {
                deep_copy(node.try_call("_wsrf_capture", &[]).unwrap_or_default())
            }
            None => Variant::nil(),
        }
    }

    /// False where the script refuses the value.
    fn set(&self, parts: &[Part], value: Variant) -> bool {
        let Some(mut node) = parts[self.part].node() else {
            return true;
        };
        match &self.path {
            Some((target, property)) => {
                if let Some(mut target) = node.get_node_or_null(target) {
                    target.set_indexed(property, &value);
                }
                true
            }
            None => (node.try_call("_wsrf_restore", &[deep_copy(value)]))
                .is_ok_and(|answer| answer.try_to::<bool>().unwrap_or(true)),
        }
    }
}

/// A hook may go on using the collection that it gave or got.
fn deep_copy(value: Variant) -> Variant {
    match values::is_collection(&value) {
        true => value.call("duplicate", &[true.to_variant()]),
        false => value,
    }
}
