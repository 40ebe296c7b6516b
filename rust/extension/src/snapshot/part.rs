//! One node or object of a snapshot.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use engine::ffi::getters::{Row, RowBuffer};
use engine::{Link, ffi};
use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::Parts;
use super::cells::Cells;
use super::comparison::Comparison;
use super::layout::{Layout, Store};
use super::listed::Listing;
use super::ownership::Held;
use super::part_values::{PartValues, Reading};
use super::values::CapturedValue;

/// A part shares all but its ID with the same part of other instances, wherever the two are equal.
#[derive(Clone)]
pub struct Part {
    pub id: InstanceId,
    pub form: Rc<Form>,
    pub reading: Rc<Reading>,
}

/// What a part is, and where in the actor.
#[derive(Clone, PartialEq)]
pub struct Form {
    pub layout: Rc<Layout>,
    /// The index of the parent node, or of the part that holds this object. The actor has its own.
    pub parent: usize,
    /// The last step of the address. It is a node's name (`@0` for the first child that the engine
    /// named), or the place where the parent holds an object.
    pub step: StringName,
    pub role: Role,
    /// Each field's mode. It is `None` while all are [`FieldMode::Reset`].
    pub modes: Option<Rc<[FieldMode]>>,
}

#[derive(Clone, PartialEq)]
pub enum Role {
    Node {
        /// The scene file, if the node is the root of an instance.
        scene: Option<GString>,
        /// Nodes may come and go in an ignored branch.
        in_ignored_branch: bool,
        sibling_index: i32,
        /// Whether the node is an internal child, and on which side of the others.
        side: InternalMode,
        /// The node's owner, and whether `%Name` finds the node there.
        owner: Option<(Owner, bool)>,
    },
    /// The snapshot keeps the object alive, so that it can be put back.
    Object(Held),
}

#[derive(Clone, PartialEq)]
pub enum Owner {
    Actor,
    Other(Link),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldMode {
    Reset,
    /// Resets leave the field alone, and records always hold it.
    Persistent,
    /// The field is not captured, reset or recorded.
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
    pub fn row(&self) -> &Row {
        &self.reading.row
    }

    pub fn values(&self) -> &PartValues {
        &self.reading.values
    }

    pub fn object(&self) -> Option<Gd<Object>> {
        ffi::object(self.id)
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        engine::node(self.id)
    }

    pub fn is_node(&self) -> bool {
        matches!(self.role, Role::Node { .. })
    }

    pub fn scene(&self) -> Option<&GString> {
        match &self.role {
            Role::Node { scene, .. } => scene.as_ref(),
            Role::Object(_) => None,
        }
    }

    pub fn sibling_index(&self) -> i32 {
        match self.role {
            Role::Node { sibling_index, .. } => sibling_index,
            Role::Object(_) => 0,
        }
    }

    pub fn side(&self) -> InternalMode {
        match self.role {
            Role::Node { side, .. } => side,
            Role::Object(_) => InternalMode::DISABLED,
        }
    }

    pub fn in_ignored_branch(&self) -> bool {
        matches!(self.role, Role::Node { in_ignored_branch, .. } if in_ignored_branch)
    }

    pub fn mode(&self, field: usize) -> FieldMode {
        self.modes
            .as_ref()
            .map_or(FieldMode::Reset, |modes| modes[field])
    }

    /// Gives the mode of what no path names by itself. Every object has metadata, which stands for that.
    pub fn general_mode(&self) -> FieldMode {
        let field = self.layout.field("@metadata");
        field.map_or(FieldMode::Reset, |field| self.mode(field))
    }

    pub fn set_mode(&mut self, field: usize, mode: FieldMode) {
        let count = self.layout.fields.len();
        let modes = self
            .modes
            .get_or_insert_with(|| vec![FieldMode::Reset; count].into());
        Rc::make_mut(modes)[field] = mode;
    }

    pub fn ignore(&mut self, is_ignored: fn(&str) -> bool) {
        for at in 0..self.layout.fields.len() {
            if is_ignored(&self.layout.fields[at].label) {
                self.set_mode(at, FieldMode::Ignored);
            }
        }
    }

    /// Whether nothing was captured. Such a part exists so that references and connections follow.
    pub fn has_no_values(&self) -> bool {
        self.modes
            .as_ref()
            .is_some_and(|modes| Rc::ptr_eq(modes, &self.layout.all_ignored))
    }

    /// Reads the present numeric values into `row`, and gives the object unless it is gone.
    pub fn read(&self, row: &mut RowBuffer) -> Option<Gd<Object>> {
        let object = self.object()?;
        self.layout.getters.read(self.id, row).then_some(object)
    }

    /// Whether a field still has its captured value. `row` comes from [`Self::read`].
    pub fn is_unchanged(
        &self,
        field: usize,
        object: &Gd<Object>,
        row: &RowBuffer,
        comparison: &mut Comparison,
    ) -> bool {
        let field = &self.layout.fields[field];
        match field.store {
            Store::Row(getter) => self.layout.getters.is_same(getter, row, self.row()),
            Store::Value(index) => {
                let (captured, value) = (&self.values()[index], field.get(object));
                let parts = comparison.parts;
                // A cell that was erased and put back has another place in the engine's list.
                let has_same_cells = |it: Cells| it.are_same(&captured.to_variant(parts), &value);
                comparison.matches(captured, &value) || field.cells.is_some_and(has_same_cells)
            }
        }
    }

    /// Says whether a record holds a field even if it is unchanged, where a shared object decides that.
    pub fn is_always_recorded(&self, field: usize) -> Option<bool> {
        match &self.role {
            Role::Object(held) => held.recorded.borrow().includes(field),
            Role::Node { .. } => None,
        }
    }

    pub fn has_collection_in(&self, field: usize) -> bool {
        let is_collection = |at: usize| matches!(self.values()[at], CapturedValue::Collection(_));
        matches!(self.layout.fields[field].store, Store::Value(at) if is_collection(at))
    }

    pub fn present_value(&self, field: usize) -> Option<Variant> {
        let (field, object) = (&self.layout.fields[field], self.object()?);
        let has_it = Listing::of(&self.layout).has(field, &object);
        has_it.then(|| field.get(&object))
    }

    /// Gives the captured value of a field, to be looked at.
    pub fn copy_of_value(&self, field: usize, parts: &Parts) -> Variant {
        match self.layout.fields[field].store {
            Store::Row(getter) => self.layout.getters.value(getter, self.row()),
            Store::Value(index) => self.values()[index].to_copy(parts),
        }
    }

    /// Gives the captured value of a field, ready to be written. This refills a collection.
    pub fn value(&self, field: usize, comparison: &mut Comparison) -> Variant {
        match self.layout.fields[field].store {
            Store::Row(getter) => self.layout.getters.value(getter, self.row()),
            Store::Value(index) => comparison.restored(&self.values()[index]),
        }
    }
}
