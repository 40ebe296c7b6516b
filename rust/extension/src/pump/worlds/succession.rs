//! What a new level inherits from the one that it replaces in a main scene.
//!
//! A main scene keeps its level in a variable and listens to its signals. It knows nothing of the
//! swap, so both must go on working.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

#[derive(Default)]
pub struct Succession {
    index: Option<i32>,
    /// The script variables that hold the level, above it or in an autoload.
    variables: Vec<(InstanceId, StringName)>,
    /// The connections from the level's own signals to nodes that outlast it.
    listeners: Vec<Listener>,
}

struct Listener {
    signal: StringName,
    callable: Callable,
    flags: Variant,
}

impl Succession {
    pub fn to(old: &Gd<Node>, parent: &Gd<Node>) -> Self {
        let autoloads = engine::root().map_or_else(Vec::new, |root| engine::children(&root));
        let keepers = engine::lineage(parent)
            .chain(autoloads)
            .filter(|node| node != old);
        Self {
            index: (old.get_parent().as_ref() == Some(parent)).then(|| old.get_index()),
            variables: keepers
                .flat_map(|keeper| variables_holding(&keeper, old))
                .collect(),
            listeners: listeners(old),
        }
    }

    /// Before the new level enters the tree.
    pub fn hand_over(&self, new: &Gd<Node>) {
        let mut new = new.clone();
        for Listener {
            signal,
            callable,
            flags,
        } in &self.listeners
        {
            if callable.is_valid() && new.has_signal(signal) && !new.is_connected(signal, callable)
            {
                let arguments = [signal.to_variant(), callable.to_variant(), flags.clone()];
                new.call("connect", &arguments);
            }
        }
        let new = new.to_variant();
        for (keeper, variable) in &self.variables {
            if let Some(mut keeper) = engine::node(*keeper) {
                keeper.set(variable, &new);
            }
        }
    }

    /// Once it has: siblings are drawn in their order.
    pub fn take_place(&self, new: &Gd<Node>) {
        if let Some((mut parent, index)) = new.get_parent().zip(self.index) {
            let last = parent.get_child_count() - 1;
            parent.move_child(new, index.min(last));
        }
    }
}

fn variables_holding(keeper: &Gd<Node>, level: &Gd<Node>) -> Vec<(InstanceId, StringName)> {
    let is_variable = |property: &VarDictionary| {
        let usage = property
            .get_or_nil("usage")
            .try_to()
            .unwrap_or(PropertyUsageFlags::NONE);
        usage.is_set(PropertyUsageFlags::SCRIPT_VARIABLE)
    };
    (keeper.get_property_list().iter_shared().filter(is_variable))
        .map(|property| StringName::from(&property.get_or_nil("name").to_string()))
        .filter(|name| keeper.get(name).object_id_unchecked() == Some(level.instance_id()))
        .map(|name| (keeper.instance_id(), name))
        .collect()
}

fn listeners(level: &Gd<Node>) -> Vec<Listener> {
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
        for connection in level.get_signal_connection_list(&signal).iter_shared() {
            let callable = connection.get_or_nil("callable").try_to().ok();
            listeners.extend(callable.filter(outlasts).map(|callable| Listener {
                signal: signal.clone(),
                callable,
                flags: connection.get_or_nil("flags"),
            }));
        }
    }
    listeners
}
