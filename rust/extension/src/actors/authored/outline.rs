//! Builds a scene with WSRF's own nodes as they are, and a plain `Node` in place of every other.
//!
//! That is all that keys and regions depend on. To instantiate the scene would run each `_init` and
//! setter of the game.

use std::collections::BTreeSet;

use engine::quirks::unique_ids::ScenePaths;
use godot::classes::{ClassDb, PackedScene, SceneState, Script};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use crate::snapshot::values;

pub const STREAM_CELL: &str = "WSRFStreamCell";
pub const SPAWN_POINT: &str = "WSRFSpawnPoint";
const OWN_CLASSES: [&str; 4] = ["StateComponent", "WSRFRegion", STREAM_CELL, SPAWN_POINT];

/// Its nodes never enter the tree, and are freed with it.
pub struct Outline {
    pub root: Gd<Node>,
    /// The paths of the scenes that are in the nodes' properties or in their scripts' constants.
    pub held: BTreeSet<String>,
}

impl Outline {
    pub fn of(scene: &Gd<PackedScene>) -> Option<Self> {
        let mut builder = Builder::default();
        let root = builder.build(&*ScenePaths::of(scene)?)?;
        let held = builder.held;
        Some(Self { root, held })
    }
}

impl Drop for Outline {
    fn drop(&mut self) {
        self.root.clone().free();
    }
}

#[derive(Default)]
struct Builder {
    held: BTreeSet<String>,
    /// The scripts whose constants have been searched.
    scripts: FxHashSet<InstanceId>,
}

impl Builder {
    fn build(&mut self, paths: &ScenePaths) -> Option<Gd<Node>> {
        let mut root = self.create(paths, 0)?;
        root.set_scene_file_path(&paths.file);
        self.fill(&mut root, &paths.state, 0);
        for (index, path) in paths.nodes.iter().enumerate().skip(1) {
            // The entry of a node in an instance or a base scene only overrides its properties.
            if let Some(mut node) = node_at(&root, path).or_else(|| self.add(&root, paths, index)) {
                self.fill(&mut node, &paths.state, index as i32);
            }
        }
        Some(root)
    }

    fn add(&mut self, root: &Gd<Node>, paths: &ScenePaths, index: usize) -> Option<Gd<Node>> {
        let mut parent = node_at(root, paths.nodes[index].split_last()?.1)?;
        let mut node = self.create(paths, index)?;
        parent.add_child(&node);
        node.set_owner(root);
        Some(node)
    }

    fn create(&mut self, paths: &ScenePaths, index: usize) -> Option<Gd<Node>> {
        let class = paths.state.get_node_type(index as i32);
        let mut node = match paths.instance(index) {
            Some(scene) => self.build(scene)?,
            None if is_own(&class.to_string()) => {
                ClassDb::singleton().instantiate(&class).try_to().ok()?
            }
            None => Node::new_alloc(),
        };
        node.set_name(&paths.state.get_node_name(index as i32));
        Some(node)
    }

    fn fill(&mut self, node: &mut Gd<Node>, state: &Gd<SceneState>, index: i32) {
        let is_own = is_own(&node.get_class().to_string());
        for at in 0..state.get_node_property_count(index) {
            let name = state.get_node_property_name(index, at);
            let value = state.get_node_property_value(index, at);
            if value.get_type() == VariantType::OBJECT || values::is_collection(&value) {
                self.note_scenes_in(&value);
            }
            if (is_own && name != "script") || name.begins_with("metadata/_wsrf_") {
                node.set(&name, &value);
            }
        }
    }

    fn note_scenes_in(&mut self, value: &Variant) {
        let script = value.try_to::<Gd<Script>>().ok();
        let mut candidates = values::items(value);
        if let Some(script) = script.filter(|script| self.scripts.insert(script.instance_id())) {
            candidates.extend(script.get_script_constant_map().values_shared());
        }
        for candidate in candidates.iter().chain([value]) {
            if let Ok(scene) = candidate.try_to::<Gd<PackedScene>>() {
                self.held.insert(scene.get_path().to_string());
            }
        }
    }
}

fn node_at(root: &Gd<Node>, path: &[String]) -> Option<Gd<Node>> {
    let mut steps = path.iter();
    steps.try_fold(root.clone(), |node, step| node.get_node_or_null(step))
}

fn is_own(class: &str) -> bool {
    OWN_CLASSES.contains(&class)
}
