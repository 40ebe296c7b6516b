//! The methods that world state adds to `WSRF`.

use godot::prelude::*;
use wsrf_core::tag::Tag;
use wsrf_core::world::ScopedId;

use crate::engine;
use crate::ops::Wsrf;
use crate::world::registry::registry;
use crate::world::{self, departure, removal};

#[godot_api(secondary)]
impl Wsrf {
    /// The living actor with this scoped ID, or null if it is dead or not loaded.
    #[func]
    fn find_actor(scoped_id: GString) -> Option<Gd<Node>> {
        world::find_actor(&ScopedId::parse(&scoped_id.to_string())?)
    }

    /// The living actors of a region and the regions below it, in the order of their scoped IDs.
    #[func]
    fn get_actors(#[opt(default = "*")] region: GString) -> Array<Gd<Node>> {
        let mut actors = registry(|registry| registry.in_region(&Tag::new(&region.to_string())));
        // A player with no component of its own is only watched.
        actors.retain(|actor| actor.player.is_none() || !actor.state().home.is_adopted);
        actors.sort_by(|one, other| one.id.cmp(&other.id));
        actors
            .iter()
            .filter_map(|actor| world::find_actor(&actor.id))
            .collect()
    }

    /// Gives an actor or a room that the game instantiates a lasting identity, so that it counts as
    /// placed. Call it before `add_child`, with the same `id` each time.
    #[func]
    fn assign_id(node: Variant, id: GString) {
        let Some(node) = node_argument("assign_id", &node) else {
            return;
        };
        if node.is_inside_tree() {
            engine::error(format!(
                "assign_id came too late for {}, which is in the tree. Call it before add_child.",
                engine::describe(&node)
            ));
        } else if id.is_empty() {
            engine::error(format!(
                "assign_id got an empty ID for {}. Pass a name that is the same in every run.",
                engine::describe(&node)
            ));
        } else {
            world::assign_id(&node, &id.to_string());
        }
    }

    /// Frees a node, later in this frame, and remembers the actors in it as unloaded and not as killed.
    #[func]
    fn unload(node: Variant) {
        let Some(mut node) = node_argument("unload", &node) else {
            return;
        };
        departure::unload(&node);
        let id = node.instance_id();
        node.queue_free();
        let remove = move |_: &[&Variant]| drop(engine::node(id).inspect(removal::remove_quietly));
        Callable::from_fn("wsrf_unload", remove).call_deferred(&[]);
    }
}

fn node_argument(method: &str, value: &Variant) -> Option<Gd<Node>> {
    let node = value.object_id_unchecked().and_then(engine::node);
    if node.is_none() {
        engine::error(format!("{method} needs a node, but got {value}."));
    }
    node
}
