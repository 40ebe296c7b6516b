//! What a scene's branch can be given only once the other new nodes exist, or it has a parent.

use engine::Link;
use engine::quirks::unique_ids::{Steps, steps};
use godot::classes::SceneState;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::actors::placement::Placement;
use crate::snapshot::values;

/// `Object.CONNECT_PERSIST`, and the engine's own flag for what came from a scene file.
const FROM_A_SCENE: u32 = 2 | 32;

#[derive(Default)]
pub struct Pending {
    pub owners: Vec<(InstanceId, InstanceId)>,
    /// Exported nodes, as the paths that the scene stores.
    pub references: Vec<(InstanceId, StringName, Variant)>,
    pub connections: Vec<EditorConnection>,
}

/// A connection that a scene file holds.
pub struct EditorConnection {
    /// The root of the scene.
    pub scene: InstanceId,
    pub state: Gd<SceneState>,
    pub index: i32,
    /// The paths from the root to the source and to the target.
    pub ends: [Steps; 2],
}

impl Pending {
    /// Sets node references, and makes the connections that were made in the editor.
    pub fn link(&mut self, finder: &Finder) {
        for (id, name, stored) in self.references.drain(..) {
            let Some(mut node) = engine::node(id) else {
                continue;
            };
            let resolve = |value: Variant| match value.get_type() {
                VariantType::NODE_PATH => value
                    .try_to()
                    .ok()
                    .and_then(|path| finder.find(id, &path))
                    .to_variant(),
                _ => value,
            };
            let value = if values::is_collection(&stored) {
                values::refilled(
                    &node.get(&name),
                    values::items(&stored).into_iter().map(resolve).collect(),
                )
            } else {
                resolve(stored)
            };
            node.set(&name, &value);
        }
        for connection in self.connections.drain(..) {
            let (state, at) = (connection.state, connection.index);
            let ends = connection
                .ends
                .map(|end| finder.follow(connection.scene, end));
            let [Some(source), Some(target)] = ends else {
                continue;
            };
            let unbinds = usize::try_from(state.get_connection_unbinds(at)).unwrap_or_default();
            let flags = state.get_connection_flags(at) as u32;
            let callable = engine::with_arguments(
                Callable::from_object_method(&target, &state.get_connection_method(at)),
                &engine::scene_binds(&source, &state.get_connection_binds(at), flags),
                unbinds,
            );
            let signal = state.get_connection_signal(at);
            if source.has_signal(&signal) {
                engine::connect_once(&source.upcast(), &signal, &callable, flags | FROM_A_SCENE);
            }
        }
    }

    /// Call this once the branch has its parent.
    pub fn finish(self) {
        for (node, owner) in self.owners {
            if let (Some(mut node), Some(owner)) = (engine::node(node), engine::node(owner))
                && owner.is_ancestor_of(&node)
            {
                node.set_owner(&owner);
            }
        }
    }
}

/// Follows paths as if the new nodes were in the tree already.
#[derive(Default)]
pub struct Finder {
    parents: FxHashMap<InstanceId, Link>,
    children: FxHashMap<(InstanceId, String), InstanceId>,
}

impl Finder {
    pub fn expect(&mut self, node: &Gd<Node>, placement: &Placement) {
        self.parents
            .insert(node.instance_id(), placement.parent.clone());
        self.children.insert(
            (placement.parent.id(), placement.name.to_string()),
            node.instance_id(),
        );
    }

    fn find(&self, from: InstanceId, path: &NodePath) -> Option<Gd<Node>> {
        if path.is_empty() || path.is_absolute() {
            return engine::root()?.get_node_or_null(path);
        }
        self.follow(from, steps(path))
    }

    fn follow(&self, from: InstanceId, steps: Steps) -> Option<Gd<Node>> {
        steps
            .into_iter()
            .try_fold(engine::node(from)?, |node, step| match &*step {
                ".." => node
                    .get_parent()
                    .or_else(|| self.parents.get(&node.instance_id())?.node()),
                _ => match self.children.get(&(node.instance_id(), step.clone())) {
                    Some(child) => engine::node(*child),
                    None => node.get_node_or_null(&step),
                },
            })
    }
}
