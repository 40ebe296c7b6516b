//! Physical bones, and whether physics or the skeleton moves them.

use engine::ffi;
use godot::classes::{PhysicalBone3D, PhysicalBoneSimulator3D};
use godot::prelude::*;

use super::filters::{MOTION, TRANSFORM};
use super::{Family, Live, Nature, ask, count, node};

pub const SIMULATOR: Family = Family {
    live: &[("ragdoll", RAGDOLL)],
    ..Family::of(&["PhysicalBoneSimulator3D", "Skeleton3D"])
};

pub const BONE_3D: Family = Family {
    variety: Some(|bone| count(bone, "get_joint_type")),
    // Until physics takes it over, a bone follows the skeleton.
    driven: Some(|bone| {
        if ask(bone, "is_simulating_physics").booleanize() {
            return Vec::new();
        }
        let labels = TRANSFORM.iter().chain(&MOTION);
        labels
            .map(|label| (bone.instance_id(), (*label).to_owned()))
            .collect()
    }),
    ..Family::of(&["PhysicalBone3D"])
};

pub const BONE_2D: Family = Family {
    needs_rebuild: Some((
        "is a bone of a 2D ragdoll, whose skeleton keeps the fallen pose",
        |bone, part, _| {
            !part.in_ignored_branch() && ask(bone, "is_simulating_physics").booleanize()
        },
    )),
    // A bone that is stopped loses its physics step, which a new one has.
    after_restore: Some(|bone| node(bone).set_physics_process_internal(true)),
    ..Family::of(&["PhysicalBone2D"])
};

/// A skeleton has an internal simulator for the bones that are its own children.
fn simulator(node: &Gd<Object>) -> Option<Gd<PhysicalBoneSimulator3D>> {
    let id = node.instance_id_unchecked();
    let internal = || {
        ffi::internal_children(id)
            .into_iter()
            .find_map(|(child, _)| ffi::node(child))
    };
    ffi::node(id).or_else(internal)
}

/// The value is the names of the bones that physics moves, or null while it moves none.
const RAGDOLL: Live = Live {
    nature: Nature::Runtime,
    get: |node, _| {
        if !simulator(node).is_some_and(|it| it.is_simulating_physics()) {
            return Variant::nil();
        }
        let bones = ffi::children(node.instance_id()).filter_map(ffi::node::<PhysicalBone3D>);
        let limp = bones.filter(|bone| bone.clone().is_simulating_physics());
        let names: PackedStringArray = limp.map(|bone| bone.get("bone_name").stringify()).collect();
        names.to_variant()
    },
    set: |node, _, value| {
        let Some(mut simulator) = simulator(node) else {
            return;
        };
        simulator.physical_bones_stop_simulation();
        // The limp bones may all have been freed, and an empty list would start every bone.
        let names = value.try_to::<PackedStringArray>().unwrap_or_default();
        if !names.is_empty() {
            let names: Array<StringName> = names.as_slice().iter().map(StringName::from).collect();
            simulator
                .physical_bones_start_simulation_ex()
                .bones(&names)
                .done();
        }
    },
};
