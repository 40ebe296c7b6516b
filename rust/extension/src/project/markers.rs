//! Records which nodes have a `StateComponent`, a `WSRFWorld` or a `WSRFRegion` among their children.
//!
//! Each such marker adds itself here when it gets a parent. So the answer takes no search, and is
//! right even outside the tree. The table has a lock, because a game may instantiate on any thread.

use std::sync::{LazyLock, Mutex, PoisonError};

use engine::ffi;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MarkerKind {
    Actor,
    World,
    Region,
}

type Table = FxHashMap<(InstanceId, MarkerKind), Vec<InstanceId>>;

fn table<R>(borrow: impl FnOnce(&mut Table) -> R) -> R {
    static TABLE: LazyLock<Mutex<Table>> = LazyLock::new(Mutex::default);
    borrow(&mut TABLE.lock().unwrap_or_else(PoisonError::into_inner))
}

/// A marker calls this with its `PARENTED` and `UNPARENTED` notifications.
pub fn follow(kind: MarkerKind, marker: &Gd<Node>, what: NodeNotification) {
    let own_id = marker.instance_id();
    let Some(key) = ffi::get_parent(own_id).map(|parent| (parent, kind)) else {
        return;
    };
    table(|table| {
        let markers = table.entry(key).or_insert_with(|| Vec::with_capacity(1));
        markers.retain(|id| *id != own_id);
        if what == NodeNotification::PARENTED {
            markers.push(own_id);
        } else if markers.is_empty() {
            table.remove(&key);
        }
    });
}

pub fn first(kind: MarkerKind, parent: InstanceId) -> Option<InstanceId> {
    table(|table| table.get(&(parent, kind))?.first().copied())
}

pub fn all(kind: MarkerKind, parent: InstanceId) -> Vec<InstanceId> {
    table(|table| table.get(&(parent, kind)).cloned().unwrap_or_default())
}

/// Lists every node that has a marker of this kind. It reads the whole table.
pub fn marked(kind: MarkerKind) -> Vec<InstanceId> {
    table(|table| {
        let keys = table.keys().filter(|key| key.1 == kind);
        keys.map(|key| key.0).collect()
    })
}

/// Whether the node has a `StateComponent` child. This also works in the editor and outside the tree.
pub fn is_actor(node: &Gd<Node>) -> bool {
    has_component(node.instance_id())
}

pub fn has_component(node: InstanceId) -> bool {
    first(MarkerKind::Actor, node).is_some()
}
