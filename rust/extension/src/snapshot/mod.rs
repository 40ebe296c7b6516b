//! A snapshot holds all that an actor is at one moment, and can make it so again.
//!
//! A snapshot is a list of parts (the actor, the nodes under it, the objects that they own), each
//! with one value for each field of its layout.

mod align;
mod cache;
mod capture;
mod cells;
mod children;
mod classes;
mod comparison;
mod connections;
mod differences;
mod digest;
mod doubts;
mod equipment;
mod in_place;
mod late_start;
mod layout;
mod listed;
mod outer_nodes;
mod overlay;
pub mod ownership;
mod part;
mod part_values;
mod parts;
mod paths;
mod pending;
mod refilled;
mod restore;
mod rolled;
mod scripts;
mod shape;
mod shared_parts;
mod state;
pub mod tweens;
pub mod values;

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;

use part::{FieldMode, Part, Role};
use parts::Parts;
use values::{CapturedValue, deep_copy};

pub use capture::Reach;
pub use cells::CELLS;
pub use classes::learn_first_states;
pub use connections::{CapturedConnection, OF_OBJECTS};
pub use differences::Difference;
pub use layout::Layout;
pub use overlay::{Overlay, Unresolved};
pub use ownership::Shared;
pub use paths::{PathLists, broken_paths, locate};
pub use restore::{Extent, Restore};
pub use rolled::{OUTLINES, Rolled};
pub use scripts::FINALE_LIST;
pub use shape::move_under;

#[derive(Clone, Default)]
pub struct Snapshot {
    parts: Parts,
    extras: Vec<Extra>,
    connections: Vec<CapturedConnection>,
    /// A hash of the engine's lists of connections, from when they last agreed with `connections`.
    digest: Cell<Option<u64>>,
    /// The tweens that `_ready` started.
    tweens: Vec<InstanceId>,
    doubted: Option<Rc<ownership::Doubted>>,
    /// A hash of how many held each piece of its data, from when it was last asked who they are.
    checked_holders: Cell<u64>,
    /// Whether it has a copy in place of an object that was handed on.
    has_handed_on: bool,
}

/// A value that is no field: what a tracked path leads to, or what `_wsrf_capture` returns.
#[derive(Clone)]
struct Extra {
    part: usize,
    label: String,
    /// It is `None` for the part's script hooks.
    path: Option<paths::Target>,
    value: CapturedValue,
    mode: FieldMode,
    /// Whether a record has written the value. A static variable or a shared resource outlasts its
    /// level, so the baseline of a second visit has the change already, and shows no difference.
    is_from_record: Cell<bool>,
}

impl Snapshot {
    /// Names a part as records do: `.`, a node path, or `holder:property` for an object.
    fn address(&self, index: usize) -> String {
        self.parts.address(index)
    }

    fn index_of(&self, id: InstanceId) -> Option<usize> {
        self.parts.index_of(id)
    }

    /// Gives the address of one of the actor's own nodes or objects, also after it was freed.
    pub fn address_of(&self, id: InstanceId) -> Option<String> {
        self.index_of(id).map(|index| self.address(index))
    }

    fn index_at(&self, address: &str) -> Option<usize> {
        self.parts.index_at(address)
    }

    pub fn object_at(&self, address: &str) -> Option<Gd<Object>> {
        self.parts[self.index_at(address)?].object()
    }

    fn nodes(&self) -> impl Iterator<Item = (usize, &Part)> {
        let nodes = self.parts.iter().take_while(|part| part.is_node());
        nodes.enumerate()
    }

    pub fn node_ids(&self) -> impl Iterator<Item = InstanceId> {
        self.nodes().map(|(_, part)| part.id)
    }

    pub fn actor(&self) -> InstanceId {
        self.parts[0].id
    }

    /// Gives the actor's scene file, or an empty text if it has none.
    pub fn scene(&self) -> GString {
        self.parts[0].scene().cloned().unwrap_or_default()
    }
}

impl Extra {
    const HOOKS: &str = "@script";

    fn get(&self, parts: &[Part]) -> Variant {
        let Some(mut node) = parts[self.part].node() else {
            return Variant::nil();
        };
        match &self.path {
            Some(target) => target
                .node(&node)
                .map_or_else(Variant::nil, |node| node.get_indexed(&target.property)),
            None if node.has_method("_wsrf_capture") => {
                // A hook may go on using the collection that it gave or got.
                deep_copy(node.try_call("_wsrf_capture", &[]).unwrap_or_default())
            }
            None => Variant::nil(),
        }
    }

    /// Returns false if the script refuses the value.
    fn set(&self, parts: &[Part], value: Variant) -> bool {
        let Some(mut node) = parts[self.part].node() else {
            return true;
        };
        match &self.path {
            Some(target) => {
                if let Some(mut node) = target.node(&node) {
                    node.set_indexed(&target.property, &value);
                }
                true
            }
            None => node
                .try_call("_wsrf_restore", &[deep_copy(value)])
                .is_ok_and(|answer| answer.try_to::<bool>().unwrap_or(true)),
        }
    }
}
