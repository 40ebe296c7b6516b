//! These methods of `WSRF` find, name and unload actors.

use godot::prelude::*;
use wsrf_core::tag::Tag;
use wsrf_core::world::ScopedId;

use super::Wsrf;
use crate::actors;
use crate::ops::main_thread_only;

#[godot_api(secondary)]
impl Wsrf {
    /// The living actor with this scoped ID, or null if it is dead or not loaded.
    #[func]
    fn find_actor(scoped_id: GString) -> Option<Gd<Node>> {
        main_thread_only!("WSRF.find_actor");
        actors::find_living(&ScopedId::parse(&scoped_id.to_string())?)
    }

    /// The living actors of a region and the regions below it, in the order of their scoped IDs.
    #[func]
    fn get_actors(#[opt(default = "*")] region: GString) -> Array<Gd<Node>> {
        main_thread_only!("WSRF.get_actors");
        actors::in_region(&Tag::new(&region.to_string()))
            .into_iter()
            .collect()
    }

    /// Gives an actor or a room that the game instantiates a lasting identity, so that it counts as
    /// placed. Call it before `add_child`, with the same `id` each time.
    // This only marks the node, so a thread that builds a level may call it.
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
        main_thread_only!("WSRF.unload");
        let Some(mut node) = node_argument("unload", &node) else {
            return;
        };
        actors::note_unloading(&node);
        let id = node.instance_id();
        node.queue_free();
        let remove = move |_: &[&Variant]| {
            if let Some(node) = engine::node(id) {
                engine::remove_quietly(&node);
            }
        };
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
