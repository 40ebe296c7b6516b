//! A change of world puts every player on one spot. Bodies that overlap so fully push each other in
//! the same direction without end, so they pass through each other until they have parted.

use engine::physics::has_collision_exception;
use godot::classes::{PhysicsBody2D, PhysicsBody3D, PhysicsServer2D, PhysicsServer3D};
use godot::prelude::*;

use super::ground::{body_of, bounds_of_body};
use super::state;

pub type Pair = [Body; 2];

#[derive(Clone, Copy, PartialEq)]
pub struct Body {
    node: InstanceId,
    rid: Rid,
}

/// Call this when players have been placed.
pub fn let_players_overlap() {
    let players = super::all();
    let bodies: Vec<_> = players.values().filter_map(Body::of).collect();
    for (at, &first) in bodies.iter().enumerate() {
        for &second in &bodies[..at] {
            // An exception that is there already may be the game's own, which must stay.
            if overlap([first, second]) && !first.ignores(second) {
                first.set_ignoring(second, true);
                second.set_ignoring(first, true);
                state(|state| state.overlapping.push([first, second]));
            }
        }
    }
}

pub fn end_frame() {
    for pair @ [first, second] in state(|state| std::mem::take(&mut state.overlapping)) {
        if overlap(pair) {
            state(|state| state.overlapping.push(pair));
        } else {
            first.set_ignoring(second, false);
            second.set_ignoring(first, false);
        }
    }
}

fn overlap(pair: Pair) -> bool {
    let [first, second] = pair.map(|body| {
        let node = engine::node(body.node).filter(|node| node.is_inside_tree())?;
        bounds_of_body(&node)
    });
    first.zip(second).is_some_and(|(a, b)| a.intersects(b))
}

impl Body {
    fn of(player: &Gd<Node>) -> Option<Self> {
        let body = body_of(player);
        let node = body.instance_id();
        let rid = match body.try_cast::<PhysicsBody3D>() {
            Ok(body) => body.get_rid(),
            Err(body) => body.try_cast::<PhysicsBody2D>().ok()?.get_rid(),
        };
        Some(Self { node, rid })
    }

    fn ignores(self, other: Self) -> bool {
        has_collision_exception(self.node, other.node)
            || has_collision_exception(other.node, self.node)
    }

    /// This goes by RID, since the other body may have been freed.
    fn set_ignoring(self, other: Self, ignores: bool) {
        let Some(node) = engine::node(self.node) else {
            return;
        };
        let (own, other) = (self.rid, other.rid);
        match (node.is_class("PhysicsBody3D"), ignores) {
            (true, true) => PhysicsServer3D::singleton().body_add_collision_exception(own, other),
            (true, false) => {
                PhysicsServer3D::singleton().body_remove_collision_exception(own, other);
            }
            (false, true) => PhysicsServer2D::singleton().body_add_collision_exception(own, other),
            (false, false) => {
                PhysicsServer2D::singleton().body_remove_collision_exception(own, other);
            }
        }
    }
}
