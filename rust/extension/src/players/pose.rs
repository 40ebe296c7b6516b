//! This file turns the core's plain [`Pose`] into the engine's transforms, and back.

use godot::prelude::*;
use wsrf_core::ops::Pose;

use crate::actors;

pub enum Transform {
    Flat(Transform2D),
    Spatial(Transform3D),
}

impl From<Pose> for Transform {
    fn from(pose: Pose) -> Self {
        match pose {
            Pose::Flat(numbers) => {
                let [a, b, origin] = [0, 2, 4].map(|at| Vector2::new(numbers[at], numbers[at + 1]));
                Self::Flat(Transform2D::from_cols(a, b, origin))
            }
            Pose::Spatial(numbers) => {
                let column =
                    |at: usize| Vector3::new(numbers[at], numbers[at + 1], numbers[at + 2]);
                let [a, b, c, origin] = [0, 3, 6, 9].map(column);
                Self::Spatial(Transform3D::from_cols(a, b, c, origin))
            }
        }
    }
}

impl Transform {
    pub fn to_variant(&self) -> Variant {
        match self {
            Self::Flat(transform) => transform.to_variant(),
            Self::Spatial(transform) => transform.to_variant(),
        }
    }
}

fn flat(Transform2D { a, b, origin }: Transform2D) -> Pose {
    Pose::Flat([a.x, a.y, b.x, b.y, origin.x, origin.y])
}

fn spatial(Transform3D { basis, origin: o }: Transform3D) -> Pose {
    let [a, b, c] = basis.to_cols();
    Pose::Spatial([a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z, o.x, o.y, o.z])
}

/// A player stands where its root does, and faces as its facing node does.
///
/// Returns `None` outside the tree, and for a node that is neither 2D nor 3D.
pub fn pose_of(node: &Gd<Node>) -> Option<Pose> {
    if !node.is_inside_tree() {
        return None;
    }
    // A player's nodes leave the tree before it does, and then have no global transform.
    let facing = actors::facing_node(node);
    let below = engine::lineage(&facing).take_while(|step| step != node);
    if let Ok(root) = node.clone().try_cast::<Node3D>() {
        let steps = below.filter_map(|step| step.try_cast::<Node3D>().ok());
        let mut pose = root.get_global_transform();
        for step in steps.collect::<Vec<_>>().iter().rev() {
            let above = if step.is_set_as_top_level() {
                Basis::IDENTITY
            } else {
                pose.basis
            };
            pose.basis = above * step.get_basis();
        }
        return Some(spatial(pose));
    }
    let root = node.clone().try_cast::<Node2D>().ok()?;
    let steps = below.filter_map(|step| step.try_cast::<Node2D>().ok());
    let mut pose = root.get_global_transform();
    for step in steps.collect::<Vec<_>>().iter().rev() {
        let above = if step.is_set_as_top_level() {
            Transform2D::IDENTITY
        } else {
            pose
        };
        pose = Transform2D {
            origin: pose.origin,
            ..above * step.get_transform()
        };
    }
    Some(flat(pose))
}

/// Gives a global position, with z at zero in 2D. Returns `None` where [`pose_of`] does.
pub fn position_of(node: &Gd<Node>) -> Option<Vector3> {
    Some(match pose_of(node)?.into() {
        Transform::Flat(it) => Vector3::new(it.origin.x, it.origin.y, 0.0),
        Transform::Spatial(it) => it.origin,
    })
}

pub fn set_position(node: &Gd<Node>, position: Vector3) {
    if let Ok(mut node) = node.clone().try_cast::<Node2D>() {
        node.set_global_position(Vector2::new(position.x, position.y));
    } else if let Ok(mut node) = node.clone().try_cast::<Node3D>() {
        node.set_global_position(position);
    }
}

/// Reads a transform, or a position at which `player` keeps its facing. Returns `None` if the value
/// does not suit the player.
pub fn pose_for(player: &Gd<Node>, place: &Variant) -> Option<Pose> {
    let pose = match Transform::from(pose_of(player)?) {
        Transform::Flat(now) => {
            let moved = place.try_to().map(|origin| Transform2D { origin, ..now });
            flat(moved.or_else(|_| place.try_to()).ok()?)
        }
        Transform::Spatial(now) => {
            let moved = place.try_to().map(|origin| Transform3D { origin, ..now });
            spatial(moved.or_else(|_| place.try_to()).ok()?)
        }
    };
    pose.is_finite().then_some(pose)
}

/// Returns `None` if one pose is 2D and the other 3D.
pub fn distance(a: Pose, b: Pose) -> Option<f32> {
    match (a.into(), b.into()) {
        (Transform::Flat(a), Transform::Flat(b)) => Some(a.origin.distance_to(b.origin)),
        (Transform::Spatial(a), Transform::Spatial(b)) => Some(a.origin.distance_to(b.origin)),
        _ => None,
    }
}
