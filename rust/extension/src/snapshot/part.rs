//! One node or object of a snapshot.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use engine::{Link, ffi};
use godot::prelude::*;

use super::layout::{Layout, Store};
use super::values::CapturedValue;

/// All but its ID is shared with the same part of other instances, wherever it is equal.
#[derive(Clone)]
pub struct Part {
    pub id: InstanceId,
    pub form: Rc<Form>,
    pub row: Rc<[u64]>,
    pub values: Rc<[CapturedValue]>,
}

/// What a part is, and where in the actor.
#[derive(Clone, PartialEq)]
pub struct Form {
    pub layout: Rc<Layout>,
    /// The node above, or the part that holds this object. The actor has itself.
    pub parent: usize,
    /// A node's name (`@0` for the first that the engine made up), or where the parent holds an object.
    pub step: StringName,
    pub role: Role,
    /// One for each slot, where any isn't [`Mark::Reset`].
    pub marks: Option<Rc<[Mark]>>,
}

#[derive(Clone, PartialEq)]
pub enum Role {
    Node {
        /// The file of a scene instance.
        scene: Option<GString>,
        /// In an ignored branch, where nodes may come and go.
        loose: bool,
        /// Its index among its siblings.
        seat: i32,
        /// With whether `%Name` finds it there.
        owner: Option<(Owner, bool)>,
    },
    /// Kept alive, so that it can be put back.
    Object(Variant),
}

#[derive(Clone, PartialEq)]
pub enum Owner {
    Actor,
    Other(Link),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Reset,
    /// Left alone by resets, and always remembered.
    Kept,
    Ignored,
}

impl Deref for Part {
    type Target = Form;

    fn deref(&self) -> &Form {
        &self.form
    }
}

impl DerefMut for Part {
    fn deref_mut(&mut self) -> &mut Form {
        Rc::make_mut(&mut self.form)
    }
}

impl Part {
    pub fn object(&self) -> Option<Gd<Object>> {
        ffi::object(self.id)
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        engine::node(self.id)
    }

    pub fn is_node(&self) -> bool {
        matches!(self.role, Role::Node { .. })
    }

    pub fn seat(&self) -> i32 {
        match self.role {
            Role::Node { seat, .. } => seat,
            Role::Object(_) => 0,
        }
    }

    pub fn is_loose(&self) -> bool {
        matches!(self.role, Role::Node { loose: true, .. })
    }

    pub fn mark(&self, slot: usize) -> Mark {
        self.marks.as_ref().map_or(Mark::Reset, |marks| marks[slot])
    }

    pub fn set_mark(&mut self, slot: usize, mark: Mark) {
        let count = self.layout.slots.len();
        Rc::make_mut(
            self.marks
                .get_or_insert_with(|| vec![Mark::Reset; count].into()),
        )[slot] = mark;
    }

    /// Nothing of it was captured, so it is a part only for references and connections to follow.
    pub fn is_bare(&self) -> bool {
        self.marks
            .as_ref()
            .is_some_and(|marks| Rc::ptr_eq(marks, &self.layout.all_ignored))
    }

    /// Reads the present numeric values into `row`, and gives the object unless it is gone.
    pub fn read(&self, row: &mut Vec<u64>) -> Option<Gd<Object>> {
        let object = self.object()?;
        self.layout.getters.read(self.id, row).then_some(object)
    }

    /// Whether a slot has its captured value. `row` is from [`Self::read`].
    pub fn holds(&self, slot: usize, object: &Gd<Object>, row: &[u64], parts: &[Part]) -> bool {
        let slot = &self.layout.slots[slot];
        match slot.store {
            Store::Row(getter) => {
                self.layout.getters.bytes(getter, row)
                    == self.layout.getters.bytes(getter, &self.row)
            }
            Store::Value(index) => self.values[index].matches(&slot.get(object), parts),
        }
    }

    pub fn value(&self, slot: usize, parts: &[Part]) -> Variant {
        match self.layout.slots[slot].store {
            // SAFETY: a part's row was read by its layout's getters.
            Store::Row(getter) => unsafe { self.layout.getters.value(getter, &self.row) },
            Store::Value(index) => self.values[index].to_variant(parts),
        }
    }
}
