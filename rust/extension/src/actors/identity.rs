//! The key that tells an actor from the others in its world, and finds it again in the next run.
//!
//! A *scope* is the key of a node on the way down. `None` means spawned: it has none that lasts.

use std::rc::Rc;

use engine::quirks::is_auto_name;
use engine::{ffi, name, shared};
use godot::classes::InstancePlaceholder;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::world::ScopedId;

use super::setup::Origin;
use super::worlds;
use crate::project::files;
use crate::project::markers::{self, MarkerKind};
use crate::snapshot::values;

/// Written by the editor on an instance whose path no longer gives its key.
const KEY: &str = "_wsrf_key";

/// Written by `WSRF.assign_id`.
const ASSIGNED: &str = "_wsrf_id";

pub type Scope = Option<Rc<str>>;

#[derive(Default)]
struct Scopes {
    /// The nodes that entered the tree in this frame.
    fresh: FxHashSet<InstanceId>,
    /// How many nodes of a scene with made-up names each parent got in this frame.
    counts: FxHashMap<(InstanceId, String), u32>,
    /// The scopes of nodes that code added, which depend on when that was.
    settled: FxHashMap<InstanceId, Scope>,
    prune_at: usize,
}

shared!(fn scopes() -> Scopes);

pub fn note_entered(node: InstanceId) {
    scopes(|scopes| scopes.fresh.insert(node));
}

pub fn is_fresh(node: InstanceId) -> bool {
    scopes(|scopes| scopes.fresh.contains(&node))
}

pub fn end_frame() {
    scopes(|scopes| {
        if !scopes.fresh.is_empty() {
            (scopes.fresh, scopes.counts) = Default::default();
        }
        if scopes.settled.len() > scopes.prune_at {
            scopes.settled.retain(|id, _| id.lookup_validity());
            scopes.prune_at = (scopes.settled.len() * 2).max(64);
        }
    });
}

/// Gives a re-created node the scope of the one that it replaces.
pub fn pin(node: InstanceId, scope: Scope) {
    scopes(|scopes| scopes.settled.insert(node, scope));
}

pub fn assign_id(node: &Gd<Node>, id: &str) {
    node.clone().set_meta(ASSIGNED, &id.to_variant());
}

pub fn has_assigned_id(node: InstanceId) -> bool {
    ffi::has_meta(node, &name!(ASSIGNED))
}

/// The ID of a component in a scene that is being edited or checked.
pub fn authored_id(component: &Gd<Node>, stable_id: &str) -> Option<ScopedId> {
    let (root, key) = authored_key(component, stable_id)?;
    Some(ScopedId::new(worlds::describe(&root).id, key))
}

/// The same for many. In the editor, each look at a world reads its file.
pub fn authored_ids(components: impl Iterator<Item = Gd<Node>>) -> Vec<Option<ScopedId>> {
    let mut worlds = FxHashMap::default();
    let id_of = |component: Gd<Node>| {
        let (root, key) = authored_key(&component, &component.get("stable_id").to_string())?;
        let world = worlds.entry(root.instance_id());
        let world = world.or_insert_with(|| worlds::describe(&root).id);
        Some(ScopedId::new(world.clone(), key))
    };
    components.map(id_of).collect()
}

/// With the root of its world.
fn authored_key(component: &Gd<Node>, stable_id: &str) -> Option<(Gd<Node>, String)> {
    let top = std::iter::successors(component.get_owner(), |node| node.get_owner()).last()?;
    let is_root = |node: &Gd<Node>| {
        *node == top || markers::first(MarkerKind::World, node.instance_id()).is_some()
    };
    let root = engine::lineage(component).find(is_root)?;
    let keys = Keys { root: &root };
    let key = keys.of_component(component, &keys.of(&component.get_parent()?), stable_id)?;
    Some((root, key))
}

/// Works out keys under one world's root.
pub struct Keys<'a> {
    pub root: &'a Gd<Node>,
}

