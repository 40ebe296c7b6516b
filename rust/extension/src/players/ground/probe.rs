//! A probe asks the physics server about the ground under a player's body, wherever that might
//! stand. 2D points are held as 3D ones whose `z` is zero.

use engine::ffi::has_class;
use godot::classes::{
    BoxShape3D, CharacterBody2D, CharacterBody3D, CollisionObject2D, CollisionObject3D,
    PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D, PhysicsServer2D, PhysicsServer3D, PhysicsShapeQueryParameters2D,
    PhysicsShapeQueryParameters3D, RectangleShape2D, Shape2D, Shape3D, character_body_2d,
    character_body_3d, physics_server_2d, physics_server_3d,
};
use godot::prelude::*;

/// The ground must reach, and hazards must keep away, this many times as far as the body reaches.
const CLEARANCE: f32 = 1.5;

pub struct Probe {
    space: Space,
    body: Rid,
    mask: u32,
    /// The box around the body's shapes, from the player's position.
    bounds: Aabb,
    down: Vector3,
    /// The body says that it stands on a floor, which may be too steep for a short ray to find.
    pub is_on_floor: bool,
    /// The player is no body that could fall.
    pub floats: bool,
}

/// An engine that was built without physics has no space. A probe finds nothing there.
enum Space {
    Flat(Option<Gd<PhysicsDirectSpaceState2D>>),
    Spatial(Option<Gd<PhysicsDirectSpaceState3D>>),
}

/// This is what a player stands on.
#[derive(Clone)]
pub struct Ground {
    pub point: Vector3,
    pub body: Rid,
    /// The body's transform shows whether code has moved it.
    pub transform: Variant,
    pub is_static: bool,
    pub ray: Ray,
}

/// A ray is kept with the ground that it found, since a dying player may lose its shape and mask.
#[derive(Clone, Copy)]
pub struct Ray {
    from: Vector3,
    to: Vector3,
    mask: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Footing {
    AtEdge,
    /// The ground ends on both sides, as on a beam or a post.
    Narrow,
    Wide,
}

pub fn lift(point: Vector2) -> Vector3 {
    Vector3::new(point.x, point.y, 0.0)
}

pub fn flatten(point: Vector3) -> Vector2 {
    Vector2::new(point.x, point.y)
}

/// Merges the boxes that `bounds` gives for a collision object's enabled shapes.
macro_rules! bounds_of {
    ($object:expr, $bounds:expr) => {{
        let (object, mut all) = ($object, Vec::new());
        for owner in object.clone().get_shape_owners().as_slice() {
            let owner = owner.cast_unsigned();
            if !object.is_shape_owner_disabled(owner) {
                let place = object.get_global_transform() * object.shape_owner_get_transform(owner);
                let shapes = 0..object.shape_owner_get_shape_count(owner);
                let shapes = shapes.filter_map(|at| object.shape_owner_get_shape(owner, at));
                all.extend(shapes.filter_map(|shape| $bounds(place, shape)));
            }
        }
        all.into_iter().reduce(Aabb::merge)
    }};
}

/// Returns the global box around a collision object's enabled shapes.
pub fn bounds_of_body(body: &Gd<Node>) -> Option<Aabb> {
    let flat = |place: Transform2D, shape: Gd<Shape2D>| {
        let rect = place * shape.get_rect();
        Some(Aabb::new(lift(rect.position), lift(rect.size)))
    };
    let spatial =
        |place: Transform3D, shape: Gd<Shape3D>| Some(place * shape.get_debug_mesh()?.get_aabb());
    match body.clone().try_cast::<CollisionObject3D>() {
        Ok(object) => bounds_of!(&object, spatial),
        Err(body) => bounds_of!(&body.try_cast::<CollisionObject2D>().ok()?, flat),
    }
}

impl Probe {
    /// `body` is the player or its part that collides. Call this only during a physics step.
    pub fn of(body: &Gd<Node>, position: Vector3) -> Option<Self> {
        let mut probe = match body.clone().try_cast::<Node3D>() {
            Ok(body) => Self::spatial(body, position)?,
            Err(body) => Self::flat(body.try_cast().ok()?, position)?,
        };
        probe.floats |= !is_body(body);
        probe.bounds.position -= position;
        Some(probe)
    }

