//! How a record names the nodes and objects that its actor points at.

use godot::prelude::*;
use wsrf_core::world::actors::Actors;
use wsrf_core::world::{Anchor, Changes, NodeRef, Value, WorldId};

use super::{registry, worlds};
use crate::codec::{Encoder, References};
use crate::project::markers::{self, MarkerKind};
use crate::snapshot::{Difference, Snapshot};

/// Names objects as one actor sees them: its own by their address, and other nodes by an anchor.
pub struct ReferenceScope<'a> {
    pub own: &'a Snapshot,
    pub world: &'a WorldId,
}

impl ReferenceScope<'_> {
    pub fn encode<'d>(&self, differences: impl Iterator<Item = &'d Difference>) -> Changes {
        let mut encoder = Encoder::new(self);
        let mut changes = Changes::new();
        for difference in differences {
            if let Some(value) = encoder.encode(&difference.value) {
                changes
                    .entry(difference.address.clone())
                    .or_default()
                    .insert(difference.label.clone(), value);
            }
        }
        changes
    }
}

impl References for ReferenceScope<'_> {
    fn name(&self, object: InstanceId) -> Option<Value> {
        if let Some(address) = self.own.address_of(object) {
            return Some(Value::Part(address));
        }
        let node = match engine::node(object) {
            Some(node) => name_node(&node, self.world),
            None if object.is_ref_counted() => None,
            None => name_dead(object),
        };
        node.map(|node| Value::Node(Box::new(node)))
    }

    fn find(&self, reference: &Value) -> Option<Variant> {
        match reference {
            Value::Part(address) => self
                .own
                .object_at(address)
                .map(|object| object.to_variant()),
            Value::Node(node) => find_node(node, self.world).map(|node| node.to_variant()),
            _ => None,
        }
    }
}

pub fn name_node(node: &Gd<Node>, world: &WorldId) -> Option<NodeRef> {
    let root = worlds::last_world_of(node)
        .filter(|own| own.id == *world)
        .and_then(|own| engine::node(own.root));
    engine::lineage(node).find_map(|above| {
        // An actor that left the tree a moment before this one is no longer registered, but still there.
        let actor =
            markers::first(MarkerKind::Actor, above.instance_id()).and_then(registry::of_component);
        let anchor = match actor {
            Some(actor) => Anchor::Actor(actor.id.clone()),
            None if Some(&above) == root.as_ref() => Anchor::World,
            None if Some(&above) == engine::root().as_ref() => Anchor::Root,
            None => return None,
        };
        Some(NodeRef {
            anchor,
            path: above.get_path_to(node).to_string(),
        })
    })
}

/// Names a freed node by the dead actor whose baseline has it.
fn name_dead(node: InstanceId) -> Option<NodeRef> {
    let mut dead = registry::select(Actors::dead);
    // The node is usually the actor itself, so that one is tried first.
    dead.sort_by_key(|actor| actor.node != node);
    dead.iter().find_map(|actor| {
        let path = actor.first_baseline()?.address_of(node)?;
        Some(NodeRef {
            anchor: Anchor::Actor(actor.id.clone()),
            path,
        })
    })
}

pub fn find_node(reference: &NodeRef, world: &WorldId) -> Option<Gd<Node>> {
    let anchor = match &reference.anchor {
        Anchor::Actor(id) => registry::find_registered(id)?.node()?,
        Anchor::World => worlds::find(world)?,
        Anchor::Root => engine::root()?,
    };
    let is_relative = !reference.path.is_empty() && !reference.path.starts_with('/');
    is_relative.then(|| anchor.get_node_or_null(&reference.path))?
}
