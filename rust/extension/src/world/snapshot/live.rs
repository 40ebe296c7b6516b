//! State that scenes don't store, offered as if it were properties.

use godot::classes::{
    CanvasItem, GeometryInstance3D, ItemList, Material, MeshInstance3D, RenderingServer,
    Skeleton3D, Timer,
};
use godot::prelude::*;

use super::animation;
use super::classes::is_any;

/// Values come from saves too, so `set` ignores one of the wrong type.
pub struct Live {
    pub get: fn(&Gd<Object>, &StringName) -> Variant,
    pub set: fn(&mut Gd<Object>, &StringName, &Variant),
}

/// The labels of what a scene file could hold, and a node therefore needs before it enters the tree.
pub const STORED: [&str; 5] = ["@groups", "@metadata", "@bones", "@pose", "@items"];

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
    let by_class: [(&[&str], &str, &'static Live); 12] = [
        (&["Object"], "metadata", &METADATA),
        (&["Node"], "groups", &GROUPS),
        (&["Timer"], "time_left", &TIME_LEFT),
        (&players, "sound", &SOUND),
        (&players, "sound_paused", &SOUND_PAUSED),
        (
            &["CanvasItem", "GeometryInstance3D"],
            "instance_uniforms",
            &INSTANCE_UNIFORMS,
        ),
        (
            &[
                "ItemList",
                "OptionButton",
                "MenuButton",
                "PopupMenu",
                "TabBar",
            ],
            "items",
            &ITEMS,
        ),
        (&["ItemList"], "selection", &SELECTION),
        (&["Skeleton3D"], "bones", &BONES),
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
    set: |object, name, value| {
        object.call("stop", &[]);
        if value.get_type() == VariantType::FLOAT && node(object).is_inside_tree() {
            object.call("play", std::slice::from_ref(value));
            (SOUND_PAUSED.set)(object, name, &Variant::nil());
        }
    },
};

fn can_process(object: &Gd<Object>) -> bool {
    let node = node(object);
    node.is_inside_tree() && node.can_process()
}

/// True if the game paused the sound, and not the engine along with the node. Else null.
static SOUND_PAUSED: Live = Live {
    get: |object, _| match object.get("stream_paused") {
        paused if paused.booleanize() && can_process(object) => paused,
        _ => Variant::nil(),
    },
    set: |object, _, value| {
        let paused = value.booleanize() || !can_process(object);
        object.set("stream_paused", &paused.to_variant());
    },
};

/// The `instance uniform`s of a node's shaders, each with its default.
fn instance_uniforms(object: &Gd<Object>) -> Vec<(StringName, Variant)> {
    // Asking the rendering server may wait for its thread, so only a node with a shader does.
    let is_shader = |material: Option<Gd<Material>>| {
        material.is_some_and(|material| material.is_class("ShaderMaterial"))
    };
    let name = |entry: VarDictionary| StringName::from(&entry.get_or_nil("name").to_string());
    if let Ok(item) = object.clone().try_cast::<CanvasItem>() {
        if !is_shader(item.get_material()) && !item.get_use_parent_material() {
            return Vec::new();
        }
        let (server, item) = (RenderingServer::singleton(), item.get_canvas_item());
        let list = server.canvas_item_get_instance_shader_parameter_list(item);
        let default = |name: &StringName| {
            server.canvas_item_get_instance_shader_parameter_default_value(item, name)
        };
        return (list.iter_shared().map(name))
            .map(|name| (name.clone(), default(&name)))
            .collect();
    }
    let geometry = object.clone().cast::<GeometryInstance3D>();
    let has_shader = is_shader(geometry.get_material_overlay())
        || match object.clone().try_cast::<MeshInstance3D>() {
            Ok(mesh) => (0..mesh.get_surface_override_material_count())
                .any(|surface| is_shader(mesh.get_active_material(surface))),
            Err(_) => is_shader(geometry.get_material_override()),
        };
    if !has_shader {
        return Vec::new();
    }
    let (server, instance) = (RenderingServer::singleton(), geometry.get_instance());
    let list = server.instance_geometry_get_shader_parameter_list(instance);
    let default = |name: &StringName| {
        server.instance_geometry_get_shader_parameter_default_value(instance, name)
    };
    (list.iter_shared().map(name))
        .map(|name| (name.clone(), default(&name)))
        .collect()
}

/// Those that are not at their default, by name; or null.
static INSTANCE_UNIFORMS: Live = Live {
    get: |object, _| {
        let mut changed = None;
        for (name, default) in instance_uniforms(object) {
            let name = name.to_variant();
            let value = object
                .clone()
                .call("get_instance_shader_parameter", std::slice::from_ref(&name));
            if value != default && !value.is_nil() {
                changed
                    .get_or_insert_with(VarDictionary::new)
                    .set(&name, &value);
            }
        }
        changed
            .map(|changed| changed.to_variant())
            .unwrap_or_default()
    },
    set: |object, _, value| {
        let changed = value.try_to::<VarDictionary>().unwrap_or_default();
        for (name, default) in instance_uniforms(object) {
            let value = changed.get(&name.to_variant()).unwrap_or(default);
            object.call("set_instance_shader_parameter", &[name.to_variant(), value]);
        }
    },
};

/// The properties of a list's items, such as `item_0/text`, which come and go with the items.
fn item_properties(list: &Gd<Object>) -> Vec<String> {
    let of_an_item = |name: &String| {
        let name = name.trim_start_matches("popup/");
        (name.starts_with("item_") || name.starts_with("tab_")) && name.contains('/')
    };
    (list.get_property_list().iter_shared())
        .map(|property| property.get_or_nil("name").to_string())
        .filter(of_an_item)
        .collect()
}

static ITEMS: Live = Live {
    get: |object, _| {
        let mut items = VarDictionary::new();
        for name in item_properties(object) {
            items.set(&name.to_variant(), &object.get(&name));
        }
        items.to_variant()
    },
    set: |object, _, value| {
        let items = value.try_to::<VarDictionary>().unwrap_or_default();
        for name in item_properties(object) {
            if let Some(value) = items.get(&name.to_variant()) {
                object.set(&name, &value);
            }
        }
    },
};

static SELECTION: Live = Live {
    get: |object, _| object.clone().call("get_selected_items", &[]),
    set: |object, _, value| {
        let mut list = object.clone().cast::<ItemList>();
        let selected = value.try_to::<PackedInt32Array>().unwrap_or_default();
        list.deselect_all();
        for item in (0..list.get_item_count()).filter(|item| selected.contains(*item)) {
            list.select_ex(item).single(false).done();
        }
    },
};

fn bone_names(skeleton: &Gd<Skeleton3D>) -> PackedStringArray {
    (0..skeleton.get_bone_count())
        .map(|bone| skeleton.get_bone_name(bone))
        .collect()
}

/// The bones' names, and fourteen numbers for each: its parent, whether it is enabled, and its rest.
static BONES: Live = Live {
    get: |object, _| {
        let skeleton = object.clone().cast::<Skeleton3D>();
        let numbers = (0..skeleton.get_bone_count()).flat_map(|bone| {
            let Transform3D { basis, origin } = skeleton.get_bone_rest(bone);
            let rest = basis
                .rows
                .into_iter()
                .chain([origin])
                .flat_map(|row| row.to_array());
            let parent = skeleton.get_bone_parent(bone) as f32;
            [parent, f32::from(skeleton.is_bone_enabled(bone))]
                .into_iter()
                .chain(rest)
        });
        let numbers: PackedFloat32Array = numbers.collect();
        varray![&bone_names(&skeleton), &numbers].to_variant()
    },
    set: |object, _, value| {
        let mut skeleton = object.clone().cast::<Skeleton3D>();
        let fields = super::held::items(value);
        let [names, numbers] = &fields[..] else {
            return;
        };
        let (Ok(names), Ok(numbers)) = (
            names.try_to::<PackedStringArray>(),
            numbers.try_to::<PackedFloat32Array>(),
        ) else {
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
            skeleton
                .set_bone_enabled_ex(bone)
                .enabled(n[1] != 0.0)
                .done();
            skeleton.set_bone_rest(bone, rest);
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
