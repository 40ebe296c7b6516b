//! Areas, bodies, casts and navigation agents.

use engine::ffi;
use engine::physics::{Mask, drop_unseen_motion, forget_floor, teleported};
use godot::classes::{AnimatableBody2D, AnimatableBody3D, Area3D, PhysicsServer3D};
use godot::prelude::*;

use super::{Family, ask, node, toggle_silently};
use crate::snapshot::FieldMode;

pub const AREA: Family = Family {
    // A new area has seen nobody, so it must report those inside again, and none as leaving.
    rewind: Some(|area| {
        if has_overlaps(area.instance_id_unchecked()) {
            reenter_space(area);
            toggle_silently(area, "monitoring");
        }
    }),
    ..Family::of(&["Area2D", "Area3D"])
};

/// Jolt keeps an area's overlaps until it leaves its space, and never reports them a second time.
fn reenter_space(area: &Gd<Object>) {
    if let Ok(area) = area.clone().try_cast::<Area3D>() {
        let mut server = PhysicsServer3D::singleton();
        let space = server.area_get_space(area.get_rid());
        server.area_set_space(area.get_rid(), Rid::Invalid);
        server.area_set_space(area.get_rid(), space);
    }
}

fn has_overlaps(area: InstanceId) -> bool {
    use ffi::classes::{Area2D as In2D, Area3D as In3D};
    (In3D::is_monitoring(area)
        && (In3D::has_overlapping_bodies(area) || In3D::has_overlapping_areas(area)))
        || (In2D::is_monitoring(area)
            && (In2D::has_overlapping_bodies(area) || In2D::has_overlapping_areas(area)))
}

pub const CHARACTER: Family = Family {
    rewind: Some(|body| forget_floor(body.instance_id_unchecked(), Mask::Cleared)),
    ..Family::of(&["CharacterBody2D", "CharacterBody3D"])
};

pub const RIGID_BODY: Family = Family {
    // The contacts of the last step would be reported after the reset, and those that last would not.
    rewind: Some(|body| {
        if body.get("contact_monitor").booleanize() {
            let most = body.get("max_contacts_reported");
            body.set("max_contacts_reported", &0.to_variant());
            body.set("max_contacts_reported", &most);
            toggle_silently(body, "contact_monitor");
        }
    }),
    after_restore: Some(|body| drop_unseen_motion(body.instance_id_unchecked())),
    ..Family::of(&["RigidBody2D", "RigidBody3D"])
};

pub const PLATFORM: Family = Family {
    // A platform that follows physics would put its old transform back.
    before_write: Some(|body, field| {
        (field.is_transform && follows_physics(body.instance_id_unchecked())).then(|| {
            body.set("sync_to_physics", &false.to_variant());
            ("sync_to_physics", true.to_variant())
        })
    }),
    // Such a platform shows a move only after the next physics step, so it can look untouched.
    rewind: Some(|body| {
        if follows_physics(body.instance_id_unchecked()) {
            teleported(&node(body));
        }
    }),
    ..Family::of(&["AnimatableBody2D", "AnimatableBody3D"])
};

fn follows_physics(id: InstanceId) -> bool {
    ffi::node::<AnimatableBody3D>(id).is_some_and(|body| body.is_sync_to_physics_enabled())
        || ffi::node::<AnimatableBody2D>(id).is_some_and(|body| body.is_sync_to_physics_enabled())
}

pub const CAST: Family = Family {
    // A cast forgets what it hit when it is switched off.
    rewind: Some(|cast| {
        if cast.call("is_colliding", &[]).booleanize() {
            let enabled = cast.get("enabled");
            cast.set("enabled", &false.to_variant());
            cast.set("enabled", &enabled);
        }
    }),
    ..Family::of(&["RayCast2D", "RayCast3D", "ShapeCast2D", "ShapeCast3D"])
};

pub const NAVIGATION_AGENT: Family = Family {
    needs_rebuild: Some((
        "has a target, which can be moved but never taken back",
        |agent, part, parts| {
            let target = agent.get("target_position");
            // A target at the origin looks like none, but for the path to it.
            let is_origin =
                || !target.booleanize() && ask(agent, "get_current_navigation_path").booleanize();
            part.layout.field("target_position").is_some_and(|at| {
                part.mode(at) != FieldMode::Ignored
                    && (target != part.copy_of_value(at, parts) || is_origin())
            })
        },
    )),
    ..Family::of(&["NavigationAgent2D", "NavigationAgent3D"])
};

pub const SOFT_BODY: Family = Family {
    needs_rebuild: Some((
        "is a soft body, whose points can't be put back",
        |_, part, _| !part.in_ignored_branch(),
    )),
    ..Family::of(&["SoftBody3D"])
};
