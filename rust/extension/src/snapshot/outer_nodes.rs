//! The nodes outside a snapshot that its values point at.

use godot::prelude::*;

use super::Snapshot;
use super::values::CapturedValue;

impl Snapshot {
    /// A node is listed once for each value that holds it.
    pub fn outer_nodes(&self) -> Vec<InstanceId> {
        let mut nodes = Vec::new();
        for part in self
            .parts
            .iter()
            .filter(|part| part.layout.script.is_some())
        {
            collect(&part.values, &mut nodes);
        }
        nodes
    }
}

fn collect(values: &[CapturedValue], nodes: &mut Vec<InstanceId>) {
    for value in values {
        match value {
            CapturedValue::Node(link) => nodes.push(link.id()),
            CapturedValue::Collection(collection) => collect(&collection.items, nodes),
            _ => {}
        }
    }
}
