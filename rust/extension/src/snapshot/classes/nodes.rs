//! What any object or node has, and the small classes that belong to no other topic.

use engine::ffi;
use godot::prelude::*;

use super::filters::TRANSFORM;
use super::{Family, Kind, Live, Nature, node};
use crate::snapshot::{Part, cache, listed};

pub const OBJECT: Family = Family {
    live: &[("metadata", METADATA)],
    ..Family::of(&["Object"])
};

pub const NODE: Family = Family {
    live: &[("groups", GROUPS)],
    ..Family::of(&["Node"])
};

pub const SCRIPTED: Family = Family {
    needs_own_code: true,
    live: &[("processing", PROCESSING)],
    ..Family::of(&["Node"])
};

pub const NODE_3D: Family = Family {
    captures: |_, name, _| match name {
        "transform" => Some(false),
        _ => TRANSFORM.contains(&name).then_some(true),
    },
    // Switching `top_level` rewrites the transform, to keep the node where it is.
    before_write: Some(|node, field| {
        (field.label == "top_level").then(|| ("transform", node.get("transform")))
    }),
    ..Family::of(&["Node3D"])
};

pub const COMPONENT: Family = Family {
    kind: Some(Kind::Component),
    ..Family::of(&["StateComponent", "RestSite"])
};

pub const LISTS_ITS_OWN: Family = Family {
    variety: Some(listed::whole_list),
    ..Family::of(&[
        "BoneMap",
        "FileDialog",
        "GraphNode",
        "InstancePlaceholder",
        "LabelSettings",
        "MissingNode",
        "OpenXRCompositionLayer",
        "SceneReplicationConfig",
        "SkeletonModification2D",
        "SkeletonModificationStack2D",
        "SkeletonModifier3D",
        "SkeletonProfile",
        "SoftBody3D",
        "Theme",
    ])
};

pub const MAKES_INTERNAL_CHILDREN: Family = Family {
    makes_internal_children: true,
    ..Family::of(&[
        "Control",
        "OpenXRCompositionLayer",
        "Path2D",
        "Skeleton3D",
        "TileMap",
        "Viewport",
    ])
};

pub const RANDOM_NUMBERS: Family = Family {
    // This is the one class whose `seed` is state.
    captures: |_, _, stored| Some(stored),
    ..Family::of(&["RandomNumberGenerator"])
};

pub const REMOTE_TRANSFORM: Family = Family {
    // The node that it moves may have been re-created since it was looked up.
    rewind: Some(|remote| _ = remote.call("force_update_cache", &[])),
    ..Family::of(&["RemoteTransform2D", "RemoteTransform3D"])
};

pub const ENABLER: Family = Family {
    ignore_driven: Some(|snapshot, index| {
        let target = enabled_by(&snapshot.parts[index]).and_then(|id| snapshot.index_of(id));
        if let Some(target) = target {
            snapshot.parts[target].ignore(|label| label == "process_mode");
        }
    }),
    ..Family::of(&["VisibleOnScreenEnabler2D", "VisibleOnScreenEnabler3D"])
};

fn enabled_by(enabler: &Part) -> Option<InstanceId> {
    let enabler = enabler.node()?;
    let path = enabler.get("enable_node_path").try_to::<NodePath>().ok()?;
    Some(enabler.get_node_or_null(&path)?.instance_id())
}

const METADATA: Live = Live {
    nature: Nature::Stored,
    get: |object, _| {
        let Some(names) = ffi::get_meta_list(object.instance_id_unchecked()) else {
            return Variant::nil();
        };
        let mut entries = VarDictionary::new();
        for name in names.iter_shared() {
            let name = name.try_to::<StringName>().unwrap_or_default();
            entries.set(&name.to_variant(), &object.get_meta(&name));
        }
        entries.to_variant()
    },
    set: |object, _, value| {
        let entries = value.try_to::<VarDictionary>().unwrap_or_default();
        for name in object.get_meta_list().iter_shared() {
            object.remove_meta(&name);
        }
        for (name, value) in entries.iter_shared() {
            // `set` takes any name, where `set_meta` insists on an identifier.
            object.set(&format!("metadata/{name}"), &value);
        }
    },
};

/// The engine's own groups start with an underscore.
fn games_groups(all: &AnyArray) -> Vec<String> {
    let mut names: Vec<String> = all.iter_shared().map(|group| group.to_string()).collect();
    names.retain(|name| !name.starts_with('_'));
    names.sort();
    names
}

/// The value is the sorted names, or null if there are none.
const GROUPS: Live = Live {
    nature: Nature::Stored,
    get: |object, _| {
        const MAX_LISTS: usize = 256;
        let Some(all) = ffi::get_groups(object.instance_id_unchecked()) else {
            return Variant::nil();
        };
        cache::group_lists(|known| {
            let hash = all.hash_u32();
            if let Some((_, value)) = known.get(&hash).filter(|(list, _)| *list == all) {
                return value.clone();
            }
            let names: PackedStringArray = games_groups(&all).iter().map(GString::from).collect();
            let value = (!names.is_empty()).then(|| names.to_variant());
            let value = value.unwrap_or_default();
            if known.len() == MAX_LISTS {
                known.clear();
            }
            known.insert(hash, (all, value.clone()));
            value
        })
    },
    set: |object, _, value| {
        let mut node = node(object);
        let wanted = value.try_to::<PackedStringArray>().unwrap_or_default();
        let present = ffi::get_groups(node.instance_id());
        let present = present.iter().flat_map(games_groups);
        for group in present.filter(|group| !wanted.contains(group)) {
            node.remove_from_group(&group);
        }
        for group in wanted.as_slice().iter().filter(|group| !group.is_empty()) {
            node.add_to_group(&StringName::from(group));
        }
    },
};

type Switch = (fn(InstanceId) -> bool, fn(&mut Node, bool));
const SWITCHES: [Switch; 6] = [
    (ffi::is_processing, Node::set_process),
    (ffi::is_physics_processing, Node::set_physics_process),
    (ffi::is_processing_input, Node::set_process_input),
    (
        ffi::is_processing_shortcut_input,
        Node::set_process_shortcut_input,
    ),
    (
        ffi::is_processing_unhandled_input,
        Node::set_process_unhandled_input,
    ),
    (
        ffi::is_processing_unhandled_key_input,
        Node::set_process_unhandled_key_input,
    ),
];

/// The value has one bit for each of [`SWITCHES`].
const PROCESSING: Live = Live {
    nature: Nature::Runtime,
    get: |object, _| {
        let node = object.instance_id_unchecked();
        let states = SWITCHES.iter().rev().map(|(is_on, _)| is_on(node));
        let bits = states.fold(0, |bits, is_on| bits << 1 | i64::from(is_on));
        bits.to_variant()
    },
    set: |object, _, value| {
        let Ok(bits) = value.try_to::<i64>() else {
            return;
        };
        for (bit, (_, switch)) in SWITCHES.iter().enumerate() {
            switch(&mut node(object), bits >> bit & 1 == 1);
        }
    },
};
