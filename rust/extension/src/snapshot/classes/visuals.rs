//! Meshes, shaders and particles.

use engine::ffi;
use engine::ffi::classes::{
    CanvasItem as Items, GeometryInstance3D as Geometry, MeshInstance3D as Meshes,
};
use godot::classes::{
    CanvasItem, GeometryInstance3D, MeshInstance3D, RenderingServer, ShaderMaterial,
};
use godot::prelude::*;

use super::{Family, Live, Nature, count, id_or_zero};
use crate::snapshot::values::names_in;

pub const DRAWN: Family = Family {
    live: &[("instance_uniforms", INSTANCE_UNIFORMS)],
    ..Family::of(&["CanvasItem", "GeometryInstance3D"])
};

pub const MESH: Family = Family {
    variety: Some(|object| {
        let id = object.instance_id_unchecked();
        match Meshes::get_blend_shape_count(id) {
            0 => Meshes::get_surface_override_material_count(id),
            _ => Meshes::get_mesh(id).map_or(0, InstanceId::to_i64),
        }
        .cast_unsigned()
    }),
    ..Family::of(&["MeshInstance3D"])
};

pub const SHADER_MATERIAL: Family = Family {
    variety: Some(|material| id_or_zero(material.clone().cast::<ShaderMaterial>().get_shader())),
    ..Family::of(&["ShaderMaterial"])
};

pub const PARTICLES: Family = Family {
    // Writing `amount` removes the particles that are alive.
    rewind: Some(|particles| particles.clone().set("amount", &particles.get("amount"))),
    needs_rebuild: Some((
        "may have a burst under way, which would still send `finished`",
        |particles, _, _| {
            particles.get("one_shot").booleanize() && particles.has_connections("finished")
        },
    )),
    ..Family::of(&[
        "CPUParticles2D",
        "CPUParticles3D",
        "GPUParticles2D",
        "GPUParticles3D",
    ])
};

pub const GPU_PARTICLES_3D: Family = Family {
    // Asking for a pass that isn't there is an error.
    captures: |particles, name, _| {
        let pass = name.strip_prefix("draw_pass_")?.parse::<u64>();
        Some(pass.is_ok_and(|pass| pass <= count(particles, "get_draw_passes")))
    },
    variety: Some(|particles| count(particles, "get_draw_passes")),
    ..Family::of(&["GPUParticles3D"])
};

/// The `instance uniform`s of a node's shaders, each with its default.
type Uniforms = Vec<(StringName, Variant)>;

/// Asking the rendering server may wait for its thread, so only a node with a shader does.
fn may_have_shader(node: InstanceId) -> bool {
    let is_shader = |material: Option<InstanceId>| material.is_some_and(ffi::is::<ShaderMaterial>);
    if ffi::is::<CanvasItem>(node) {
        return is_shader(Items::get_material(node)) || Items::get_use_parent_material(node);
    }
    let mut surfaces = 0..Meshes::get_surface_override_material_count(node);
    is_shader(Geometry::get_material_overlay(node))
        || (!ffi::is::<MeshInstance3D>(node) && is_shader(Geometry::get_material_override(node)))
        || surfaces.any(|surface| is_shader(Meshes::get_active_material(node, surface)))
}

fn instance_uniforms(object: &Gd<Object>) -> Uniforms {
    let id = object.instance_id_unchecked();
    if !may_have_shader(id) {
        return Vec::new();
    }
    if let Some(item) = ffi::node::<CanvasItem>(id) {
        let (server, item) = (RenderingServer::singleton(), item.get_canvas_item());
        let list = server.canvas_item_get_instance_shader_parameter_list(item);
        return with_defaults(&list, |name| {
            server.canvas_item_get_instance_shader_parameter_default_value(item, name)
        });
    }
    let Some(geometry) = ffi::node::<GeometryInstance3D>(id) else {
        return Vec::new();
    };
    let (server, instance) = (RenderingServer::singleton(), geometry.get_instance());
    let list = server.instance_geometry_get_shader_parameter_list(instance);
    with_defaults(&list, |name| {
        server.instance_geometry_get_shader_parameter_default_value(instance, name)
    })
}

fn with_defaults(
    list: &Array<VarDictionary>,
    default: impl Fn(&StringName) -> Variant,
) -> Uniforms {
    let names = names_in(list).map(|name| StringName::from(&name));
    names.map(|name| (name.clone(), default(&name))).collect()
}

/// The value holds the uniforms that are not at their default, by name, or is null if none is.
const INSTANCE_UNIFORMS: Live = Live {
    nature: Nature::Runtime,
    get: |object, _| {
        let mut changed = None;
        for (name, default) in instance_uniforms(object) {
            let name = name.to_variant();
            let value = object
                .clone()
                .call("get_instance_shader_parameter", std::slice::from_ref(&name));
            if value != default && !value.is_nil() {
                let changed = changed.get_or_insert_with(VarDictionary::new);
                changed.set(&name, &value);
            }
        }
        changed.map_or_else(Variant::nil, |changed| changed.to_variant())
    },
    set: |object, _, value| {
        let changed = value.try_to::<VarDictionary>().unwrap_or_default();
        for (name, default) in instance_uniforms(object) {
            let value = changed.get(&name.to_variant()).unwrap_or(default);
            object.call("set_instance_shader_parameter", &[name.to_variant(), value]);
        }
    },
};
