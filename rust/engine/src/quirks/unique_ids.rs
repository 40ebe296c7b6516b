//! A scene may name a node of an instance or of its base by a path that is out of date. Godot 4.6
//! then finds the node by its unique ID, which only the scene's `_bundled` data tells.
//!
//! The test is `quirks/test_quirks::test_unique_ids`.

use std::rc::Rc;

use godot::classes::{PackedScene, SceneState};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::ffi;

/// The names on the way from a scene's root to a node.
pub type Steps = Vec<String>;

pub fn steps(path: &(impl ToString + ?Sized)) -> Steps {
    path.to_string()
        .split('/')
        .filter(|step| !["", "."].contains(step))
        .map(str::to_owned)
        .collect()
}

/// Where the entries of one scene file end up in an instance of it.
pub struct ScenePaths {
    pub file: GString,
    pub state: Gd<SceneState>,
    pub base: Option<Rc<ScenePaths>>,
    /// The path of each entry of the state.
    pub nodes: Vec<Steps>,
    /// The source and the target of each connection of the state.
    pub connections: Vec<[Steps; 2]>,
    /// The nodes that this file adds. One that is an instance has the paths of its own scene.
    added: FxHashMap<Steps, Option<Rc<ScenePaths>>>,
    /// The index of each added node, by its unique ID.
    by_id: FxHashMap<i32, usize>,
}

type Known = FxHashMap<InstanceId, Option<Rc<ScenePaths>>>;

impl ScenePaths {
    pub fn of(scene: &Gd<PackedScene>) -> Option<Rc<Self>> {
        Self::known_or_read(scene, &mut Known::default())
    }

    /// Gives the paths of the scene of which an entry is an instance.
    pub fn instance(&self, index: usize) -> Option<&Rc<ScenePaths>> {
        match index {
            0 => self.base.as_ref(),
            _ => self.added.get(&self.nodes[index])?.as_ref(),
        }
    }

    fn known_or_read(scene: &Gd<PackedScene>, known: &mut Known) -> Option<Rc<Self>> {
        if let Some(paths) = known.get(&scene.instance_id()) {
            return paths.clone();
        }
        let paths = Self::read(scene, known).map(Rc::new);
        known.insert(scene.instance_id(), paths.clone());
        paths
    }

    fn read(scene: &Gd<PackedScene>, known: &mut Known) -> Option<Self> {
        let state = scene.get_state().filter(|it| it.get_node_count() > 0)?;
        let bundle = scene
            .get("_bundled")
            .try_to::<VarDictionary>()
            .unwrap_or_default();
        let ids: PackedInt32Array = bundle.get_or_nil("node_ids").try_to().unwrap_or_default();
        let id_paths = id_paths(&bundle);
        let mut instance = |index| Self::known_or_read(&state.get_node_instance(index)?, known);
        let mut paths = Self {
            file: scene.get_path(),
            state: state.clone(),
            base: instance(0),
            nodes: vec![Steps::new()],
            connections: Vec::new(),
            added: FxHashMap::default(),
            by_id: FxHashMap::default(),
        };
        // A binary scene names its own nodes by index, so one follows a parent that was found by ID.
        let mut moved = FxHashMap::<Steps, Steps>::default();
        let find = |paths: &Self, moved: &FxHashMap<Steps, Steps>, stored: Steps| {
            let found = match id_paths.get(&stored) {
                Some(ids) if !ids.is_empty() && !paths.has(&stored) => paths.follow(ids.as_slice()),
                Some(_) => None,
                None => moved.get(&stored).cloned(),
            };
            found.unwrap_or(stored)
        };
        for index in 1..state.get_node_count() {
            let (stored, at) = (steps(&state.get_node_path(index)), paths.nodes.len());
            let (name, parent) = stored.split_last()?;
            let parent = find(&paths, &moved, parent.to_vec());
            let mut path = [&parent[..], std::slice::from_ref(name)].concat();
            let (id, scene) = (ids.get(at).filter(|id| *id != 0), instance(index));
            let is_placeholder = state.is_node_instance_placeholder(index);
            if scene.is_some() || is_placeholder || !state.get_node_type(index).is_empty() {
                paths.added.insert(path.clone(), scene);
                paths.by_id.extend(id.map(|id| (id, at)));
            } else if !paths.has(&path) {
                path = id
                    .and_then(|id| paths.find_near(&parent, id))
                    .unwrap_or(path);
            }
            if path != stored {
                moved.insert(stored, path.clone());
            }
            paths.nodes.push(path);
        }
        for at in 0..state.get_connection_count() {
            let ends = [
                state.get_connection_source(at),
                state.get_connection_target(at),
            ];
            let ends = ends.map(|end| find(&paths, &moved, steps(&end)));
            paths.connections.push(ends);
        }
        Some(paths)
    }

    /// Yields this file, then each of its bases.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |paths| paths.base.as_deref())
    }

    /// Yields the instances that lie on a path, the deepest first, each with the length of its own path.
    fn instances_on(&self, path: &[String]) -> impl Iterator<Item = (usize, &Self)> {
        (1..=path.len()).rev().filter_map(move |length| {
            let mut files = self.lineage();
            let scene = files.find_map(|file| file.added.get(&path[..length]))?;
            Some((length, scene.as_deref()?))
        })
    }

    fn has(&self, path: &[String]) -> bool {
        let is_inside = |(length, scene): (usize, &Self)| scene.has(&path[length..]);
        path.is_empty()
            || self.lineage().any(|file| file.added.contains_key(path))
            || self.instances_on(path).any(is_inside)
    }

    /// Finds the file that adds the node with this ID, and the node's index there.
    fn entry(&self, id: i32) -> Option<(&Self, usize)> {
        let mut files = self.lineage();
        files.find_map(|file| Some((file, *file.by_id.get(&id)?)))
    }

    /// Each ID but the last is that of an instance, in whose scene the next one is looked up.
    fn follow(&self, ids: &[i32]) -> Option<Steps> {
        let (first, rest) = ids.split_first()?;
        let (file, index) = self.entry(*first)?;
        let inner = match rest {
            [] => Steps::new(),
            _ => file.instance(index)?.follow(rest)?,
        };
        Some([file.nodes[index].clone(), inner].concat())
    }

    /// Finds a node by its ID in the innermost scene that has `parent`.
    fn find_near(&self, parent: &[String], id: i32) -> Option<Steps> {
        let Some((length, scene)) = self.instances_on(parent).next() else {
            return self.follow(&[id]);
        };
        let inner = scene.find_near(&parent[length..], id)?;
        Some([&parent[..length], &inner].concat())
    }
}

/// Gives the IDs that go with each path in the file. An older file has none.
fn id_paths(bundle: &VarDictionary) -> FxHashMap<Steps, PackedInt32Array> {
    let list = |key: &str| match bundle.get(key) {
        Some(list) if list.get_type() == VariantType::ARRAY => ffi::items(&list).collect(),
        _ => Vec::new(),
    };
    let mut found = FxHashMap::<Steps, PackedInt32Array>::default();
    for (path, ids) in list("node_paths").iter().zip(list("id_paths")) {
        let known = found.entry(steps(path)).or_default();
        if known.is_empty() {
            *known = ids.try_to().unwrap_or_default();
        }
    }
    found
}
