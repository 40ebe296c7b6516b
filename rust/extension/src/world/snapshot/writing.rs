//! What particular engine classes need when they are written to, for the values to take and for
//! nothing else to linger.

use godot::classes::{
    AnimatableBody2D, AnimatableBody3D, Area2D, Area3D, CharacterBody2D, CharacterBody3D, GridMap,
    PhysicsServer2D, PhysicsServer3D, TileMapLayer,
};
use godot::prelude::*;

use super::classes::Kind;
use super::layout::Slot;
use crate::direct;

/// Writes an engine property so that it takes.
pub fn set(object: &mut Gd<Object>, slot: &Slot, value: &Variant) {
    // A platform that follows physics would put its old transform back.
    let id = object.instance_id_unchecked();
    let follows_physics = slot.moves
        && (direct::node::<AnimatableBody3D>(id)
            .is_some_and(|body| body.is_sync_to_physics_enabled())
            || direct::node::<AnimatableBody2D>(id)
                .is_some_and(|body| body.is_sync_to_physics_enabled()));
    if follows_physics {
        object.set("sync_to_physics", &false.to_variant());
    }
    // Its `data` only ever adds to what is drawn.
    if slot.label == "data"
        && let Ok(mut grid) = object.clone().try_cast::<GridMap>()
    {
        grid.clear();
    }
    // Cells that are still there would keep their turn, and the data would never read the same.
    if slot.label == "tile_map_data"
        && let Ok(mut layer) = object.clone().try_cast::<TileMapLayer>()
    {
        layer.clear();
        layer.update_internals();
    }
    // Switching this would rewrite the transform, to keep the node where it is.
    let transform =
        (slot.label == "top_level" && object.is_class("Node3D")).then(|| object.get("transform"));
    object.set(&slot.name, value);
    if let Some(transform) = transform {
        object.set("transform", &transform);
    }
    if follows_physics {
        object.set("sync_to_physics", &true.to_variant());
    }
}

/// Puts an engine node's hidden progress back to the start, before its properties are restored.
pub fn rewind(kind: Kind, object: &mut Gd<Object>) {
    let is_on = |object: &Gd<Object>, property: &str| object.get(property).booleanize();
    match kind {
        // A fresh area has seen nobody: it must report those inside again, and none as leaving.
        Kind::Area if sees_someone(object.instance_id_unchecked()) => {
            reenter_space(object);
            toggle_quietly(object, "monitoring");
        }
        Kind::AnimationTree => {
            super::animation::restart_machines(object);
            if is_on(object, "active") {
                toggle_quietly(object, "active");
            }
        }
        Kind::Cast if object.call("is_colliding", &[]).booleanize() => {
            let enabled = object.get("enabled");
            object.set("enabled", &false.to_variant());
            object.set("enabled", &enabled);
        }
        Kind::Remote => _ = object.call("force_update_cache", &[]),
        Kind::CharacterBody if has_contacts(object.instance_id_unchecked()) => {
            forget_contacts(object)
        }
        Kind::Particles => object.clone().set("amount", &object.get("amount")),
        _ => {}
    }
}

/// Jolt keeps an area's overlaps until it leaves its space, and never reports them a second time.
fn reenter_space(area: &Gd<Object>) {
    if let Ok(area) = area.clone().try_cast::<Area3D>() {
        let mut server = PhysicsServer3D::singleton();
        let space = server.area_get_space(area.get_rid());
        server.area_set_space(area.get_rid(), Rid::Invalid);
        server.area_set_space(area.get_rid(), space);
    }
}

/// Whether a character has touched something, or moved at all, and can be made to forget that.
fn has_contacts(body: InstanceId) -> bool {
    macro_rules! has_contacts {
        ($Body:ty, $Server:ty) => {
            direct::node::<$Body>(body).is_some_and(|body| {
                let has_moved = body.get_real_velocity() != Default::default();
                (has_moved || body.is_on_floor() || body.is_on_wall() || body.is_on_ceiling())
                    // A disabled body is in no space, and the engine divides by the frame's length.
                    && body.is_inside_tree()
                    && body.get_process_delta_time() > 0.0
                    && <$Server>::singleton().body_get_space(body.get_rid()).is_valid()
            })
        };
    }
    has_contacts!(CharacterBody3D, PhysicsServer3D)
        || has_contacts!(CharacterBody2D, PhysicsServer2D)
}

/// A fresh character has touched nothing. Only a move that meets nothing says so again.
fn forget_contacts(body: &mut Gd<Object>) {
    let names = [
        "velocity",
        "collision_mask",
        "platform_floor_layers",
        "platform_wall_layers",
    ];
    let values = names.map(|name| body.get(name));
    for (name, value) in names.into_iter().zip(&values) {
        let zero = value.evaluate(value, VariantOperator::SUBTRACT);
        body.set(name, &zero.unwrap_or_default());
    }
    body.call("move_and_slide", &[]);
    for (name, value) in names.into_iter().zip(&values) {
        body.set(name, value);
    }
}

fn sees_someone(area: InstanceId) -> bool {
    macro_rules! sees_someone {
        ($Area:ty) => {
            direct::node::<$Area>(area).is_some_and(|area| {
                area.is_monitoring()
                    && (area.has_overlapping_bodies() || area.has_overlapping_areas())
            })
        };
    }
    sees_someone!(Area3D) || sees_someone!(Area2D)
}

fn toggle_quietly(object: &mut Gd<Object>, property: &str) {
    let was_blocking = object.is_blocking_signals();
    object.set_block_signals(true);
    object.set(property, &false.to_variant());
    object.set(property, &true.to_variant());
    object.set_block_signals(was_blocking);
}
