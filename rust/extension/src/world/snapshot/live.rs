//! State that scenes don't store, offered as if it were properties.

use godot::classes::{Skeleton3D, Timer};
use godot::prelude::*;

use super::animation;
use super::classes::is_any;

/// Values come from saves too, so `set` ignores one of the wrong type.
pub struct Live {
    pub get: fn(&Gd<Object>, &StringName) -> Variant,
    pub set: fn(&mut Gd<Object>, &StringName, &Variant),
}

/// The live state of an object that has these properties.
pub fn of<'a>(
    object: &Gd<Object>,
    properties: impl Iterator<Item = &'a str>,
) -> Vec<(&'a str, &'static Live)> {
    let players = [
        "AudioStreamPlayer",
        "AudioStreamPlayer2D",
        "AudioStreamPlayer3D",
    ];
    let by_class: [(&[&str], &str, &'static Live); 7] = [
        (&["Object"], "metadata", &METADATA),
        (&["Node"], "groups", &GROUPS),
        (&["Timer"], "time_left", &TIME_LEFT),
        (&players, "sound", &SOUND),
        (&["Skeleton3D"], "pose", &POSE),
        (&["AnimationPlayer"], "animation", &animation::PLAYER),
        (
            &["AnimatedSprite2D", "AnimatedSprite3D"],
            "playing",
            &animation::SPRITE,
        ),
    ];
    let mut found: Vec<_> = (by_class.into_iter())
        .filter(|(classes, ..)| is_any(object, classes))
        .map(|(_, name, live)| (name, live))
        .collect();
    if object.is_class("Node") && object.get_script().is_some() {
        found.push(("processing", &PROCESSING));
    }
    if object.is_class("AnimationTree") {
        found.extend(
            properties.filter_map(|name| Some((name, animation::tree_state(object, name)?))),
        );
    }
    found
}

fn node(object: &Gd<Object>) -> Gd<Node> {
    object.clone().cast()
}

static METADATA: Live = Live {
    get: |object, _| {
        let names = object.get_meta_list();
        if names.is_empty() {
            return Variant::nil();
        }
        let mut entries = VarDictionary::new();
        names
            .iter_shared()
            .for_each(|name| entries.set(&name.to_variant(), &object.get_meta(&name)));
        entries.to_variant()
    },
    set: |object, _, value| {
        let entries = value.try_to::<VarDictionary>().unwrap_or_default();
        object
            .get_meta_list()
            .iter_shared()
            .for_each(|name| object.remove_meta(&name));
        for (name, value) in entries.iter_shared() {
            // `set` takes any name, where `set_meta` insists on an identifier.
            object.set(&format!("metadata/{name}"), &value);
        }
    },
};

/// The engine's own groups start with an underscore.
fn groups(node: &Gd<Node>) -> Vec<String> {
    let groups = node.get_groups();
    let mut names: Vec<String> = groups
        .iter_shared()
        .map(|group| group.to_string())
        .collect();
    names.retain(|name| !name.starts_with('_'));
    names.sort();
    names
}

static GROUPS: Live = Live {
    get: |object, _| match groups(&node(object)) {
        none if none.is_empty() => Variant::nil(),
        names => names
            .iter()
            .map(GString::from)
            .collect::<PackedStringArray>()
            .to_variant(),
    },
    set: |object, _, value| {
        let mut node = node(object);
        let wanted = value.try_to::<PackedStringArray>().unwrap_or_default();
        for group in groups(&node)
            .iter()
            .filter(|group| !wanted.contains(*group))
        {
            node.remove_from_group(group);
        }
        for group in wanted.as_slice().iter().filter(|group| !group.is_empty()) {
            node.add_to_group(&StringName::from(group));
        }
    },
};

type Switch = (fn(&Node) -> bool, fn(&mut Node, bool));
const SWITCHES: [Switch; 6] = [
    (Node::is_processing, Node::set_process),
    (Node::is_physics_processing, Node::set_physics_process),
    (Node::is_processing_input, Node::set_process_input),
    (
        Node::is_processing_shortcut_input,
        Node::set_process_shortcut_input,
    ),
    (
        Node::is_processing_unhandled_input,
        Node::set_process_unhandled_input,
    ),
    (
        Node::is_processing_unhandled_key_input,
        Node::set_process_unhandled_key_input,
    ),
];

/// One bit for each of [`SWITCHES`].
static PROCESSING: Live = Live {
    get: |object, _| {
        let node = node(object);
        let bits = SWITCHES
            .iter()
            .rev()
            .fold(0, |bits, (is_on, _)| bits << 1 | i64::from(is_on(&node)));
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

/// Null while the timer is stopped.
static TIME_LEFT: Live = Live {
    get: |object, _| match object.clone().cast::<Timer>().get_time_left() {
        left if left > 0.0 => left.to_variant(),
        _ => Variant::nil(),
    },
    set: |object, _, value| {
        let mut timer = object.clone().cast::<Timer>();
        let (wait_time, autostart) = (timer.get_wait_time(), timer.has_autostart());
        match value.try_to::<f64>() {
            Ok(left) if timer.is_inside_tree() => timer.start_ex().time_sec(left).done(),
            _ => timer.stop(),
        }
        timer.set_wait_time(wait_time);
        timer.set_autostart(autostart);
    },
};

/// The position in seconds, or null in silence.
static SOUND: Live = Live {
    get: |object, _| match object.clone().call("has_stream_playback", &[]).booleanize() {
        true => object.clone().call("get_playback_position", &[]),
        false => Variant::nil(),
    },
    set: |object, _, value| {
        object.call("stop", &[]);
        if value.get_type() == VariantType::FLOAT && node(object).is_inside_tree() {
            object.call("play", std::slice::from_ref(value));
        }
    },
};

/// Ten numbers for each bone: position, rotation and scale.
static POSE: Live = Live {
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
