//! A new level inherits from the one that it replaces in a main scene.
//!
//! A main scene keeps its level in a variable and listens to its signals. It knows nothing of the
//! swap, so both must go on working.

use engine::Connection;
use godot::prelude::*;

use crate::actors;

pub struct Succession {
    old: InstanceId,
    sibling_index: Option<i32>,
    /// The nodes above the level, and the autoloads, may hold it in a script variable.
    holders: Vec<InstanceId>,
    /// These connections lead from the level's own signals to nodes that outlast it.
    listeners: Vec<Connection>,
}

impl Succession {
    pub fn to(old: &Gd<Node>, parent: &Gd<Node>) -> Self {
        let autoloads = engine::root().map_or_else(Vec::new, |root| engine::children(&root));
        let holders = engine::lineage(parent)
            .chain(autoloads)
            .filter(|node| node != old);
        Self {
            old: old.instance_id(),
            sibling_index: (old.get_parent().as_ref() == Some(parent)).then(|| old.get_index()),
            holders: holders.map(|holder| holder.instance_id()).collect(),
            listeners: listeners(old),
        }
    }

    /// Call this before the new level enters the tree.
    pub fn hand_over(&self, new: &Gd<Node>) {
        for connection in &self.listeners {
            connection.hand_over(self.old, &new.clone().upcast());
        }
        actors::repoint_variables(&self.holders, self.old, new.instance_id());
    }

    /// Gives the new level the old one's sibling index, since siblings are drawn in their order.
    pub fn take_place(&self, new: &Gd<Node>) {
        if let Some((mut parent, index)) = new.get_parent().zip(self.sibling_index) {
            let last = parent.get_child_count() - 1;
            parent.move_child(new, index.min(last));
        }
    }
}

fn listeners(level: &Gd<Node>) -> Vec<Connection> {
    let Some(script) = level.get_script() else {
        return Vec::new();
    };
    let outlasts = |callable: &Callable| {
        let node = callable.object_id().and_then(engine::node);
        node.is_some_and(|node| node != *level && !level.is_ancestor_of(&node))
    };
    let mut listeners = Vec::new();
    for signal in script.get_script_signal_list().iter_shared() {
        let signal = StringName::from(&signal.get_or_nil("name").to_string());
        listeners.extend(Connection::all_from(level.instance_id(), &signal));
    }
    listeners.retain(|connection| outlasts(&connection.callable));
    listeners
}
