//! What particular engine classes need when they are written to, for the values to take and for
//! nothing else to linger.

use engine::ffi;
use godot::classes::{
    AnimatableBody2D, AnimatableBody3D, Area2D, Area3D, GridMap, PhysicsServer3D, TileMapLayer,
};
use godot::prelude::*;

use super::classes::Kind;
use super::layout::Slot;

/// Writes an engine property so that it takes.
pub fn set(object: &mut Gd<Object>, slot: &Slot, value: &Variant) {
    // A platform that follows physics would put its old transform back.
    let id = object.instance_id_unchecked();
    let follows_physics = slot.moves
        && (ffi::node::<AnimatableBody3D>(id)
            .is_some_and(|body| body.is_sync_to_physics_enabled())
            || ffi::node::<AnimatableBody2D>(id)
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
        Kind::CharacterBody => engine::physics::forget_floor(
            object.instance_id_unchecked(),
            engine::physics::Mask::Cleared,
        ),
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

fn sees_someone(area: InstanceId) -> bool {
    macro_rules! sees_someone {
        ($Area:ty) => {
            ffi::node::<$Area>(area).is_some_and(|area| {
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
