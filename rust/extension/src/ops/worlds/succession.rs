//! What a new level inherits from the one that it replaces in a main scene.
//!
//! A main scene keeps its level in a variable and listens to its signals. It knows nothing of the
//! swap, so both must go on working.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::engine;

pub struct Succession {
    index: Option<i32>,
    /// The script variables that hold the level, above it or in an autoload.
    variables: Vec<(InstanceId, StringName)>,
    /// The connections from the level's own signals to what outlasts it.
    listeners: Vec<(StringName, Callable)>,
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
        for (signal, listener) in &self.listeners {
            if listener.is_valid() && new.has_signal(signal) && !new.is_connected(signal, listener)
            {
                new.connect(signal, listener);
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

fn listeners(level: &Gd<Node>) -> Vec<(StringName, Callable)> {
    let Some(script) = level.get_script() else {
        return Vec::new();
    };
    let mut listeners = Vec::new();
    for signal in script.get_script_signal_list().iter_shared() {
        let signal = StringName::from(&signal.get_or_nil("name").to_string());
        for connection in level.get_signal_connection_list(&signal).iter_shared() {
            let listener = connection.get_or_nil("callable").try_to::<Callable>().ok();
            let outlasts = |listener: &Callable| {
                let node = listener
                    .object()
                    .and_then(|object| object.try_cast::<Node>().ok());
                node.is_some_and(|node| node != *level && !level.is_ancestor_of(&node))
            };
            listeners.extend(
                listener
                    .filter(outlasts)
                    .map(|listener| (signal.clone(), listener)),
            );
        }
    }
    listeners
}