    fn new(space: Space, position: Vector3, down: Vector3) -> Self {
        Self {
            space,
            body: Rid::Invalid,
            mask: 0,
            bounds: Aabb::new(position, Vector3::ZERO),
            down,
            is_on_floor: false,
            floats: false,
        }
    }

    fn flat(body: Gd<Node2D>, position: Vector3) -> Option<Self> {
        let space = Space::Flat(if has_class::<PhysicsDirectSpaceState2D>() {
            Some(body.get_world_2d()?.get_direct_space_state()?)
        } else {
            None
        });
        let mut probe = Self::new(space, position, lift(Vector2::DOWN));
        if let Ok(object) = body.clone().try_cast::<CollisionObject2D>() {
            (probe.body, probe.mask) = (object.get_rid(), object.get_collision_mask());
            probe.bounds = bounds_of_body(&object.upcast()).unwrap_or(probe.bounds);
        }
        if let Ok(body) = body.try_cast::<CharacterBody2D>() {
            probe.down = lift(-body.get_up_direction());
            probe.is_on_floor = body.is_on_floor();
            probe.floats = body.get_motion_mode() == character_body_2d::MotionMode::FLOATING;
        }
        Some(probe)
    }

    fn spatial(body: Gd<Node3D>, position: Vector3) -> Option<Self> {
        let space = Space::Spatial(if has_class::<PhysicsDirectSpaceState3D>() {
            Some(body.get_world_3d()?.get_direct_space_state()?)
        } else {
            None
        });
        let mut probe = Self::new(space, position, Vector3::DOWN);
        if let Ok(object) = body.clone().try_cast::<CollisionObject3D>() {
            (probe.body, probe.mask) = (object.get_rid(), object.get_collision_mask());
            probe.bounds = bounds_of_body(&object.upcast()).unwrap_or(probe.bounds);
        }
        if let Ok(body) = body.try_cast::<CharacterBody3D>() {
            probe.down = -body.get_up_direction();
            probe.is_on_floor = body.is_on_floor();
            probe.floats = body.get_motion_mode() == character_body_3d::MotionMode::FLOATING;
        }
        Some(probe)
    }

    pub fn size(&self) -> f32 {
        self.bounds.size.length()
    }

    /// Tells whether a move went neither up nor down.
    pub fn is_level(&self, motion: Vector3) -> bool {
        motion.dot(self.down).abs() <= f32::EPSILON
    }

    /// Returns the ground under a player at this position, if its feet are close to that.
    pub fn ground(&self, position: Vector3, is_on_floor: bool) -> Option<Ground> {
        let slack = if is_on_floor { 1.1 } else { 0.5 };
        self.ray(position, slack * self.half_width())
    }

    /// Says how far the ground reaches around a player at this position.
    pub fn footing(&self, position: Vector3) -> Footing {
        // On the steepest floor, the ground to the side is lower by as much as it is away.
        let slack = (CLEARANCE + 1.1) * self.half_width();
        let across = |side: Vector3| {
            let offset = side * self.half_width() * CLEARANCE;
            match [offset, -offset].map(|offset| self.ray(position + offset, slack).is_some()) {
                [true, true] => Footing::Wide,
                [false, false] => Footing::Narrow,
                _ => Footing::AtEdge,
            }
        };
        let footings = self.sides().into_iter().map(across);
        footings.min().unwrap_or(Footing::Wide)
    }

