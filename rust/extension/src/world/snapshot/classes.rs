//! What particular engine classes need from a baseline. The manual lists the exceptions made here.

use std::hash::BuildHasher;

use godot::classes::{
    AnimationMixer, AnimationTree, ClassDb, GridMap, MeshInstance3D, Script, ShaderMaterial,
    TileMapLayer,
};
use godot::prelude::*;

use super::layout::Slot;

/// The basis says it all, but scripts read back the very angles and scale that they wrote.
pub const TRANSFORM: [&str; 6] = [
    "position",
    "basis",
    "rotation",
    "scale",
    "skew",
    "top_level",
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
            let mesh = object.clone().cast::<MeshInstance3D>();
            match mesh.get_blend_shape_count() {
                0 => mesh.get_surface_override_material_count() as u64,
                _ => id(mesh.get_mesh()),
            }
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

/// Writes an engine property so that it takes.
pub fn set(object: &mut Gd<Object>, slot: &Slot, value: &Variant) {
    // A platform that follows physics would put its old transform back.
    let follows_physics = slot.moves()
        && is_any(object, &["AnimatableBody2D", "AnimatableBody3D"])
        && object.get("sync_to_physics").booleanize();
    if follows_physics {
        object.set("sync_to_physics", &false.to_variant());
    }
    // Its `data` only ever adds to what is drawn.
    if slot.label == "data"
        && let Ok(mut grid) = object.clone().try_cast::<GridMap>()
    {
        grid.clear();
    }
    // Cells that are still there would keep their turn, and the data would never read the same.
    if slot.label == "tile_map_data"
        && let Ok(mut layer) = object.clone().try_cast::<TileMapLayer>()
    {
        layer.clear();
        layer.update_internals();
    }
    // Switching this would rewrite the transform, to keep the node where it is.
    let transform =
        (slot.label == "top_level" && object.is_class("Node3D")).then(|| object.get("transform"));
    object.set(&slot.name, value);
    if let Some(transform) = transform {
        object.set("transform", &transform);
    }
    if follows_physics {
        object.set("sync_to_physics", &true.to_variant());
    }
}

/// Puts an engine node's hidden progress back to the start, before its properties are restored.
pub fn rewind(kind: Kind, object: &mut Gd<Object>) {
    let is_on = |object: &Gd<Object>, property: &str| object.get(property).booleanize();
    match kind {
        // A fresh area has seen nobody: it must report those inside again, and none as leaving.
        Kind::Area if is_on(object, "monitoring") && sees_someone(object) => {
            reenter_space(object);
            toggle_quietly(object, "monitoring");
        }
        Kind::AnimationTree => {
            super::animation::restart_machines(object);
            if is_on(object, "active") {
                toggle_quietly(object, "active");
            }
        }
        Kind::Cast if object.call("is_colliding", &[]).booleanize() => {
            let enabled = object.get("enabled");
            object.set("enabled", &false.to_variant());
            object.set("enabled", &enabled);
        }
        Kind::Remote => _ = object.call("force_update_cache", &[]),
        Kind::CharacterBody => forget_contacts(object),
        Kind::Particles => object.clone().set("amount", &object.get("amount")),
        _ => {}
    }
}

/// Jolt keeps an area's overlaps until it leaves its space, and never reports them a second time.
fn reenter_space(area: &Gd<Object>) {
    use godot::classes::{Area3D, PhysicsServer3D};
    if let Ok(area) = area.clone().try_cast::<Area3D>() {
        let mut server = PhysicsServer3D::singleton();
        let space = server.area_get_space(area.get_rid());
        server.area_set_space(area.get_rid(), Rid::Invalid);
        server.area_set_space(area.get_rid(), space);
    }
}

/// A fresh character has touched nothing. Only a move that meets nothing says so again.
fn forget_contacts(body: &mut Gd<Object>) {
    let node = body.clone().cast::<Node>();
    // A disabled body is in no space, and the engine divides by the frame's length.
    let can_move =
        node.is_inside_tree() && node.get_process_delta_time() > 0.0 && is_in_space(body);
    let traces = [
        "is_on_floor",
        "is_on_wall",
        "is_on_ceiling",
        "get_real_velocity",
    ];
    if !can_move
        || !traces
            .iter()
            .any(|trace| body.call(*trace, &[]).booleanize())
    {
        return;
    }
    let names = [
        "velocity",
        "collision_mask",
        "platform_floor_layers",
        "platform_wall_layers",
    ];
    let values = names.map(|name| body.get(name));
    for (name, value) in names.into_iter().zip(&values) {
        let zero = value.evaluate(value, VariantOperator::SUBTRACT);
        body.set(name, &zero.unwrap_or_default());
    }
    body.call("move_and_slide", &[]);
    for (name, value) in names.into_iter().zip(&values) {
        body.set(name, value);
    }
}

fn is_in_space(body: &Gd<Object>) -> bool {
    use godot::classes::{CollisionObject2D, CollisionObject3D, PhysicsServer2D, PhysicsServer3D};
    match body.clone().try_cast::<CollisionObject3D>() {
        Ok(body) => PhysicsServer3D::singleton()
            .body_get_space(body.get_rid())
            .is_valid(),
        Err(body) => (body.try_cast::<CollisionObject2D>()).is_ok_and(|body| {
            PhysicsServer2D::singleton()
                .body_get_space(body.get_rid())
                .is_valid()
        }),
    }
}

fn sees_someone(area: &Gd<Object>) -> bool {
    use godot::classes::{Area2D, Area3D};
    match area.clone().try_cast::<Area3D>() {
        Ok(area) => area.has_overlapping_bodies() || area.has_overlapping_areas(),
        Err(area) => (area.try_cast::<Area2D>())
            .is_ok_and(|area| area.has_overlapping_bodies() || area.has_overlapping_areas()),
    }
}

fn toggle_quietly(object: &mut Gd<Object>, property: &str) {
    let was_blocking = object.is_blocking_signals();
    object.set_block_signals(true);
    object.set(property, &false.to_variant());
    object.set(property, &true.to_variant());
    object.set_block_signals(was_blocking);
}
