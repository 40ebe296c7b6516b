//! A skeleton's bones, their pose, and the nodes that modify it.

use engine::ffi::classes::Skeleton3D as Bones;
use godot::classes::{ClassDb, Skeleton3D};
use godot::prelude::*;

use super::{Family, Live, Nature};
use crate::snapshot::values;

pub const SKELETON: Family = Family {
    live: &[("bones", BONES), ("pose", POSE)],
    ..Family::of(&["Skeleton3D"])
};

pub const MODIFIER: Family = Family {
    // Springs and IK chains remember where their joints were, and would swing over from there.
    after_restore: Some(|modifier| {
        let class = StringName::from(&modifier.get_class());
        if engine::is_known_class(&class.to_string())
            && ClassDb::singleton().class_has_method(&class, "reset")
        {
            modifier.call("reset", &[]);
        }
    }),
    ..Family::of(&["SkeletonModifier3D"])
};

pub const BONE_2D: Family = Family {
    variety: Some(|bone| {
        bone.get("auto_calculate_length_and_angle")
            .booleanize()
            .into()
    }),
    ..Family::of(&["Bone2D"])
};

fn bone_names(skeleton: InstanceId) -> PackedStringArray {
    let names =
        (0..Bones::get_bone_count(skeleton)).map(|bone| Bones::get_bone_name(skeleton, bone));
    names.collect::<Vec<_>>().into()
}

/// Gives the numbers of all bones in a row.
fn of_each_bone<const N: usize>(
    skeleton: InstanceId,
    numbers: impl Fn(i64) -> [f32; N],
) -> PackedFloat32Array {
    let bones: Vec<_> = (0..Bones::get_bone_count(skeleton)).map(numbers).collect();
    bones.as_flattened().into()
}

/// The value holds the names, and 14 numbers for each bone: parent, enabled and rest transform.
const BONES: Live = Live {
    nature: Nature::Stored,
    get: |object, _| {
        let id = object.instance_id_unchecked();
        let numbers = of_each_bone(id, |bone| {
            let Transform3D { basis, origin: at } = Bones::get_bone_rest(id, bone);
            let [a, b, c] = basis.rows;
            let parent = Bones::get_bone_parent(id, bone) as f32;
            let on = f32::from(Bones::is_bone_enabled(id, bone));
            [
                parent, on, a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z, at.x, at.y, at.z,
            ]
        });
        varray![&bone_names(id), &numbers].to_variant()
    },
    set: |object, _, value| {
        let mut skeleton = object.clone().cast::<Skeleton3D>();
        let [names, numbers] = &values::items(value)[..] else {
            return;
        };
        let names = names.try_to::<PackedStringArray>();
        let (Ok(names), Ok(numbers)) = (names, numbers.try_to::<PackedFloat32Array>()) else {
            return;
        };
        if bone_names(skeleton.instance_id()) != names {
            skeleton.clear_bones();
            for name in names.as_slice() {
                skeleton.add_bone(name);
            }
        }
        let bones = numbers.as_slice().chunks_exact(14);
        for (bone, n) in (0..skeleton.get_bone_count()).zip(bones) {
            let row = |at: usize| Vector3::new(n[at], n[at + 1], n[at + 2]);
            let rest = Transform3D::new(Basis::from_rows(row(2), row(5), row(8)), row(11));
            if skeleton.get_bone_parent(bone) != n[0] as i32 {
                skeleton.set_bone_parent(bone, n[0] as i32);
            }
            let is_enabled = n[1] != 0.0;
            skeleton
                .set_bone_enabled_ex(bone)
                .enabled(is_enabled)
                .done();
            skeleton.set_bone_rest(bone, rest);
        }
    },
};

/// The value holds ten numbers for each bone: position, rotation and scale.
const POSE: Live = Live {
    nature: Nature::Stored,
    get: |object, _| {
        let id = object.instance_id_unchecked();
        let numbers = of_each_bone(id, |bone| {
            let at = Bones::get_bone_pose_position(id, bone);
            let turn = Bones::get_bone_pose_rotation(id, bone);
            let scale = Bones::get_bone_pose_scale(id, bone);
            [
                at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, scale.x, scale.y, scale.z,
            ]
        });
        numbers.to_variant()
    },
    set: |object, _, value| {
        let mut skeleton = object.clone().cast::<Skeleton3D>();
        let numbers = value.try_to::<PackedFloat32Array>().unwrap_or_default();
        for (bone, n) in (0..skeleton.get_bone_count()).zip(numbers.as_slice().chunks_exact(10)) {
            skeleton.set_bone_pose_position(bone, Vector3::new(n[0], n[1], n[2]));
            skeleton.set_bone_pose_rotation(bone, Quaternion::new(n[3], n[4], n[5], n[6]));
            skeleton.set_bone_pose_scale(bone, Vector3::new(n[7], n[8], n[9]));
        }
    },
};
