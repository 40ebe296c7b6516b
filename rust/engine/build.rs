//! Reads the engine's API description, and writes what `src/ffi/` needs to call the engine directly.
//!
//! The engine hands out a method only to a caller who knows the hash of its signature. The hash and
//! the Rust types both come from one entry of the description, so they can't disagree.

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;

use serde_json::Value;

/// Each of these methods becomes a function of an instance ID in `src/ffi/calls.rs`.
const CALLS: &[(&str, &[&str])] = &[
    (
        "Object",
        &[
            "get",
            "get_class",
            "get_incoming_connections",
            "get_meta_list",
            "get_script",
            "get_signal_connection_list",
            "has_connections",
            "has_meta",
            "is_queued_for_deletion",
        ],
    ),
    (
        "Node",
        &[
            "get_child",
            "get_child_count",
            "get_groups",
            "get_name",
            "get_owner",
            "get_parent",
            "get_scene_file_path",
            "is_physics_processing",
            "is_processing",
            "is_processing_input",
            "is_processing_shortcut_input",
            "is_processing_unhandled_input",
            "is_processing_unhandled_key_input",
            "is_unique_name_in_owner",
        ],
    ),
];

/// The functions for these methods are under their class, as in `classes::Timer::get_time_left`.
const OF_CLASSES: &[(&str, &[&str])] = &[
    ("Animation", &["track_get_path", "track_get_type"]),
    ("Area2D", &OF_AREAS),
    ("Area3D", &OF_AREAS),
    ("CanvasItem", &["get_material", "get_use_parent_material"]),
    ("CharacterBody2D", &OF_CHARACTERS),
    ("CharacterBody3D", &OF_CHARACTERS),
    (
        "GeometryInstance3D",
        &["get_material_overlay", "get_material_override"],
    ),
    (
        "MeshInstance3D",
        &[
            "get_active_material",
            "get_blend_shape_count",
            "get_mesh",
            "get_surface_override_material_count",
        ],
    ),
    (
        "Skeleton3D",
        &[
            "get_bone_count",
            "get_bone_name",
            "get_bone_parent",
            "get_bone_pose_position",
            "get_bone_pose_rotation",
            "get_bone_pose_scale",
            "get_bone_rest",
            "is_bone_enabled",
        ],
    ),
    ("Timer", &["get_time_left"]),
];
const OF_AREAS: [&str; 3] = [
    "has_overlapping_areas",
    "has_overlapping_bodies",
    "is_monitoring",
];
const OF_CHARACTERS: [&str; 4] = [
    "get_real_velocity",
    "is_on_ceiling",
    "is_on_floor",
    "is_on_wall",
];

/// These methods of `Node` get a second function, `NAME_with_internal`, that counts internal children.
const WITH_INTERNAL: [&str; 2] = ["get_child", "get_child_count"];

type Classes<'a> = HashMap<&'a str, &'a Value>;
/// The key `Class.property`, and the rest of that property's entry as Rust source.
type Row = (String, String);

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let api: Value =
        serde_json::from_str(&gdextension_api::version_4_5::load_extension_api_json())?;
    let classes: Classes = list(&api["classes"])
        .iter()
        .map(|class| (text(&class["name"]), class))
        .collect();
    let mut calls = String::new();
    for (class, names) in CALLS {
        calls += &functions(&classes, class, names, false)?;
    }
    calls += &functions(&classes, "Node", &WITH_INTERNAL, true)?;
    calls += "pub mod classes {\nuse super::*;\n";
    for (class, names) in OF_CLASSES {
        let functions = functions(&classes, class, names, false)?;
        calls += &format!("pub struct {class};\nimpl {class} {{\n{functions}}}\n");
    }
    calls += "}\n";
    let folder = std::env::var("OUT_DIR")?;
    std::fs::write(Path::new(&folder).join("calls.rs"), calls)?;
    std::fs::write(Path::new(&folder).join("getters.rs"), getters(&classes))?;
    std::fs::write(Path::new(&folder).join("classes.rs"), known_classes()?)?;
    Ok(())
}

/// Returns the source of the sorted names in `src/classes.rs`. The version is that of the engine
/// whose classes `tests/world/test_every_class.gd` has passed.
fn known_classes() -> Result<String, Box<dyn Error>> {
    let api: Value =
        serde_json::from_str(&gdextension_api::version_4_6::load_extension_api_json())?;
    let classes = list(&api["classes"]).iter();
    let mut names: Vec<_> = classes.map(|class| text(&class["name"])).collect();
    names.sort_unstable();
    Ok(format!("&{names:?}"))
}

fn functions(classes: &Classes, class: &str, names: &[&str], flag: bool) -> Result<String, String> {
    let source = |name: &&str| {
        call(classes, class, name, flag)
            .ok_or_else(|| format!("{class}.{name} is missing, or has an unsupported type"))
    };
    names.iter().map(source).collect()
}

