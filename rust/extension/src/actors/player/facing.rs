//! Finds the node that a player's `facing_node` names.

use godot::prelude::*;

use crate::actors::registry;

/// Gives the node that says where a player faces. That is the player itself unless it names another.
pub fn facing_node(player: &Gd<Node>) -> Gd<Node> {
    let named = registry::of_node(player.instance_id()).and_then(|actor| {
        find(
            &engine::node(actor.component)?,
            &actor.config().settings.facing_node,
        )
    });
    named.unwrap_or_else(|| player.clone())
}

pub fn is_broken(component: &Gd<Node>, path: &NodePath) -> bool {
    !path.is_empty() && find(component, path).is_none()
}

/// The inspector writes a path from the component, and all its other paths start at the actor.
fn find(component: &Gd<Node>, path: &NodePath) -> Option<Gd<Node>> {
    let actor = component.get_parent().filter(|_| !path.is_empty())?;
    let suits = |node: &Gd<Node>| {
        let both_are = |class| node.is_class(class) && actor.is_class(class);
        (*node == actor || actor.is_ancestor_of(node)) && (both_are("Node2D") || both_are("Node3D"))
    };
    [component, &actor]
        .into_iter()
        .find_map(|from| from.get_node_or_null(path).filter(suits))
}
