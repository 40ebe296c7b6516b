//! A baseline: all that an actor is at one moment, and the way back to it.
//!
//! A snapshot is a list of parts (the actor, the nodes under it, the objects that they own), each
//! with one value for each slot of its layout.

mod align;
mod animation;
mod capture;
mod classes;
mod differences;
mod getters;
pub mod held;
mod layout;
mod live;
mod overlay;
mod paths;
mod restore;
mod scripts;
mod shape;
mod shared;
pub mod wires;

use std::rc::Rc;

use godot::prelude::*;

pub use animation::learn_first_states;
pub use capture::Reach;
pub use differences::Difference;
pub use layout::Layout;
pub use overlay::{Overlay, Unresolved};
pub use paths::{PathLists, broken_paths};
pub use restore::{Extent, Restore};
pub use shape::move_under;
pub use shared::Shared;

use super::link::Link;
use held::Held;
use layout::Store;
use wires::Wire;

#[derive(Clone)]
pub struct Snapshot {
    /// The actor, then its nodes with parents first, then objects.
    parts: Vec<Part>,
    extras: Vec<Extra>,
    wires: Vec<Wire>,
    /// The tweens that `_ready` started.
    tweens: Vec<InstanceId>,
}

#[derive(Clone)]
pub struct Part {
    id: InstanceId,
    layout: Rc<Layout>,
    /// The node above, or the part that holds this object. The actor has itself.
    parent: usize,
    /// A node's name (`@0` for the first that the engine made up), or where the parent holds an object.
    step: StringName,
    role: Role,
    row: Rc<[u64]>,
    values: Rc<[Held]>,
    /// One for each slot, where any isn't [`Mark::Reset`].
    marks: Option<Box<[Mark]>>,
}

#[derive(Clone)]
enum Role {
    Node {
        /// The file of a scene instance.
        scene: Option<GString>,
        /// In an ignored branch, where nodes may come and go.
        loose: bool,
        /// Its index among its siblings.
        seat: i32,
        /// With whether `%Name` finds it there.
        owner: Option<(Link, bool)>,
    },
    /// Kept alive, so that it can be put back.
    Object(#[expect(dead_code, reason = "held for its reference count")] Variant),
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Reset,
    /// Left alone by resets, and always remembered.
    Kept,
    Ignored,
}

/// A value outside the automatic set.
#[derive(Clone)]
struct Extra {
    part: usize,
    label: String,
    /// A tracked path from the actor, or `None` for the part's script hooks.
    path: Option<(NodePath, NodePath)>,
    value: Held,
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

impl Part {
    fn object(&self) -> Option<Gd<Object>> {
        Gd::try_from_instance_id(self.id).ok()
    }

    fn node(&self) -> Option<Gd<Node>> {
        crate::engine::node(self.id)
    }

    fn is_node(&self) -> bool {
        matches!(self.role, Role::Node { .. })
    }

    fn seat(&self) -> i32 {
        match self.role {
            Role::Node { seat, .. } => seat,
            Role::Object(_) => 0,
        }
    }

    fn is_loose(&self) -> bool {
        matches!(self.role, Role::Node { loose: true, .. })
    }

    fn mark(&self, slot: usize) -> Mark {
        self.marks.as_ref().map_or(Mark::Reset, |marks| marks[slot])
    }

    fn set_mark(&mut self, slot: usize, mark: Mark) {
        let count = self.layout.slots.len();
        self.marks
            .get_or_insert_with(|| vec![Mark::Reset; count].into())[slot] = mark;
    }

    /// Reads the present numeric values into `row`, and gives the object unless it is gone.
    fn read(&self, row: &mut Vec<u64>) -> Option<Gd<Object>> {
        let object = self.object()?;
        // SAFETY: the object is alive, and a part only ever has the ID of one of its layout's class.
        unsafe { self.layout.getters.read(&object, row) };
        Some(object)
    }

    /// Whether a slot has its captured value. `row` is from [`Self::read`].
    fn holds(&self, slot: usize, object: &Gd<Object>, row: &[u64], parts: &[Part]) -> bool {
        let slot = &self.layout.slots[slot];
        match slot.store {
            Store::Row(getter) => {
                self.layout.getters.words(getter, row)
                    == self.layout.getters.words(getter, &self.row)
            }
            Store::Value(index) => self.values[index].matches(&slot.get(object), parts),
        }
    }

    fn value(&self, slot: usize, parts: &[Part]) -> Variant {
        match self.layout.slots[slot].store {
            // SAFETY: a part's row was read by its layout's getters.
            Store::Row(getter) => unsafe { self.layout.getters.value(getter, &self.row) },
            Store::Value(index) => self.values[index].thaw(parts),
        }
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
    match held::is_collection(&value) {
        true => value.call("duplicate", &[true.to_variant()]),
        false => value,
    }
}

/// Whether the engine gave this name to a node that had none, or whose own was taken.
pub fn is_made_up(name: &StringName) -> bool {
    name.chars().first() == Some(&'@')
}
