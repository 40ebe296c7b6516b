//! The `instance uniform`s of shaders.

use engine::ffi;
use godot::classes::{CanvasItem, GeometryInstance3D, Material, MeshInstance3D, RenderingServer};
use godot::prelude::*;

use super::Live;

/// The `instance uniform`s of a node's shaders, each with its default.
fn instance_uniforms(object: &Gd<Object>) -> Vec<(StringName, Variant)> {
    // Asking the rendering server may wait for its thread, so only a node with a shader does.
    let is_shader = |material: Option<Gd<Material>>| {
        material.is_some_and(|material| material.is_class("ShaderMaterial"))
    };
    let name = |entry: VarDictionary| StringName::from(&entry.get_or_nil("name").to_string());
    let id = object.instance_id_unchecked();
    if let Some(item) = ffi::node::<CanvasItem>(id) {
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
    let Some(geometry) = ffi::node::<GeometryInstance3D>(id) else {
        return Vec::new();
    };
    let has_shader = is_shader(geometry.get_material_overlay())
        || match ffi::node::<MeshInstance3D>(id) {
            Some(mesh) => (0..mesh.get_surface_override_material_count())
                .any(|surface| is_shader(mesh.get_active_material(surface))),
            None => is_shader(geometry.get_material_override()),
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
pub static INSTANCE_UNIFORMS: Live = Live {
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