/// Returns the source of the function for one method. An argument that defaults to `false`, such as
/// `include_internal`, is always given the value `flag`.
fn call(classes: &Classes, class: &str, name: &str, flag: bool) -> Option<String> {
    let method = list(&classes.get(class)?["methods"])
        .iter()
        .find(|method| method["name"] == name)?;
    let (mut parameters, mut arguments) = (String::new(), String::new());
    let mut variant = "None".to_owned();
    for argument in list(&method["arguments"]) {
        let name = text(&argument["name"]);
        let rust_type = match text(&argument["type"]) {
            "bool" if argument["default_value"] == "false" => {
                arguments += &format!("{flag}.sys(), ");
                continue;
            }
            "int" => "i64",
            "StringName" => "&StringName",
            _ => return None,
        };
        parameters += &format!(", {name}: {rust_type}");
        arguments += &format!("{name}.sys(), ");
        variant = format!("Some(&{name}.to_variant())");
    }
    let checks_class = class != "Object";
    let mut body = format!(
        "// SAFETY: these are the types of the signature that has this hash.
    unsafe {{ call(*METHOD, id, {checks_class}, &[{arguments}]) }}"
    );
    let result = match text(&method["return_value"]["type"]) {
        // A `Variant` counts the reference. The ID serves for as long as the node holds the resource.
        "Material" | "Mesh" => {
            body = format!("(*METHOD)?.call(id, {variant}).object_id_unchecked()");
            "Option<InstanceId>"
        }
        "int" => "i64",
        "float" => "f64",
        "String" => "GString",
        "Node" => "Option<InstanceId>",
        same @ ("bool" | "StringName" | "NodePath" | "Variant") => same,
        same @ ("Vector2" | "Vector3" | "Quaternion" | "Transform3D") => same,
        number if number.starts_with("enum::") => "i64",
        array if array.starts_with("typedarray::") => "Option<AnyArray>",
        _ => return None,
    };
    let hash = &method["hash"];
    let suffix = if flag { "_with_internal" } else { "" };
    Some(format!(
        "/// Calls `{class}.{name}`.
#[inline]
pub fn {name}{suffix}(id: InstanceId{parameters}) -> {result} {{
    static METHOD: LazyLock<Option<Method>> =
        LazyLock::new(|| Method::find(&{class:?}.into(), {name:?}, {hash}));
    {body}
}}
"
    ))
}

/// Returns the source of the sorted table in `src/ffi/getters.rs`.
fn getters(classes: &Classes) -> String {
    let mut rows = Vec::new();
    for class in classes.values() {
        for property in list(&class["properties"]) {
            rows.extend(getter(classes, class, property));
        }
    }
    // An instance lists one such property for each surface, with its number after the slash.
    let surfaces = serde_json::json!({
        "name": "surface_material_override/",
        "getter": "get_surface_override_material",
        "index": 0,
    });
    rows.extend(
        classes
            .get("MeshInstance3D")
            .and_then(|mesh| getter(classes, mesh, &surfaces)),
    );
    rows.sort();
    let rows: Vec<_> = rows
        .iter()
        .map(|(key, rest)| format!("({key:?}, {rest})"))
        .collect();
    format!("&[{}]", rows.join(",\n"))
}

fn getter(classes: &Classes, class: &Value, property: &Value) -> Option<Row> {
    let parent = |class: &&Value| classes.get(text(&class["inherits"])).copied();
    let getter = std::iter::successors(Some(class), parent)
        .flat_map(|class| list(&class["methods"]))
        .find(|method| method["name"] == property["getter"])?;
    let index = property["index"].as_i64();
    let arguments = list(&getter["arguments"]);
    let takes_the_index = arguments.len() == usize::from(index.is_some())
        && arguments
            .iter()
            .all(|argument| plain_type(text(&argument["type"])) == Some("Int"));
    let result = text(&getter["return_value"]["type"]);
    let plain = match plain_type(result) {
        Some(plain) => format!("Some(Plain::{plain})"),
        // Later engines return other types from some of the remaining getters.
        None if classes.contains_key(result) || ["NodePath", "StringName"].contains(&result) => {
            "None".to_owned()
        }
        None => return None,
    };
    let (name, hash) = (text(&getter["name"]), &getter["hash"]);
    let rest = format!("{name:?}, {hash}, {index:?}, {plain}");
    takes_the_index.then(|| (key(class, property), rest))
}

fn plain_type(name: &str) -> Option<&str> {
    match name {
        "bool" => Some("Bool"),
        "float" => Some("Float"),
        "AABB" => Some("Aabb"),
        "Vector2" | "Vector2i" | "Vector3" | "Rect2" | "Color" | "Basis" | "Transform2D" => {
            Some(name)
        }
        _ if name == "int" || name.starts_with("enum::") || name.starts_with("bitfield::") => {
            Some("Int")
        }
        _ => None,
    }
}

fn key(class: &Value, member: &Value) -> String {
    format!("{}.{}", text(&class["name"]), text(&member["name"]))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
