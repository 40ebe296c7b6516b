//! The key that tells an actor from the others in its world, and finds it again in the next run.
//!
//! A *scope* is the key of a node on the way down. A spawned node has none that lasts,
//! so its scope is `None`.

use std::rc::Rc;

use engine::quirks::is_auto_name;
use engine::{ffi, name};
use godot::classes::InstancePlaceholder;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::world::ScopedId;

use super::config::Origin;
use super::state::state;
use super::{tiles, worlds};
use crate::project::files;
use crate::project::markers::{self, MarkerKind};
use crate::snapshot::values;

/// The editor writes this metadata on an instance whose path no longer gives its key.
const KEY: &str = "_wsrf_key";

/// `WSRF.assign_id` writes this metadata.
const ASSIGNED: &str = "_wsrf_id";

pub type Scope = Option<Rc<str>>;

#[derive(Default)]
pub struct Scopes {
    /// The nodes that entered the tree in this frame.
    fresh: FxHashSet<InstanceId>,
    /// How many unnamed instances of each scene each parent got in this frame.
    counts: FxHashMap<(InstanceId, String), u32>,
    /// The scopes of nodes that code added, which depend on when that was.
    settled: FxHashMap<InstanceId, Scope>,
    /// For each scene tile that came with its layer in this frame, the scope that its order gives.
    by_order: FxHashMap<Rc<str>, Rc<str>>,
    prune_at: usize,
}

impl Scopes {
    pub fn note_entered(&mut self, node: InstanceId) {
        self.fresh.insert(node);
    }

    pub fn end_frame(&mut self) {
        if !self.fresh.is_empty() {
            (self.fresh, self.counts, self.by_order) = Default::default();
        }
        if self.settled.len() > self.prune_at {
            self.settled.retain(|id, _| id.lookup_validity());
            self.prune_at = (self.settled.len() * 2).max(64);
        }
    }
}

fn scopes<R>(borrow: impl FnOnce(&mut Scopes) -> R) -> R {
    state(|state| borrow(&mut state.scopes))
}

/// Whether the node entered the tree in this frame.
pub fn is_fresh(node: InstanceId) -> bool {
    scopes(|scopes| scopes.fresh.contains(&node))
}

/// Gives a re-created node the scope of the one that it replaces.
pub fn pin(node: InstanceId, scope: Scope) {
    scopes(|scopes| scopes.settled.insert(node, scope));
}

/// The key that older saves have for what has just entered as a scene tile, or in one.
pub fn key_by_order(key: &str) -> Option<Rc<str>> {
    scopes(|scopes| {
        if scopes.by_order.is_empty() {
            return None;
        }
        let slashes = key.rmatch_indices('/').map(|(at, _)| at);
        std::iter::once(key.len()).chain(slashes).find_map(|end| {
            let former = scopes.by_order.get(&key[..end])?;
            Some(format!("{former}{}", &key[end..]).into())
        })
    })
}

pub fn assign_id(node: &Gd<Node>, id: &str) {
    node.clone().set_meta(ASSIGNED, &id.to_variant());
}

/// The ID that a `WSRFStreamCell` assigns to its room.
pub fn room_id(cell: &Gd<Node>) -> String {
    let named = cell.get("room_id").to_string();
    if !named.is_empty() {
        return named;
    }
    let level = || engine::node(worlds::world_of(cell)?.root);
    match cell.get_owner().or_else(level) {
        Some(top) => top.get_path_to(cell).to_string(),
        None => engine::describe(cell),
    }
}

pub fn has_assigned_id(node: InstanceId) -> bool {
    ffi::has_meta(node, &name!(ASSIGNED))
}

/// The ID of a component in a scene that is being edited or checked.
pub fn authored_id(component: &Gd<Node>, stable_id: &str) -> Option<ScopedId> {
    let (root, key) = authored_key(component, stable_id)?;
    Some(ScopedId::new(worlds::describe(&root).id, key))
}

/// The IDs of many such components. Each world is described once, since that reads its file.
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

/// Gives the root of the component's world, and its key there.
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
        // A tile must be known as one, whatever its key comes from.
        tiles::recognize(actor.instance_id());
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
            // Code made this component, and its `stable_id` is meant to last wherever it is added.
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
            let key = if node.has_meta(&name!(KEY)) {
                node.get_meta(KEY).to_string()
            } else {
                engine::path_down(owner.instance_id(), node.instance_id())
            };
            return Some(join(&self.of(&owner)?, &key));
        }
        let scope = self.of_added(node);
        pin(node.instance_id(), scope.clone());
        scope
    }

    /// An owner above the world's root is no part of the key.
    fn owner(&self, node: &Gd<Node>) -> Option<Gd<Node>> {
        let owner = ffi::get_owner(node.instance_id_unchecked())?;
        let root = self.root.instance_id_unchecked();
        let is_inside = ffi::lineage(owner).any(|above| above == root);
        engine::node(if is_inside { owner } else { root })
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
        if let Some(place) = tiles::recognize(node.instance_id()) {
            return self.of_tile(node, &parent, &place);
        }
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

    /// A scene tile is known by its scene file and its cell, whenever its layer makes it.
    fn of_tile(&self, tile: &Gd<Node>, parent: &Gd<Node>, place: &tiles::Place) -> Scope {
        let above = self.of(parent)?;
        let scope = join(&above, &format!("{}:@{}", scene_name(tile), place.cell));
        if place.is_first && is_fresh(parent.instance_id()) {
            let above = key_by_order(&above).unwrap_or(above);
            let former = join(&above, &self.added_key(tile));
            scopes(|scopes| scopes.by_order.insert(scope.clone(), former));
        }
        Some(scope)
    }

    /// A room loses its name to the same room on its way out, or to its own placeholder. It still
    /// gets the scope that this name would give.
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

    /// A node that code added is known by its scene file and its name, or by its order if it has none.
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
    files::scene_of(node).map_or_else(String::new, files::name_for_key)
}

fn join(scope: &str, key: &str) -> Rc<str> {
    if scope.is_empty() || key.is_empty() {
        format!("{scope}{key}").into()
    } else {
        format!("{scope}/{key}").into()
    }
}
