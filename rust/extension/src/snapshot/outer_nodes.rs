//! The nodes and assets outside a snapshot that its scripts point at.

use godot::prelude::*;

use super::layout::Store;
use super::rolled::is_variable;
use super::values::CapturedValue;
use super::{FieldMode, Snapshot};

impl Snapshot {
    /// A node is listed once for each value that holds it.
    pub fn outer_nodes(&self) -> Vec<InstanceId> {
        let has_script = |part: usize| self.parts[part].layout.script.is_some();
        let parts = (0..self.parts.len()).filter(|part| has_script(*part));
        let collections = self
            .parts
            .collections
            .iter()
            .filter(|it| has_script(it.spot.part));
        let values = parts.flat_map(|part| self.parts.values_of(part));
        let values = values.chain(collections.flat_map(|collection| &collection.items));
        let as_node = |value: &CapturedValue| match value {
            CapturedValue::Node(link) => Some(link.id()),
            _ => None,
        };
        values.filter_map(as_node).collect()
    }

    /// Lists the objects in script variables that no actor can own. With `only_kept`, it looks only
    /// at the persistent values.
    pub fn assets(&self, only_kept: bool) -> impl Iterator<Item = InstanceId> {
        let parts = self
            .parts
            .iter()
            .filter(|part| part.layout.script.is_some());
        let variables = parts.flat_map(move |part| {
            part.layout.value_fields.iter().filter_map(move |at| {
                let field = &part.layout.fields[*at];
                let is_wanted =
                    is_variable(field) && (!only_kept || part.mode(*at) == FieldMode::Persistent);
                match field.store {
                    Store::Value(at) if is_wanted => part.values().get(at),
                    _ => None,
                }
            })
        });
        let collections = self.parts.collections.iter();
        let collections =
            collections.filter(move |it| !it.is_engines && (it.is_kept || !only_kept));
        let values = variables.chain(collections.flat_map(|collection| &collection.items));
        values.filter_map(|value| match value {
            CapturedValue::Value(value) => value.object_id_unchecked(),
            _ => None,
        })
    }
}