    /// Lists the areas that a player at this position would touch, or nearly.
    pub fn areas_near(&self, position: Vector3) -> Vec<Gd<Node>> {
        const MOST: i32 = 1024;
        // A player with no shape is a point, but a shape must have a size.
        let margin = ((CLEARANCE - 1.0) * self.half_width()).max(0.01);
        let bounds = self.bounds.grow(margin);
        let centre = position + bounds.center();
        macro_rules! intersect {
            ($space:expr, $Query:ty, $Shape:ty, $size:expr, $place:expr) => {{
                let (mut query, mut shape) = (<$Query>::new_gd(), <$Shape>::new_gd());
                shape.set_size($size);
                query.set_shape(&shape);
                query.set_transform($place);
                query.set_collide_with_bodies(false);
                query.set_collide_with_areas(true);
                let mut space = $space.clone();
                space.intersect_shape_ex(&query).max_results(MOST).done()
            }};
        }
        let hits = match &self.space {
            Space::Flat(None) | Space::Spatial(None) => return Vec::new(),
            Space::Flat(Some(space)) => intersect!(
                space,
                PhysicsShapeQueryParameters2D,
                RectangleShape2D,
                flatten(bounds.size),
                Transform2D::IDENTITY.translated(flatten(centre))
            ),
            Space::Spatial(Some(space)) => intersect!(
                space,
                PhysicsShapeQueryParameters3D,
                BoxShape3D,
                bounds.size,
                Transform3D::IDENTITY.translated(centre)
            ),
        };
        hits.iter_shared()
            .filter_map(|hit| hit.get("collider")?.try_to().ok())
            .collect()
    }

    /// The body reaches this far from its centre in a direction.
    fn reach(&self, direction: Vector3) -> f32 {
        self.bounds.size.dot(direction.abs()) / 2.0
    }

    pub fn half_width(&self) -> f32 {
        let reaches = self.sides().into_iter().map(|side| self.reach(side));
        reaches.reduce(f32::min).unwrap_or_default()
    }

    /// Returns the directions along the floor: one in 2D, and two in 3D.
    fn sides(&self) -> Vec<Vector3> {
        let across = self.down.cross(Vector3::BACK).try_normalized();
        let across = across.unwrap_or(Vector3::RIGHT);
        match self.space {
            Space::Flat(_) => vec![across],
            Space::Spatial(_) => vec![across, across.cross(self.down)],
        }
    }

    /// Looks down from the body's centre to `slack` below its feet. A wall counts as ground.
    fn ray(&self, position: Vector3, slack: f32) -> Option<Ground> {
        let from = position + self.bounds.center();
        let to = from + self.down * (self.reach(self.down) + slack);
        let mask = self.mask;
        self.cast(Ray { from, to, mask })
    }

    pub fn cast(&self, ray: Ray) -> Option<Ground> {
        macro_rules! cast {
            ($space:expr, $Query:ty, $Server:ty, $server:ident, $into:expr, $back:expr) => {{
                let mut query = <$Query>::create($into(ray.from), $into(ray.to))?;
                query.set_collision_mask(ray.mask);
                query.set_exclude(&array![self.body]);
                query.set_hit_from_inside(true);
                let hit = $space.clone().intersect_ray(&query);
                let (body, server) = (hit.get("rid")?.try_to().ok()?, <$Server>::singleton());
                Some(Ground {
                    point: $back(hit.get("position")?.try_to().ok()?),
                    body,
                    ray,
                    transform: server.body_get_state(body, $server::BodyState::TRANSFORM),
                    is_static: is_fixed(&hit.get_or_nil("collider")),
                })
            }};
        }
        let same = std::convert::identity::<Vector3>;
        match &self.space {
            Space::Flat(None) | Space::Spatial(None) => None,
            Space::Flat(Some(space)) => cast!(
                space,
                PhysicsRayQueryParameters2D,
                PhysicsServer2D,
                physics_server_2d,
                flatten,
                lift
            ),
            Space::Spatial(Some(space)) => cast!(
                space,
                PhysicsRayQueryParameters3D,
                PhysicsServer3D,
                physics_server_3d,
                same,
                same
            ),
        }
    }
}

pub fn is_body(node: &Gd<Node>) -> bool {
    node.is_class("PhysicsBody2D") || node.is_class("PhysicsBody3D")
}

/// Of the physics bodies, only a plain static one is built to stay. A tile map, a grid map or a CSG
/// shape is no body, and stays too.
fn is_fixed(collider: &Variant) -> bool {
    let Ok(node) = collider.try_to::<Gd<Node>>() else {
        return true;
    };
    let is = |class: &str| {
        ["2D", "3D"]
            .iter()
            .any(|d| node.is_class(&format!("{class}{d}")))
    };
    let carries = || node.get("constant_linear_velocity").booleanize();
    !is_body(&node) || (is("StaticBody") && !is("AnimatableBody") && !carries())
}
