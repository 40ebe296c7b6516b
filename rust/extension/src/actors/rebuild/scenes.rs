//! The scene files of the loaded levels, indexed so that one branch is quick to find.

use std::rc::Rc;

use engine::Link;
use engine::quirks::unique_ids::{ScenePaths, Steps, steps};
use godot::classes::{PackedScene, ResourceLoader, SceneState};
use godot::prelude::*;

use crate::actors::cache::loaded_scenes;

/// Paths with their indexes in the state. They are sorted, so that the paths of a branch are adjacent.
type Index = Vec<(Steps, i32)>;

/// One scene file, without its base.
pub struct Layer {
    pub state: Gd<SceneState>,
    pub nodes: Index,
    /// Each connection under the path of its source, and again under that of its target.
    pub connections: Index,
    /// The source and the target of each connection, in the order of the state.
    pub ends: Vec<[Steps; 2]>,
}

pub struct LoadedScene {
    /// The scene is held so that it stays in the engine's cache.
    _scene: Gd<PackedScene>,
    /// The scene and its bases, bases first. They are indexed when first needed.
    layers: Option<Rc<[Layer]>>,
    /// When this instance of the scene is gone, the scene is released.
    last_instance: InstanceId,
}

/// Where a scene file has this node: the scene's root, and the path from there.
pub fn source_of(node: &Gd<Node>) -> Option<(Link, Rc<str>)> {
    let owner = node.get_owner()?;
    let path = Some(owner.get_scene_file_path()).filter(|path| !path.is_empty())?;
    let is_held = loaded_scenes(|scenes| {
        scenes
            .get_mut(&path)
            .map(|loaded| loaded.last_instance = owner.instance_id())
            .is_some()
    });
    if !is_held && ResourceLoader::singleton().has_cached(&path) {
        hold(&owner);
    }
    let path = engine::path_down(owner.instance_id(), node.instance_id());
    Some((Link::to(owner.instance_id()), path.into()))
}

/// The value that the scene files give a node's property, unless that is the default.
pub fn stored_value(node: &Gd<Node>, property: &StringName) -> Option<Variant> {
    let owners: Vec<_> = std::iter::successors(node.get_owner(), |it| it.get_owner()).collect();
    owners.iter().rev().find_map(|owner| {
        let path = steps(&engine::path_down(owner.instance_id(), node.instance_id()));
        layers(owner)?
            .iter()
            .rev()
            .find_map(|Layer { state, nodes, .. }| {
                let index = nodes[nodes.binary_search_by(|(own, _)| own.cmp(&path)).ok()?].1;
                let at = (0..state.get_node_property_count(index))
                    .find(|at| state.get_node_property_name(index, *at) == *property)?;
                Some(state.get_node_property_value(index, at))
            })
    })
}

/// Gives the value that the scene files set for a node's property. An outer scene overrides an inner.
pub fn value_in_file(node: &Gd<Node>, property: &str) -> Option<Variant> {
    let mut found = None;
    for root in std::iter::successors(Some(node.clone()), |node| node.get_owner()) {
        let path = steps(&engine::path_down(root.instance_id(), node.instance_id()));
        for layer in layers(&root).as_deref().unwrap_or_default() {
            let Ok(at) = layer.nodes.binary_search_by(|(known, _)| known.cmp(&path)) else {
                continue;
            };
            let (state, index) = (&layer.state, layer.nodes[at].1);
            let at = (0..state.get_node_property_count(index))
                .find(|at| state.get_node_property_name(index, *at) == property);
            found = at
                .map(|at| state.get_node_property_value(index, at))
                .or(found);
        }
    }
    found
}

fn hold(root: &Gd<Node>) -> Option<Gd<PackedScene>> {
    let path = root.get_scene_file_path();
    let exists = !path.is_empty() && ResourceLoader::singleton().exists(&path);
    let scene = exists.then(|| try_load::<PackedScene>(&path).ok())??;
    loaded_scenes(|scenes| {
        scenes.entry(path).or_insert(LoadedScene {
            _scene: scene.clone(),
            layers: None,
            last_instance: root.instance_id(),
        });
    });
    Some(scene)
}

pub fn release_unused() {
    let _unused: Vec<_> = loaded_scenes(|scenes| {
        scenes
            .extract_if(|_, loaded| !loaded.last_instance.lookup_validity())
            .collect()
    });
}

pub fn layers(root: &Gd<Node>) -> Option<Rc<[Layer]>> {
    let path = root.get_scene_file_path();
    if let Some(known) = loaded_scenes(|scenes| scenes.get(&path)?.layers.clone()) {
        return Some(known);
    }
    let paths = ScenePaths::of(&hold(root)?)?;
    let mut layers: Vec<Layer> = paths.lineage().map(Layer::of).collect();
    layers.reverse();
    loaded_scenes(|scenes| Some(scenes.get_mut(&path)?.layers.insert(layers.into()).clone()))
}

/// The entries at or under `branch`, in the state's order, with their paths from there.
pub fn within<'a>(entries: &'a Index, branch: &[String]) -> Vec<(&'a [String], i32)> {
    let first = entries.partition_point(|(path, _)| **path < *branch);
    let run = entries[first..]
        .iter()
        .take_while(|(path, _)| path.starts_with(branch));
    let mut found: Vec<_> = run
        .map(|(path, index)| (&path[branch.len()..], *index))
        .collect();
    found.sort_by_key(|(_, index)| *index);
    found.dedup_by_key(|(_, index)| *index);
    found
}

impl Layer {
    fn of(paths: &ScenePaths) -> Layer {
        let mut nodes: Index = paths.nodes.iter().cloned().zip(0..).collect();
        let ends = paths.connections.clone();
        let numbered = ends.iter().cloned().zip(0..);
        let mut connections: Index = numbered
            .flat_map(|(ends, at)| ends.map(|end| (end, at)))
            .collect();
        nodes.sort();
        connections.sort();
        Layer {
            state: paths.state.clone(),
            nodes,
            connections,
            ends,
        }
    }
}
