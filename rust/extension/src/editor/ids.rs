//! Gives IDs to the nodes that are added to an open scene. A new node keeps the name that it brings,
//! unless that is empty or another node of the scene has it.
//!
//! Two kinds of node hold a name: a component has its `stable_id`, and a scene instance with an actor
//! in it has its key. While a scene is open, the key is metadata, which follows the instance through
//! a rename, a move or the clipboard. The file stores it only if it differs from the instance's path.

use engine::quirks::is_saving_branch_as_scene;
use godot::classes::EditorInterface;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::state::state;

const KEY: &str = "_wsrf_key";
const COMPONENT: &str = "StateComponent";

pub fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// Accepts the IDs in a scene's file as they are. Health Check reports empty and repeated ones.
pub fn open(root: &Gd<Node>) {
    let is_new = state(|state| state.known.insert(root.instance_id()));
    if !is_new || root.get_scene_file_path().is_empty() {
        return;
    }
    let holders = holders(root);
    for holder in &holders {
        if !is_component(holder) && !holder.has_meta(KEY) {
            set_name(holder, &path_key(holder, root));
        }
    }
    state(|state| {
        state.known.retain(|id| id.lookup_validity());
        state.known.extend(holders.iter().map(Gd::instance_id));
    });
}

/// The editor sets a node's owner after adding it, so new nodes are named a moment later.
pub fn notice(node: &Gd<Node>) {
    if is_component(node) && !state(|state| std::mem::replace(&mut state.is_naming_deferred, true))
    {
        engine::defer(|| {
            state(|state| state.is_naming_deferred = false);
            if let Some(root) = EditorInterface::singleton().get_edited_scene_root() {
                name_new_holders(&root);
            }
        });
    }
}

/// Removes every key that a file does not need, until [`restore_keys`].
pub fn prepare_to_save() {
    restore_keys();
    let roots = EditorInterface::singleton().get_open_scene_roots();
    for root in roots.iter_shared() {
        name_new_holders(&root);
    }
    let known: Vec<_> = state(|state| state.known.iter().copied().collect());
    let mut removed = Vec::new();
    for mut node in known.into_iter().filter_map(engine::node) {
        if node.has_meta(KEY) && !needs_key(&node) {
            removed.push((node.instance_id(), node.get_meta(KEY)));
            node.remove_meta(KEY);
        }
    }
    state(|state| state.removed_keys = removed);
    // The editor also applies changes without saving, and then `scene_saved` never comes.
    engine::defer(restore_keys);
}

pub fn restore_keys() {
    for (id, key) in state(|state| std::mem::take(&mut state.removed_keys)) {
        if let Some(mut node) = engine::node(id) {
            node.set_meta(KEY, &key);
        }
    }
}

/// A root's key would pass to all of its instances, and a node that was made local has no use for
/// one.
fn needs_key(node: &Gd<Node>) -> bool {
    node.get_owner().is_some_and(|root| {
        !node.get_scene_file_path().is_empty() && name_of(node) != Some(path_key(node, &root))
    })
}

fn name_new_holders(root: &Gd<Node>) {
    let holders = holders(root).into_iter();
    let (new, old): (Vec<_>, Vec<_>) =
        state(|state| holders.partition(|holder| state.known.insert(holder.instance_id())));
    if new.is_empty() {
        return;
    }
    let mut taken: FxHashSet<String> = old
        .iter()
        .filter_map(|holder| Some(claim(holder, &name_of(holder)?)))
        .collect();
    // Holders that bring a name go first, so that none loses it to another's path.
    let (named, nameless): (Vec<_>, Vec<_>) = new
        .into_iter()
        .partition(|holder| name_of(holder).is_some());
    for holder in named.iter().chain(&nameless) {
        // An instance that replaces its own branch gets the empty key, so its scoped IDs don't change.
        let replaces_branch = || !is_component(holder) && is_saving_branch_as_scene(holder);
        let brought = name_of(holder).or_else(|| replaces_branch().then(String::new));
        let by_path = (!is_component(holder)).then(|| path_key(holder, root));
        let name = brought
            .into_iter()
            .chain(by_path)
            .find(|name| taken.insert(claim(holder, name)))
            .unwrap_or_else(new_id);
        set_name(holder, &name);
    }
}

/// Returns the scene's own components, and its instances that have one inside.
fn holders(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let components = root
        .find_children_ex("*")
        .type_(COMPONENT)
        .owned(false)
        .done();
    let mut seen = FxHashSet::default();
    components
        .iter_shared()
        .filter_map(|component| {
            std::iter::successors(Some(component), |node| node.get_owner())
                .find(|node| node.get_owner().as_ref() == Some(root))
        })
        .filter(|holder| seen.insert(holder.instance_id()))
        .collect()
}

/// Returns what no two holders of a scene may share. Instances of different scenes may each have the
/// empty key.
fn claim(holder: &Gd<Node>, name: &str) -> String {
    match name {
        "" => holder.get_scene_file_path().to_string(),
        _ => name.to_owned(),
    }
}

fn name_of(holder: &Gd<Node>) -> Option<String> {
    if is_component(holder) {
        Some(holder.get("stable_id").to_string()).filter(|id| !id.is_empty())
    } else {
        holder
            .has_meta(KEY)
            .then(|| holder.get_meta(KEY).to_string())
    }
}

fn set_name(holder: &Gd<Node>, name: &str) {
    if is_component(holder) {
        holder.clone().set("stable_id", &name.to_variant());
    } else {
        holder.clone().set_meta(KEY, &name.to_variant());
    }
}

fn path_key(instance: &Gd<Node>, root: &Gd<Node>) -> String {
    root.get_path_to(instance).to_string()
}

fn is_component(node: &Gd<Node>) -> bool {
    node.is_class(COMPONENT)
}
