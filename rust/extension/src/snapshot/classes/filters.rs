//! Which properties, resources and signals a snapshot takes in, whatever the class that has them.

use engine::Property;
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags as Usage;

use super::{Family, is_any};
use crate::snapshot::values::names_in;

/// The basis would be enough, but scripts read back the very angles and scale that they wrote.
pub const TRANSFORM: [&str; 6] = [
    "position",
    "basis",
    "rotation",
    "scale",
    "skew",
    "top_level",
];

pub const MOTION: [&str; 4] = [
    "velocity",
    "linear_velocity",
    "angular_velocity",
    "sleeping",
];

/// These properties belong to the editor, or another field or the engine looks after them.
const LEFT_OUT: [&str; 15] = [
    "script",
    "editor_description",
    "unique_name_in_owner",
    "_import_path",
    "process_thread_group",
    "process_thread_group_order",
    "process_thread_messages",
    "rotation_edit_mode",
    "resource_local_to_scene",
    "resource_name",
    "layout_mode",
    "anchors_preset",
    "stream_paused",
    "baked_meshes",
    "seed",
];

/// These resources are bulk data. A snapshot only points at one, even if it was made at run time.
const BULK: [&str; 17] = [
    "Texture",
    "ArrayMesh",
    "ImmediateMesh",
    "Skin",
    "Animation",
    "AnimationLibrary",
    "AnimationNode",
    "AnimationNodeStateMachinePlayback",
    "SpriteFrames",
    "TileSet",
    "MeshLibrary",
    "Font",
    "AudioStream",
    "Shader",
    "PackedScene",
    "World2D",
    "World3D",
];

/// The engine connects the signals of these classes all the time, so snapshots don't watch them.
const ENGINE_CONNECTED: [&str; 8] = [
    "Object",
    "Node",
    "Node3D",
    "CanvasItem",
    "Control",
    "Resource",
    "CollisionObject2D",
    "CollisionObject3D",
];

pub fn is_captured(families: &[&Family], object: &Gd<Object>, name: &str, stored: bool) -> bool {
    families
        .iter()
        .find_map(|family| (family.captures)(object, name, stored))
        .unwrap_or(stored && !LEFT_OUT.contains(&name) && !name.starts_with("metadata/"))
}

/// Whether a property that only some instances of a class have is state.
pub fn is_dynamic_state(property: &Property) -> bool {
    let is_under = |prefixes: &[&str]| prefixes.iter().any(|it| property.name.starts_with(it));
    // Overrides are stored only once they are set, and a tree's parameters may never be.
    let is_state = property.has(Usage::STORAGE)
        || is_under(&["theme_override_", "shader_parameter/", "parameters/"]);
    let has_live_state = property.name.ends_with("/playback")
        || is_under(&["item_", "popup/item_", "tab_"])
        || is_under(&["instance_shader_parameters/"]);
    is_state && !has_live_state && !property.has(Usage::READ_ONLY)
}

/// Whether an object that an actor holds is copied in depth, and not only pointed at.
pub fn is_own(object: &Gd<Object>) -> bool {
    match object.clone().try_cast::<Resource>() {
        Ok(resource) => {
            (resource.get_path().is_empty() || resource.is_local_to_scene())
                && !object.is_class("Script")
                && (object.get_script().is_some()
                    || object.is_class("AtlasTexture")
                    || !is_any(object, &BULK))
        }
        Err(_) => object.get_script().is_some() || object.is_class("RandomNumberGenerator"),
    }
}

pub fn watched_signals(class: &StringName, script: Option<&Gd<Script>>) -> Vec<StringName> {
    let classes = ClassDb::singleton();
    let is_left_out = |signal: &StringName| {
        ENGINE_CONNECTED.iter().any(|base| {
            classes.is_parent_class(class, *base) && classes.class_has_signal(*base, signal)
        })
    };
    let of_script = script.map(|script| script.clone().get_script_signal_list());
    let name = |name: String| StringName::from(&name);
    names_in(&classes.class_get_signal_list(class))
        .map(name)
        .filter(|signal| !is_left_out(signal))
        .chain(of_script.iter().flat_map(names_in).map(name))
        .collect()
}

/// Lists the fields behind a property. A transform has many names, and each touches several fields.
pub fn labels_of(property: &str) -> Vec<String> {
    let labels = match property.strip_prefix("global_").unwrap_or(property) {
        "transform" => &TRANSFORM[..5],
        "position" => &TRANSFORM[..1],
        "basis" | "rotation" | "rotation_degrees" | "quaternion" | "scale" => &TRANSFORM[1..4],
        "frame_coords" => &["frame"],
        _ => &[property],
    };
    labels.iter().map(|label| (*label).to_owned()).collect()
}