impl Keys<'_> {
    /// The scope of an actor that is entering the tree.
    pub fn of_actor(&self, actor: &Gd<Node>, origin: Origin) -> Scope {
        match origin {
            Origin::Auto => self.of(actor),
            Origin::Placed => self
                .of(actor)
                .or_else(|| Some(join(&self.enclosing(actor), &self.added_key(actor)))),
            Origin::Runtime => None,
        }
    }

    /// An actor's key. `actor` is its scope.
    pub fn of_component(
        &self,
        component: &Gd<Node>,
        actor: &Scope,
        stable_id: &str,
    ) -> Option<String> {
        let node = component.get_parent()?;
        let scope = match self.owner(component) {
            _ if stable_id.is_empty() => return Some(join(actor.as_ref()?, ".").to_string()),
            Some(owner) if owner != node && !has_assigned_id(node.instance_id()) => {
                actor.as_ref().and(self.of(&owner))?
            }
            Some(_) => actor.clone()?,
            // A component made by code, whose `stable_id` is meant to last wherever it is added.
            None if node.get_owner().is_some() && !node.get_scene_file_path().is_empty() => {
                actor.clone()?
            }
            None => self.enclosing(&node),
        };
        Some(join(&scope, stable_id).to_string())
    }

    fn of(&self, node: &Gd<Node>) -> Scope {
        if node == self.root {
            return Some("".into());
        }
        if let Some(scope) = scopes(|scopes| scopes.settled.get(&node.instance_id()).cloned()) {
            return scope;
        }
        if has_assigned_id(node.instance_id()) {
            return Some(join(
                &self.enclosing(node),
                &format!("#{}", node.get_meta(ASSIGNED)),
            ));
        }
        if let Some(owner) = self.owner(node) {
            let key = match node.has_meta(&name!(KEY)) {
                true => node.get_meta(KEY).to_string(),
                false => engine::path_down(owner.instance_id(), node.instance_id()),
            };
            return Some(join(&self.of(&owner)?, &key));
        }
        let scope = self.of_added(node);
        pin(node.instance_id(), scope.clone());
        scope
    }

    /// An owner above the world's root is no part of the key.
    fn owner(&self, node: &Gd<Node>) -> Option<Gd<Node>> {
        let owner = node.get_owner()?;
        Some(if self.root.is_ancestor_of(&owner) {
            owner
        } else {
            self.root.clone()
        })
    }

    /// The scope of the nearest scene above a node that has one.
    fn enclosing(&self, node: &Gd<Node>) -> Rc<str> {
        let above = engine::lineage(node)
            .take_while(|above| above != self.root)
            .skip(1);
        let is_scene = |above: &Gd<Node>| {
            !above.get_scene_file_path().is_empty() || has_assigned_id(above.instance_id())
        };
        above
            .filter(is_scene)
            .find_map(|scene| self.of(&scene))
            .unwrap_or_default()
    }

    fn of_added(&self, node: &Gd<Node>) -> Scope {
        let parent = node.get_parent()?;
        let with_its_parent = is_fresh(parent.instance_id());
        let is_actor = markers::is_actor(node);
        let is_unnamed = is_auto_name(&node.get_name());
        if is_unnamed
            && !is_actor
            && let Some(scope) = self.taken_over(node, &parent)
        {
            return Some(scope);
        }
        if !with_its_parent && (is_actor || is_unnamed) {
            return None;
        }
        Some(join(&self.of(&parent)?, &self.added_key(node)))
    }

    /// A room whose name was taken: by the same room on its way out, or by its placeholder.
    fn taken_over(&self, room: &Gd<Node>, parent: &Gd<Node>) -> Scope {
        let scene = Some(room.get_scene_file_path()).filter(|path| !path.is_empty())?;
        engine::children(parent).into_iter().find_map(|sibling| {
            match sibling.try_cast::<InstancePlaceholder>() {
                Ok(placeholder) => {
                    let is_alike = |(name, value): (Variant, Variant)| {
                        value.get_type() == VariantType::NODE_PATH
                            || values::equal(&room.get(&name.to_string()), &value)
                    };
                    let stands_for_it =
                        files::file_ref(&placeholder.get_instance_path().to_string()).path
                            == scene.to_string()
                            && placeholder.get_stored_values().iter_shared().all(is_alike);
                    let key = format!("{}:{}", scene_name(room), placeholder.get_name());
                    stands_for_it.then(|| Some(join(&self.of(parent)?, &key)))?
                }
                Err(old) => (old.is_queued_for_deletion() && old.get_scene_file_path() == scene)
                    .then(|| self.of(&old))?,
            }
        })
    }

    /// Its scene file and name, or its order where the engine made the name up.
    fn added_key(&self, node: &Gd<Node>) -> String {
        let scene = scene_name(node);
        match (is_auto_name(&node.get_name()), node.get_parent()) {
            (true, Some(parent)) => scopes(|scopes| {
                let count = scopes
                    .counts
                    .entry((parent.instance_id(), scene.clone()))
                    .or_default();
                *count += 1;
                format!("{scene}:@{count}")
            }),
            _ => format!("{scene}:{}", node.get_name()),
        }
    }
}

fn scene_name(node: &Gd<Node>) -> String {
    files::scene_of(node).map_or_else(String::new, files::stable_name_of)
}

fn join(scope: &str, key: &str) -> Rc<str> {
    match scope.is_empty() || key.is_empty() {
        true => format!("{scope}{key}").into(),
        false => format!("{scope}/{key}").into(),
    }
}
