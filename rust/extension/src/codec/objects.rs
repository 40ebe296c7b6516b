//! Decides which objects and properties a record copies, and makes those objects again.

use engine::Property;
use engine::quirks::instance_without_init;
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags as Usage;
use wsrf_core::world::ObjectValue;

use super::assets;
use crate::project::files;

/// These classes, and all that extend them, are only data. The list has no class that can run code,
/// call a method by name, or open a file or a socket.
const DATA_CLASSES: &[&str] = &[
    "ArrayMesh",
    "AtlasTexture",
    "AudioStreamRandomizer",
    "BitMap",
    "CameraAttributes",
    "CanvasTexture",
    "Curve",
    "Curve2D",
    "Curve3D",
    "CurveTexture",
    "CurveXYZTexture",
    "Environment",
    "FontVariation",
    "Gradient",
    "GradientTexture1D",
    "GradientTexture2D",
    "Image",
    "ImageTexture",
    "InputEvent",
    "LabelSettings",
    "Material",
    "MultiMesh",
    "NavigationMesh",
    "NavigationPolygon",
    "Noise",
    "NoiseTexture2D",
    "OccluderPolygon2D",
    "PhysicsMaterial",
    "PrimitiveMesh",
    "RandomNumberGenerator",
    "Shape2D",
    "Shape3D",
    "Sky",
    "SpriteFrames",
    "StyleBox",
    "Theme",
];

/// A game's own data classes extend these. The engine's subclasses of them are not included.
const BASE_CLASSES: &[&str] = &["Object", "RefCounted", "Resource"];

/// Whether a variable declared as this engine class can hold something that a save keeps.
pub fn can_store_class(class: &str) -> bool {
    let classes = ClassDb::singleton();
    let is_pointed_at = |base| classes.is_parent_class(class, base);
    !classes.class_exists(class)
        || is_copied(class)
        || ["Node", "Resource"].into_iter().any(is_pointed_at)
}

/// Whether a record may hold a whole object of this engine class.
pub fn is_copied(class: &str) -> bool {
    let classes = ClassDb::singleton();
    BASE_CLASSES.contains(&class)
        || classes.class_exists(class)
            && DATA_CLASSES
                .iter()
                .any(|base| classes.is_parent_class(class, *base))
}

/// Returns the properties that a record copies, which are also all that a save may write.
pub fn properties(object: &Gd<Object>) -> Vec<Property> {
    const IDENTITY: [&str; 3] = ["script", "resource_path", "resource_scene_unique_id"];
    let mut properties = engine::properties_of(object);
    properties.retain(|property| {
        (property.has(Usage::STORAGE) || property.is_variable())
            && !IDENTITY.contains(&&*property.name)
    });
    properties
}

/// Makes an object of the saved kind, with its properties still at their defaults.
pub fn make(saved: &ObjectValue) -> Result<Gd<Object>, String> {
    let script = saved.script.as_ref().map(assets::load_script).transpose()?;
    let base = script
        .as_ref()
        .map(|script| script.get_instance_base_type().to_string());
    let classes = ClassDb::singleton();
    // A script may be attached to a subclass of the class that it extends.
    let class = match &base {
        Some(base) if !is_copied(&saved.class) || !classes.is_parent_class(&saved.class, base) => {
            base
        }
        _ => &saved.class,
    };
    if !is_copied(class) || !classes.can_instantiate(class) {
        return Err(format!("a save may not make a {class}"));
    }
    let (Some(script), Some(name)) = (script, &saved.script) else {
        let object = classes.instantiate(class).try_to();
        return object.map_err(|_| format!("a {class} can't be made"));
    };
    let refused = || format!("an object of {} can't be made", name.file.path);
    if !script.can_instantiate() || script.is_abstract() {
        return Err(refused());
    }
    if needs_arguments(&script) {
        // The arguments of `_init` were not saved, but the variables that it set were.
        let path = files::locate(&name.file).ok_or_else(refused)?;
        return instance_without_init(&path, &name.inner).ok_or_else(refused);
    }
    let mut object: Gd<Object> = classes.instantiate(class).try_to().map_err(|_| refused())?;
    object.set("script", &script.to_variant());
    Ok(object)
}

/// Whether a value is an object with the saved one's script or, without one, of its class.
pub fn is_of_kind(value: &Variant, saved: &ObjectValue) -> bool {
    let Ok(object) = value.try_to::<Gd<Object>>() else {
        return false;
    };
    match saved.script.as_ref().map(assets::load_script) {
        Some(script) => script.is_ok_and(|script| assets::script_of(&object) == Some(script)),
        None => is_copied(&saved.class) && object.get_class() == saved.class.as_str(),
    }
}

/// Makes another object of the same class and script, with its properties at their defaults.
pub fn blank_like(object: &Gd<Object>) -> Option<Gd<Object>> {
    let script = assets::script_of(object)?;
    if needs_arguments(&script) {
        let name = assets::name_script(&script)?;
        return instance_without_init(&files::locate(&name.file)?, &name.inner);
    }
    let made = ClassDb::singleton().instantiate(&StringName::from(&object.get_class()));
    let mut blank: Gd<Object> = made.try_to().ok()?;
    blank.set("script", &script.to_variant());
    Some(blank)
}

fn needs_arguments(script: &Gd<Script>) -> bool {
    let count = |method: &VarDictionary, list: &str| {
        let list = method.get_or_nil(list).try_to::<AnyArray>();
        list.map_or(0, |list| list.len())
    };
    // A script's own methods come before those of its base.
    let methods = script.clone().get_script_method_list();
    methods
        .iter_shared()
        .find(|method| method.get_or_nil("name").to_string() == "_init")
        .is_some_and(|init| count(&init, "args") > count(&init, "default_args"))
}
