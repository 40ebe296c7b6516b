//! What a baseline takes from particular engine classes. The manual lists the exceptions made here.

use std::hash::BuildHasher;

use engine::ffi;
use godot::classes::{
    AnimationMixer, AnimationTree, ClassDb, MeshInstance3D, Script, ShaderMaterial,
};
use godot::prelude::*;

/// The basis says it all, but scripts read back the very angles and scale that they wrote.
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

/// Properties that belong to the editor, or that another slot or the engine looks after.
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

/// Resources that are bulk data. Even one made at run time is only pointed at.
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

/// Classes whose signals the engine itself connects all the time.
const BUSY_SIGNALS: [&str; 8] = [
    "Object",
    "Node",
    "Node3D",
    "CanvasItem",
    "Control",
    "Resource",
    "CollisionObject2D",
    "CollisionObject3D",
];

/// The classes that capturing or restoring treats in a way of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Area,
    AnimationPlayer,
    AnimationTree,
    AnimatedSprite,
    Particles,
    NavigationAgent,
    RigidBody,
    CharacterBody,
    /// A ray or a shape that is cast in every physics step.
    Cast,
    /// Remembers the node that it moves, which may have been remade.
    Remote,
    /// Makes and frees its scene tiles by itself.
    TileMap,
    /// Places the controls under it.
    Container,
    /// Drives another node's `process_mode`.
    Enabler,
    /// One of WSRF's own nodes, which hold set-up and no state.
    Component,
    Other,
}

impl Kind {
    pub fn of(object: &Gd<Object>) -> Kind {
        let kinds: [(Kind, &[&str]); 14] = [
            (Kind::Area, &["Area2D", "Area3D"]),
            (Kind::AnimationPlayer, &["AnimationPlayer"]),
            (Kind::AnimationTree, &["AnimationTree"]),
            (
                Kind::AnimatedSprite,
                &["AnimatedSprite2D", "AnimatedSprite3D"],
            ),
            (
                Kind::Particles,
                &[
                    "CPUParticles2D",
                    "CPUParticles3D",
                    "GPUParticles2D",
                    "GPUParticles3D",
                ],
            ),
            (
                Kind::NavigationAgent,
                &["NavigationAgent2D", "NavigationAgent3D"],
            ),
            (Kind::RigidBody, &["RigidBody2D", "RigidBody3D"]),
            (Kind::CharacterBody, &["CharacterBody2D", "CharacterBody3D"]),
            (
                Kind::Cast,
                &["RayCast2D", "RayCast3D", "ShapeCast2D", "ShapeCast3D"],
            ),
            (Kind::Remote, &["RemoteTransform2D", "RemoteTransform3D"]),
            (Kind::TileMap, &["TileMap", "TileMapLayer"]),
            (Kind::Container, &["Container"]),
            (
                Kind::Enabler,
                &["VisibleOnScreenEnabler2D", "VisibleOnScreenEnabler3D"],
            ),
            (Kind::Component, &["StateComponent", "RestSite"]),
        ];
        let found = kinds
            .into_iter()
            .find(|(_, classes)| is_any(object, classes));
        found.map_or(Kind::Other, |(kind, _)| kind)
    }
}

pub fn is_any(object: &Gd<Object>, classes: &[&str]) -> bool {
    classes.iter().any(|class| object.is_class(*class))
}

pub fn is_captured(object: &Gd<Object>, property: &str, stored: bool) -> bool {
    if object.is_class("RandomNumberGenerator") {
        return stored;
    }
    if object.is_class("Node3D") && (property == "transform" || TRANSFORM.contains(&property)) {
        return property != "transform";
    }
    // Asking for a pass that isn't there is an error.
    if let Some(pass) = property.strip_prefix("draw_pass_") {
        return pass
            .parse()
            .is_ok_and(|pass: u64| pass <= count(object, "get_draw_passes"));
    }
    let stored = stored || (property == "paused" && object.is_class("Timer"));
    stored && !LEFT_OUT.contains(&property) && !property.starts_with("metadata/")
}

/// Whether a property that only some instances of a class have is state.
pub fn is_dynamic_state(property: &str, stored: bool, read_only: bool) -> bool {
    // These are stored only once they are set.
    let overrides = ["theme_override_", "shader_parameter/"];
    let is_override = overrides.iter().any(|prefix| property.starts_with(prefix));
    // These have live state of their own.
    let lists = [
        "item_",
        "popup/item_",
        "tab_",
        "instance_shader_parameters/",
    ];
    let is_live =
        property.ends_with("/playback") || lists.iter().any(|list| property.starts_with(list));
    !read_only && !is_live && (stored || is_override || property.starts_with("parameters/"))
}

fn count(object: &Gd<Object>, method: &str) -> u64 {
    let count = object.clone().call(method, &[]).try_to::<i64>();
    count.unwrap_or_default() as u64
}

/// Tells apart the instances of a class whose dynamic properties differ.
pub type Variety = fn(&Gd<Object>) -> u64;

pub fn variety(object: &Gd<Object>) -> Option<Variety> {
    fn id<T: GodotClass>(resource: Option<Gd<T>>) -> u64 {
        resource.map_or(0, |resource| resource.instance_id().to_i64() as u64)
    }
    fn libraries(mixer: &Gd<Object>) -> u64 {
        let names = mixer
            .clone()
            .cast::<AnimationMixer>()
            .get_animation_library_list();
        u64::from(names.hash_u32())
    }
    let varieties: [(&[&str], Variety); 7] = [
        (&["MeshInstance3D"], |object| {
            let mesh = ffi::node::<MeshInstance3D>(object.instance_id_unchecked());
            mesh.map_or(0, |mesh| match mesh.get_blend_shape_count() {
                0 => mesh.get_surface_override_material_count() as u64,
                _ => id(mesh.get_mesh()),
            })
        }),
        (&["ShaderMaterial"], |object| {
            id(object.clone().cast::<ShaderMaterial>().get_shader())
        }),
        (&["AnimationTree"], |object| {
            let tree = object.clone().cast::<AnimationTree>();
            let borrows = !tree.get_animation_player().is_empty();
            rustc_hash::FxBuildHasher.hash_one((
                id(tree.get_tree_root()),
                borrows,
                libraries(object),
            ))
        }),
        (&["AnimationPlayer"], libraries),
        (&["TileMap"], |object| count(object, "get_layers_count")),
        (&["GPUParticles3D"], |object| {
            count(object, "get_draw_passes")
        }),
        (&["Control", "GridMap"], |_| 0),
    ];
    let found = varieties
        .into_iter()
        .find(|(classes, _)| is_any(object, classes));
    found.map(|(_, variety)| variety)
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
    let name = |signal: VarDictionary| StringName::from(&signal.get_or_nil("name").to_string());
    let is_busy = |signal: &StringName| {
        (BUSY_SIGNALS.iter()).any(|base| {
            classes.is_parent_class(class, *base) && classes.class_has_signal(*base, signal)
        })
    };
    let of_script = script.map(|script| script.clone().get_script_signal_list());
    (classes.class_get_signal_list(class).iter_shared().map(name))
        .filter(|signal| !is_busy(signal))
        .chain(of_script.iter().flat_map(Array::iter_shared).map(name))
        .collect()
}
