//! Instantiates one branch of a scene, as loading the level would have, from its `SceneState`.

use engine::quirks::unique_ids::steps;
use godot::classes::{ClassDb, PackedScene, SceneState};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::pending::{EditorConnection, Pending};
use super::scenes::{layers, within};
use crate::snapshot::{Layout, values};

/// Builds the node that `owner`'s scene has at `path`, with the overrides of the scenes around it.
pub fn build(owner: &Gd<Node>, path: &str) -> Option<(Gd<Node>, Pending)> {
    let mut builder = Builder::default();
    let mut branch = steps(path);
    let mut scene = Some(owner.clone());
    while let Some(root) = scene {
        for layer in layers(&root).as_deref().unwrap_or_default() {
            for (path, index) in within(&layer.nodes, &branch) {
                builder.add(&layer.state, index, path, &root);
            }
            let connections = within(&layer.connections, &branch).into_iter();
            let connections = connections.map(|(_, index)| EditorConnection {
                scene: root.instance_id(),
                state: layer.state.clone(),
                index,
                ends: layer.ends[index as usize].clone(),
            });
            builder.pending.connections.extend(connections);
        }
        builder.root.as_ref()?;
        scene = root.get_owner();
        branch.splice(
            ..0,
            scene
                .iter()
                .flat_map(|outer| steps(&outer.get_path_to(&root))),
        );
    }
    Some((builder.root?, builder.pending))
}

#[derive(Default)]
struct Builder {
    root: Option<Gd<Node>>,
    pending: Pending,
    /// The copies made of resources that are local to their scene.
    local: FxHashMap<InstanceId, Gd<Resource>>,
}

impl Builder {
    fn at(&self, path: &[String]) -> Option<Gd<Node>> {
        path.iter()
            .try_fold(self.root.clone()?, |node, step| node.get_node_or_null(step))
    }

    fn add(&mut self, state: &Gd<SceneState>, index: i32, path: &[String], scene: &Gd<Node>) {
        let Some(mut node) = self
            .at(path)
            .or_else(|| self.create(state, index, path, scene))
        else {
            return;
        };
        for at in 0..state.get_node_property_count(index) {
            self.set(
                &mut node,
                state.get_node_property_name(index, at),
                state.get_node_property_value(index, at),
            );
        }
        for group in state.get_node_groups(index).as_slice() {
            node.add_to_group_ex(&StringName::from(group))
                .persistent(true)
                .done();
        }
    }

    fn create(
        &mut self,
        state: &Gd<SceneState>,
        index: i32,
        path: &[String],
        scene: &Gd<Node>,
    ) -> Option<Gd<Node>> {
        let parent = match path.split_last() {
            Some((_, above)) => Some(self.at(above)?),
            None => None,
        };
        let class = state.get_node_type(index);
        let mut node = match state.get_node_instance(index) {
            // Only the engine can make a placeholder, so its scene stands in.
            _ if state.is_node_instance_placeholder(index) => {
                try_load::<PackedScene>(&state.get_node_instance_placeholder(index))
                    .ok()?
                    .instantiate()?
            }
            Some(scene) => scene.instantiate()?,
            None if class.is_empty() => return None,
            None => ClassDb::singleton()
                .instantiate(&class)
                .try_to::<Gd<Node>>()
                .ok()?,
        };
        node.set_name(&state.get_node_name(index));
        self.pending
            .owners
            .push((node.instance_id(), scene.instance_id()));
        match parent {
            Some(mut parent) => {
                parent.add_child(&node);
                if (0..parent.get_child_count()).contains(&state.get_node_index(index)) {
                    parent.move_child(&node, state.get_node_index(index));
                }
            }
            None => self.root = Some(node.clone()),
        }
        Some(node)
    }

    fn set(&mut self, node: &mut Gd<Node>, name: StringName, value: Variant) {
        if name == "script" {
            set_script(node, &value);
        } else if holds_nodes(node, &name, &value) {
            self.pending
                .references
                .push((node.instance_id(), name, value));
        } else if values::is_collection(&value) {
            let value = retyped(self.own_copy(value), &node.get(&name));
            node.set(&name, &value);
        } else {
            node.set(&name, &self.own_copy(value));
        }
    }

    /// A state's values are the scene's own, and must not be changed through an instance.
    fn own_copy(&mut self, value: Variant) -> Variant {
        if values::is_collection(&value) {
            return values::refilled(
                &value,
                values::items(&value)
                    .into_iter()
                    .map(|item| self.own_copy(item))
                    .collect(),
            );
        }
        let resource = value
            .object_id_unchecked()
            .and_then(|id| Gd::<Resource>::try_from_instance_id(id).ok());
        let Some(mut resource) = resource.filter(|resource| resource.is_local_to_scene()) else {
            return values::own_copy(value);
        };
        if let Some(copy) = self.local.get(&resource.instance_id()) {
            return copy.to_variant();
        }
        let Ok(mut copy) = resource.call("duplicate", &[]).try_to::<Gd<Resource>>() else {
            return value;
        };
        self.local.insert(resource.instance_id(), copy.clone());
        for name in Layout::of(&copy.clone().upcast()).value_names() {
            let inner = copy.get(name);
            if inner.get_type() == VariantType::OBJECT || values::is_collection(&inner) {
                copy.set(name, &self.own_copy(inner));
            }
        }
        copy.to_variant()
    }
}

/// As in the engine, a new script takes over the exported values that it shares with the old.
fn set_script(node: &mut Gd<Node>, script: &Variant) {
    let layout = node
        .get_script()
        .map(|_| Layout::of(&node.clone().upcast()));
    let names = layout.iter().flat_map(|layout| layout.exported_variables());
    let kept: Vec<_> = names.map(|name| (name, node.get(name))).collect();
    node.set("script", script);
    for (name, value) in kept {
        node.set(name, &value);
    }
}

/// A scene stores an exported node as its path, and doesn't say that it did.
fn holds_nodes(node: &Gd<Node>, name: &StringName, stored: &Variant) -> bool {
    let is_path = |value: &Variant| value.get_type() == VariantType::NODE_PATH;
    if is_path(stored) {
        return Layout::of(&node.clone().upcast()).declared_type(name) == Some(VariantType::OBJECT);
    }
    if !values::items(stored).iter().any(is_path) {
        return false;
    }
    let present = node.get(name);
    let questions: &[&str] = match present.get_type() {
        VariantType::ARRAY => &["get_typed_builtin"],
        VariantType::DICTIONARY => &["get_typed_key_builtin", "get_typed_value_builtin"],
        _ => &[],
    };
    questions
        .iter()
        .any(|question| present.call(*question, &[]) == VariantType::OBJECT.ord().to_variant())
}

/// `set` ignores a collection whose type isn't the variable's.
fn retyped(value: Variant, present: &Variant) -> Variant {
    if present.get_type() == value.get_type() && present.call("is_typed", &[]).booleanize() {
        values::refilled(present, values::items(&value))
    } else {
        value
    }
}
