//! Which properties, resources and signals a snapshot takes in, whatever the class that has them.

use engine::Property;
use godot::classes::class_db::ApiType;
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags as Usage;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::world::Foreign;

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

/// Who lists a property.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Class,
    /// Only this instance does, through `_get_property_list`.
    Instance,
    Variable,
}

/// Picks the fields from an object's `own` list of properties, in the order of writing. Those of
/// the instance are left out unless the class `varies`.
pub fn captured<'a>(
    families: &[&Family],
    object: &Gd<Object>,
    own: &'a [Property],
    varies: bool,
) -> Vec<(&'a Property, Origin)> {
    let class = StringName::from(&object.get_class());
    let of_class = engine::properties(ClassDb::singleton().class_get_property_list(&class));
    let of_class: FxHashMap<_, _> = of_class.iter().map(|it| (&it.name, it)).collect();
    let extensions_own = extensions_variables(&class);
    let (mut captured, mut variables) = (Vec::new(), Vec::new());
    // An instance lists base classes first, as scenes do. What its script lists comes after `script`.
    let mut is_from_script = false;
    for property in own {
        let name = &property.name;
        is_from_script |= name == "script";
        let (stored, origin) = match of_class.get(name) {
            // An instance may hide what it doesn't use.
            Some(known) => {
                let is_stored = known.has(Usage::STORAGE) || property.has(Usage::STORAGE);
                (is_stored || extensions_own.contains(name), Origin::Class)
            }
            None if property.is_variable() => {
                variables.push((property, Origin::Variable));
                continue;
            }
            None => (
                varies && is_listed_state(property, is_from_script),
                Origin::Instance,
            ),
        };
        let mut rules = families.iter().map(|family| family.captures);
        match rules.find_map(|captures| captures(object, name, stored)) {
            // The family has its own way with the property.
            Some(true) => captured.push((property, Origin::Class)),
            None if stored && !LEFT_OUT.contains(&&**name) && !name.starts_with("metadata/") => {
                captured.push((property, origin));
            }
            _ => {}
        }
    }
    // Counts come first. Another setter may defer work for each item, and crash if one is then gone.
    captured.sort_by_key(|(property, origin)| {
        !(*origin == Origin::Class && property.has(Usage::ARRAY))
    });
    // A script may list one of its variables again, so that scenes store it.
    let names: FxHashSet<_> = variables.iter().map(|(it, _)| &it.name).collect();
    captured.retain(|(it, origin)| *origin != Origin::Instance || !names.contains(&it.name));
    captured.append(&mut variables);
    captured
}

/// Whether a property that only some instances of a class have is state.
fn is_listed_state(property: &Property, is_from_script: bool) -> bool {
    let is_under = |prefixes: &[&str]| prefixes.iter().any(|it| property.name.starts_with(it));
    if property.has(Usage::READ_ONLY) {
        return false;
    }
    if is_from_script {
        return property.has(Usage::STORAGE);
    }
    // The engine says that many are stored only while they are in use, or differ from their default.
    let has_live_state = property.name.ends_with("/playback")
        || is_under(&["item_", "popup/item_", "tab_", "bones/"])
        || is_under(&["instance_shader_parameters/"]);
    !has_live_state
}

/// Lists the writable properties that extensions add to a class. Like script variables, they are
/// state whether or not a scene stores them.
fn extensions_variables(class: &StringName) -> Vec<String> {
    let classes = ClassDb::singleton();
    let lineage =
        std::iter::successors(Some(class.clone()), |it| Some(classes.get_parent_class(it)));
    let declared = lineage
        .take_while(is_of_another_extension)
        .flat_map(|class| {
            engine::properties(
                classes
                    .class_get_property_list_ex(&class)
                    .no_inheritance(true)
                    .done(),
            )
        });
    let names = declared.map(|property| property.name);
    names
        .filter(|name| {
            !ClassDb::singleton()
                .class_get_property_setter(class, name)
                .is_empty()
        })
        .collect()
}

fn is_of_another_extension(class: &StringName) -> bool {
    !is_known(&class.to_string())
        && ClassDb::singleton().class_get_api_type(class) == ApiType::EXTENSION
}

/// Whether the class is WSRF's, or that of an engine that WSRF was checked against.
fn is_known(class: &str) -> bool {
    let is_wsrfs = ["WSRF", "RestSite", "StateComponent"]
        .iter()
        .any(|start| class.starts_with(start));
    is_wsrfs || engine::is_known_class(class)
}

/// Gives the code behind an object, if it may keep state that no property shows.
pub fn foreign_code(object: &Gd<Object>) -> Option<Foreign> {
    let class = object.get_class().to_string();
    match object.get_script().filter(|it| !it.is_class("GDScript")) {
        Some(script) => Some(Foreign::Script(script.get_class().to_string())),
        None if is_known(&class) => None,
        None if is_of_another_extension(&StringName::from(&class)) => {
            Some(Foreign::Extension(class))
        }
        None => Some(Foreign::UnknownClass(class)),
    }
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

/// Lists the signals that snapshots watch, and the others.
pub fn signals(
    class: &StringName,
    script: Option<&Gd<Script>>,
) -> (Vec<StringName>, Vec<StringName>) {
    let classes = ClassDb::singleton();
    let is_left_out = |signal: &StringName| {
        ENGINE_CONNECTED.iter().any(|base| {
            classes.is_parent_class(class, *base) && classes.class_has_signal(*base, signal)
        })
    };
    let of_script = script.map(|script| script.clone().get_script_signal_list());
    let name = |name: String| StringName::from(&name);
    names_in(&classes.class_get_signal_list(class))
        .chain(of_script.iter().flat_map(names_in))
        .map(name)
        .partition(|signal| !is_left_out(signal))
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
