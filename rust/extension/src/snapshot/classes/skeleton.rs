//! A skeleton's bones, their pose, and the nodes that modify it.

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

fn bone_names(skeleton: &Gd<Skeleton3D>) -> PackedStringArray {
    (0..skeleton.get_bone_count())
        .map(|bone| skeleton.get_bone_name(bone))
        .collect()
}

/// The value holds the names, and 14 numbers for each bone: parent, enabled and rest transform.
const BONES: Live = Live {
    nature: Nature::Stored,
    get: |object, _| {
        let skeleton = object.clone().cast::<Skeleton3D>();
        let numbers = (0..skeleton.get_bone_count()).flat_map(|bone| {
            let Transform3D { basis, origin } = skeleton.get_bone_rest(bone);
            let rest = basis.rows.into_iter().chain([origin]);
            let parent = skeleton.get_bone_parent(bone) as f32;
            let head = [parent, f32::from(skeleton.is_bone_enabled(bone))];
            head.into_iter().chain(rest.flat_map(|row| row.to_array()))
        });
        let numbers: PackedFloat32Array = numbers.collect();
        varray![&bone_names(&skeleton), &numbers].to_variant()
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
        if bone_names(&skeleton) != names {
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
        let skeleton = object.clone().cast::<Skeleton3D>();
        let numbers = (0..skeleton.get_bone_count()).flat_map(|bone| {
            let at = skeleton.get_bone_pose_position(bone);
            let turn = skeleton.get_bone_pose_rotation(bone);
            let scale = skeleton.get_bone_pose_scale(bone);
            [
                at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, scale.x, scale.y, scale.z,
            ]
        });
        numbers.collect::<PackedFloat32Array>().to_variant()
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
