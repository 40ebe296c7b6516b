//! The editor's one rule of identity: a newcomer to a scene keeps the name that it brings, unless
//! that is empty or another node of the scene holds it.
//!
//! A component's name is its `stable_id`, and a scene instance's is its key. While a scene is open,
//! each instance with an actor in it carries its key as metadata, which follows it through a
//! rename, a move or the clipboard. The file gets that only where the path no longer gives it.

use godot::classes::{EditorInterface, TranslationServer};
use godot::prelude::*;
use rustc_hash::FxHashSet;

pub const KEY: &str = "_wsrf_key";
const COMPONENT: &str = "StateComponent";

#[derive(Default)]
struct Keeper {
    /// The scene roots and holders that have been met, and so are no newcomers.
    known: FxHashSet<InstanceId>,
    /// Keys that are off their nodes while a scene is being saved.
    lifted: Vec<(InstanceId, Variant)>,
    is_due: bool,
}

engine::shared!(fn keeper() -> Keeper);

pub fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// A scene's file is taken as it is: Health Check reports and mends its empty and repeated IDs.
pub fn open(root: &Gd<Node>) {
    let is_new = keeper(|keeper| keeper.known.insert(root.instance_id()));
    if !is_new || root.get_scene_file_path().is_empty() {
        return;
    }
    let holders = holders(root);
    for holder in &holders {
        if !is_component(holder) && !holder.has_meta(KEY) {
            set_name(holder, &path_key(holder, root));
        }
    }
    keeper(|keeper| {
        keeper.known.retain(|id| id.lookup_validity());
        keeper.known.extend(holders.iter().map(Gd::instance_id));
    });
}

/// The editor sets a node's owner after adding it, so newcomers are named a moment later.
pub fn notice(node: &Gd<Node>) {
    if is_component(node) && !keeper(|keeper| std::mem::replace(&mut keeper.is_due, true)) {
        engine::defer(|| {
            keeper(|keeper| keeper.is_due = false);
            if let Some(root) = EditorInterface::singleton().get_edited_scene_root() {
                name_newcomers(&root);
            }
        });
    }
}

/// Lifts every key that a file does not need, until [`restore_keys`].
pub fn prepare_to_save() {
    restore_keys();
    let roots = EditorInterface::singleton().get_open_scene_roots();
    let roots: Vec<Gd<Node>> = roots.iter_shared().collect();
    roots.iter().for_each(name_newcomers);
    let known: Vec<_> = keeper(|keeper| keeper.known.iter().copied().collect());
    let mut lifted = Vec::new();
    for mut node in known.into_iter().filter_map(engine::node) {
        if node.has_meta(KEY) && !needs_key(&node) {
            lifted.push((node.instance_id(), node.get_meta(KEY)));
            node.remove_meta(KEY);
        }
    }
    keeper(|keeper| keeper.lifted = lifted);
    // The editor also applies changes when it saves nothing.
    engine::defer(restore_keys);
}

pub fn restore_keys() {
    for (id, key) in keeper(|keeper| std::mem::take(&mut keeper.lifted)) {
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

fn name_newcomers(root: &Gd<Node>) {
    let holders = holders(root).into_iter();
    let (newcomers, residents): (Vec<_>, Vec<_>) =
        keeper(|keeper| holders.partition(|holder| keeper.known.insert(holder.instance_id())));
    if newcomers.is_empty() {
        return;
    }
    let mut taken: FxHashSet<String> = (residents.iter())
        .filter_map(|holder| Some(claim(holder, &name_of(holder)?)))
        .collect();
    // Those that bring a name go first, so that none loses it to a path.
    let (named, nameless): (Vec<_>, Vec<_>) =
        (newcomers.into_iter()).partition(|holder| name_of(holder).is_some());
    for holder in named.iter().chain(&nameless) {
        let brought = name_of(holder).or_else(|| replaces_its_branch(holder).then(String::new));
        let by_path = (!is_component(holder)).then(|| path_key(holder, root));
        let name = (brought.into_iter().chain(by_path))
            .find(|name| taken.insert(claim(holder, name)))
            .unwrap_or_else(new_id);
        set_name(holder, &name);
    }
}

/// Whether Save Branch as Scene has just put this instance in the place of the nodes that it was
/// made from. It then gets the empty key, which leaves their scoped IDs as they were.
fn replaces_its_branch(instance: &Gd<Node>) -> bool {
    let editor = EditorInterface::singleton();
    let Some(history) = editor.get_editor_undo_redo() else {
        return false;
    };
    let action = history
        .get_history_undo_redo(history.get_object_history_id(instance))
        .map(|undo| undo.get_current_action_name());
    let wanted = TranslationServer::singleton()
        .get_or_add_domain("godot.editor")
        .map(|words| words.translate("Replace with Branch Scene").to_string());
    !is_component(instance) && action.map(|name| name.to_string()) == wanted
}

/// The scene's own components, and its instances that have one inside.
pub fn holders(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let components = (root.find_children_ex("*").type_(COMPONENT).owned(false)).done();
    let mut seen = FxHashSet::default();
    (components.iter_shared())
        .filter_map(|component| {
            std::iter::successors(Some(component), |node| node.get_owner())
                .find(|node| node.get_owner().as_ref() == Some(root))
        })
        .filter(|holder| seen.insert(holder.instance_id()))
        .collect()
}

/// What no two holders of a scene may share. Instances of different scenes may each have the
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
        (holder.has_meta(KEY)).then(|| holder.get_meta(KEY).to_string())
    }
}

fn set_name(holder: &Gd<Node>, name: &str) {
    match is_component(holder) {
        true => holder.clone().set("stable_id", &name.to_variant()),
        false => holder.clone().set_meta(KEY, &name.to_variant()),
    }
}

fn path_key(instance: &Gd<Node>, root: &Gd<Node>) -> String {
    root.get_path_to(instance).to_string()
}

fn is_component(node: &Gd<Node>) -> bool {
    node.is_class(COMPONENT)
}
