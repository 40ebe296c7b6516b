//! How a record names the nodes and objects that its actor points at.

use std::cell::{Cell, LazyCell};

use engine::quirks::DataId;
use godot::prelude::*;
use wsrf_core::world::actors::Actors;
use wsrf_core::world::{Anchor, Changes, NodeRef, TableEntry, Value, WorldId};

use super::{registry, resources, worlds};
use crate::codec::{Encoder, References};
use crate::project::markers::{self, MarkerKind};
use crate::snapshot::{Difference, OF_OBJECTS, Snapshot, ownership};

/// Names objects as one actor sees them: its own by their address, and other nodes by an anchor.
pub struct ReferenceScope<'a> {
    pub own: &'a Snapshot,
    pub world: &'a WorldId,
}

/// A scope while it encodes one record.
struct Encoding<'a> {
    scope: &'a ReferenceScope<'a>,
    finds_homes: bool,
    /// Whether the game has asked to keep the present value.
    is_kept: Cell<bool>,
}

impl ReferenceScope<'_> {
    pub fn encode<'d>(&self, differences: impl Iterator<Item = &'d Difference>) -> Changes {
        self.encode_with(differences, true)
    }

    /// Gives only the contents, which are equal in any run of the game.
    pub fn encode_copies<'d>(&self, differences: impl Iterator<Item = &'d Difference>) -> Changes {
        self.encode_with(differences, false)
    }

    fn encode_with<'d>(
        &self,
        differences: impl Iterator<Item = &'d Difference>,
        finds_homes: bool,
    ) -> Changes {
        let encoding = Encoding {
            scope: self,
            finds_homes,
            is_kept: Cell::new(false),
        };
        let keeps_all = LazyCell::new(|| {
            engine::node(self.own.actor()).is_some_and(|it| engine::is_autoload(&it))
        });
        let mut encoder = Encoder::new(&encoding);
        let mut changes = Changes::new();
        let mut add = |address: &str, label: &str, value| {
            changes
                .entry(address.to_owned())
                .or_default()
                .insert(label.to_owned(), value);
        };
        for difference in differences {
            encoding.is_kept.set(difference.kept || *keeps_all);
            if let Some(value) = encoder.encode(&difference.value) {
                add(&difference.address, &difference.label, value);
                if self.own.is_at_home(difference) {
                    encoder.note_at_home(&difference.value);
                }
            }
        }
        let objects = Some(encoder.script_objects()).filter(|it| finds_homes && !it.is_empty());
        let connections = objects.map(|objects| self.own.connections_of(&objects));
        let connections = connections
            .filter(|list| !list.is_empty())
            .map(|list| list.to_variant());
        if let Some(list) = connections.and_then(|list| encoder.encode(&list)) {
            add(".", OF_OBJECTS, list);
        }
        for value in changes.values_mut().flat_map(|values| values.values_mut()) {
            encoder.finish(value);
        }
        changes
    }
}

impl References for Encoding<'_> {
    fn name(&self, object: InstanceId) -> Option<Value> {
        self.scope.name(object)
    }

    fn find(&self, reference: &Value) -> Option<Variant> {
        self.scope.find(reference)
    }

    fn has_other_holders(&self, data: &Variant) -> bool {
        ownership::has_other_holders(data)
    }

    fn home_of(&self, data: &Variant) -> Option<Value> {
        let (own, data) = (
            self.scope.own,
            DataId::of(data).filter(|_| self.finds_homes)?,
        );
        let in_a_table = || ownership::name_entry(data, own.actor(), self.is_kept.get());
        match own.home_of(data) {
            Some((address, true)) => Some(Value::Part(address)),
            // A table's route says which entry it is, and a place in the baseline only which it was.
            shared => in_a_table()
                .map(|entry| entry.to_value())
                .or(shared.map(|it| Value::Part(it.0))),
        }
    }

    fn note_asset(&self, asset: &Gd<Resource>) {
        self.scope.note_asset(asset);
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

    fn find_home(&self, home: &Value) -> Option<(Variant, bool)> {
        ownership::find_entry(&TableEntry::from_value(home)?)
    }

    fn note_asset(&self, asset: &Gd<Resource>) {
        resources::note_met(asset.instance_id());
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
