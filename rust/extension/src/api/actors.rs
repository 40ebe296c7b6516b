//! The methods that world state adds to `WSRF`.

use godot::prelude::*;
use wsrf_core::tag::Tag;
use wsrf_core::world::ScopedId;

use crate::actors;
use crate::ops::Wsrf;

#[godot_api(secondary)]
impl Wsrf {
    /// The living actor with this scoped ID, or null if it is dead or not loaded.
    #[func]
    fn find_actor(scoped_id: GString) -> Option<Gd<Node>> {
        actors::find_actor(&ScopedId::parse(&scoped_id.to_string())?)
    }

    /// The living actors of a region and the regions below it, in the order of their scoped IDs.
    #[func]
    fn get_actors(#[opt(default = "*")] region: GString) -> Array<Gd<Node>> {
        actors::in_region(&Tag::new(&region.to_string()))
            .into_iter()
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
            actors::assign_id(&node, &id.to_string());
        }
    }

    /// Frees a node, later in this frame, and remembers the actors in it as unloaded and not as killed.
    #[func]
    fn unload(node: Variant) {
        let Some(mut node) = node_argument("unload", &node) else {
            return;
        };
        actors::note_unloading(&node);
        let id = node.instance_id();
        node.queue_free();
        let remove = move |_: &[&Variant]| drop(engine::node(id).inspect(engine::remove_quietly));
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
