//! Which objects are copied into a record, which of their properties, and how they are made again.

use godot::classes::{ClassDb, GDScript, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use wsrf_core::world::{ObjectValue, ScriptRef};

use super::assets;
use crate::project::files;

/// Classes that are only data, with all that extends them. Whatever can run code, call a method by
/// name, or open a file or a socket is absent, and so is any class that a later engine adds.
const HARMLESS: &[&str] = &[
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

/// What a game's own data classes extend. Each counts by itself, without what the engine derives.
const BARE: &[&str] = &["Object", "RefCounted", "Resource"];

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
    BARE.contains(&class)
        || classes.class_exists(class)
            && HARMLESS
                .iter()
                .any(|base| classes.is_parent_class(class, *base))
}

pub struct Property {
    pub name: String,
    pub declared: VariantType,
}

/// What is copied of an object, and so all that a save may write to it.
pub fn properties(object: &Gd<Object>) -> Vec<Property> {
    let copied = PropertyUsageFlags::STORAGE.ord() | PropertyUsageFlags::SCRIPT_VARIABLE.ord();
    let property = |info: VarDictionary| {
        let name = info.get("name")?.to_string();
        let usage = info.get("usage")?.try_to::<i64>().ok()?;
        let declared = VariantType::try_from_ord(info.get("type")?.try_to().ok()?)?;
        let is_identity = matches!(
            &*name,
            "script" | "resource_path" | "resource_scene_unique_id"
        );
        (usage.cast_unsigned() & copied != 0 && !is_identity).then_some(Property { name, declared })
    };
    let list = object.get_property_list();
    list.iter_shared().filter_map(property).collect()
}

/// A new object of the saved kind, with its properties still at their defaults.
pub fn make(saved: &ObjectValue) -> Result<Gd<Object>, String> {
    let script = saved.script.as_ref().map(assets::load_script).transpose()?;
    let base = script
        .as_ref()
        .map(|script| script.get_instance_base_type().to_string());
    let classes = ClassDb::singleton();
    // A script may sit on a class below the one that it extends.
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
        return without_init(name).ok_or_else(refused);
    }
    let mut object: Gd<Object> = classes.instantiate(class).try_to().map_err(|_| refused())?;
    object.set("script", &script.to_variant());
    Ok(object)
}

fn needs_arguments(script: &Gd<Script>) -> bool {
    let count = |method: &VarDictionary, list: &str| {
        let list = method
            .get(list)
            .and_then(|list| list.try_to::<AnyArray>().ok());
        list.map_or(0, |list| list.len())
    };
    // A script's own methods come before those of its base.
    let methods = script.clone().get_script_method_list();
    (methods.iter_shared())
        .find(|method| {
            method
                .get("name")
                .is_some_and(|name| name.to_string() == "_init")
        })
        .is_some_and(|init| count(&init, "args") > count(&init, "default_args"))
}

/// The arguments of `_init` are long gone, but what it stored is in the save. Only GDScript's own
/// `dict_to_inst` makes an instance without calling it.
fn without_init(name: &ScriptRef) -> Option<Gd<Object>> {
    const MAKER: &str =
        "static func make(what: Dictionary) -> Object:\n\treturn dict_to_inst(what)\n";
    engine::shared!(fn maker() -> Option<Gd<GDScript>>);
    let mut maker = maker(|maker| {
        let compile = || {
            let mut script = GDScript::new_gd();
            script.set_source_code(MAKER);
            script.reload();
            script
        };
        maker.get_or_insert_with(compile).clone()
    });
    let what = vdict! {
        "@path" => files::locate(&name.file)?.as_str(),
        "@subpath" => &NodePath::from(&name.inner.join("/")),
    };
    maker
        .try_call("make", &[what.to_variant()])
        .ok()?
        .try_to()
        .ok()
}
