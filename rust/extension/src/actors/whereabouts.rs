//! Notes where a spawned or moved actor stands, and finds that place again.

use std::rc::Rc;

use engine::ffi;
use engine::quirks::is_auto_name;
use godot::prelude::*;
use wsrf_core::world::{Anchor, NodeRef, Spawn, Value, Whereabouts, WorldId};

use super::actor::Actor;
use super::references::{find_node, name_node};
use super::state::state;
use super::{queries, registry, worlds};
use crate::codec;
use crate::project::files;

/// What has become of the parent that a record names.
pub enum Parent {
    Found(Gd<Node>),
    /// It is not loaded now, but may come.
    Away,
    /// An update has renamed or removed it. `room` is loaded, and `nearest` is what is left of the path.
    Gone {
        room: Gd<Node>,
        nearest: Gd<Node>,
    },
}

/// The rooms of a spawned or moved actor.
#[derive(Clone, Copy)]
pub struct Rooms {
    pub now: Option<InstanceId>,
    /// The room of the parent under which it belongs.
    pub own: Option<InstanceId>,
}

/// The component's `ENTER_TREE`. A room is known by its nodes' owners, and the engine clears those
/// before a freed level leaves the tree, which is when records are taken.
pub fn entering(component: InstanceId) {
    let needs_rooms = |actor: &Rc<Actor>| {
        let policy = &actor.config().policy;
        (policy.spawned && policy.outlives_its_world())
            || actor.is_moved()
            || actor.extra(|extras| extras.rooms).is_some()
    };
    if let Some(actor) = registry::of_component(component).filter(needs_rooms) {
        let rooms = Rooms {
            now: ffi::get_parent(actor.node).and_then(room_of),
            own: room_of(actor.placement().parent.id()),
        };
        actor.extras_mut().rooms = Some(rooms);
    }
}

/// Names the node's parent in two ways: by the nearest actor, and by a path in its world.
pub fn note(node: &Gd<Node>, home: &WorldId) -> Option<(NodeRef, Option<Whereabouts>)> {
    let parent = node.get_parent()?;
    let Some(world) = worlds::last_world_of(&parent) else {
        return Some((name_node(&parent, home)?, None));
    };
    // The player takes what it holds into any level.
    let reference = name_node(&parent, &world.id)?;
    if matches!(&reference.anchor, Anchor::Actor(id) if id.world.is_empty()) {
        return Some((reference, None));
    }
    let actor = registry::of_node(node.instance_id());
    let noted = actor.and_then(|actor| actor.extra(|extras| extras.rooms?.now));
    let room = noted.or_else(|| room_of(parent.instance_id()))?;
    let whereabouts = Whereabouts {
        room: engine::path_down(world.root, room),
        path: engine::path_down(room, parent.instance_id()),
        transform: codec::encode_plain(&global_transform(node)).unwrap_or(Value::Nil),
        world: world.id,
    };
    Some((reference, Some(whereabouts)))
}

/// The lowest node at or above this one that code added: a room, or else the level itself.
fn room_of(node: InstanceId) -> Option<InstanceId> {
    // A container that code added with no name can't be found again, so it is no room to wait for.
    let is_container =
        |node| is_auto_name(&ffi::get_name(node)) && ffi::get_scene_file_path(node).is_empty();
    ffi::lineage(node).find(|above| {
        worlds::was_root(*above) || (ffi::get_owner(*above).is_none() && !is_container(*above))
    })
}

/// The engine gives none outside the tree, where a node is by the time that its level is left.
fn global_transform(node: &Gd<Node>) -> Variant {
    let transforms = engine::lineage(node).map(|node| node.get("transform"));
    let mut transforms = transforms.take_while(|transform| !transform.is_nil());
    let own = transforms.next().unwrap_or_default();
    transforms.fold(own, |inner, outer| {
        outer
            .evaluate(&inner, VariantOperator::MULTIPLY)
            .unwrap_or(inner)
    })
}

/// `home` is the world of the actor's ID.
pub fn find_parent(spawn: &Spawn, home: &WorldId) -> Parent {
    let world = spawn
        .whereabouts
        .as_ref()
        .map_or(home, |place| &place.world);
    if let Some(parent) =
        find_node(&spawn.parent, world).filter(|parent| !engine::is_leaving(parent))
    {
        return Parent::Found(parent);
    }
    let may_return = matches!(&spawn.parent.anchor, Anchor::Actor(id) if queries::is_known(id));
    let room = spawn
        .whereabouts
        .as_ref()
        .filter(|_| !may_return)
        .and_then(|place| {
            let room = find_node(
                &NodeRef {
                    anchor: Anchor::World,
                    path: place.room.clone(),
                },
                world,
            )?;
            Some((room, &place.path))
        });
    match room {
        Some((room, path))
            if engine::is_present(&room) && !room.is_class("InstancePlaceholder") =>
        {
            let nearest = nearest(&room, path);
            Parent::Gone { room, nearest }
        }
        _ => Parent::Away,
    }
}

/// The last node on the path that is there.
fn nearest(from: &Gd<Node>, path: &str) -> Gd<Node> {
    let mut steps = path
        .split('/')
        .filter(|step| !matches!(*step, "" | "." | ".."));
    let nodes = std::iter::successors(Some(from.clone()), |node| {
        node.get_node_or_null(steps.next()?)
    });
    nodes.last().unwrap_or_else(|| from.clone())
}

/// Whether the parent's path ends at a stream cell or a placeholder, which may still bring the rest.
pub fn may_be_streamed(spawn: &Spawn, world: &WorldId) -> bool {
    worlds::find(world).is_none_or(|root| {
        let end = nearest(&root, &spawn.parent.path);
        end.is_class("InstancePlaceholder")
            || engine::children(&end)
                .iter()
                .any(|child| child.is_class("WSRFStreamCell"))
    })
}

/// Whether the place will never be loaded again: its parent was destroyed, or an update has
/// removed its level.
pub fn is_lost(spawn: &Spawn) -> bool {
    let scene = spawn
        .whereabouts
        .as_ref()
        .and_then(|place| state(|state| state.core.ledger.worlds.get(&place.world)?.scene.clone()));
    scene.is_some_and(|scene| files::locate(&scene).is_none())
        || matches!(&spawn.parent.anchor, Anchor::Actor(id) if !id.world.is_empty() && queries::is_destroyed(id))
}

/// Puts a node that has lost its parent at the place in the world where it stood.
pub fn put_in_place(node: &mut Gd<Node>, spawn: &Spawn) {
    let Some(Whereabouts { transform, .. }) = &spawn.whereabouts else {
        return;
    };
    let transform = codec::decode_plain(transform).unwrap_or_default();
    if node.is_inside_tree()
        && !transform.is_nil()
        && transform.get_type() == node.get("transform").get_type()
    {
        node.set("global_transform", &transform);
        engine::physics::teleported(node);
    }
}
