//! Finds an object by its instance ID, and checks its class.

use godot::obj::Bounds;
use godot::obj::bounds::{DeclEngine, MemManual};
use godot::prelude::*;
use godot::sys;

use super::Class;

#[inline]
pub(super) fn pointer(id: InstanceId) -> Option<sys::GDExtensionObjectPtr> {
    let id = id.to_i64().cast_unsigned();
    // SAFETY: the engine accepts any ID.
    let object = unsafe { sys::interface_fn!(object_get_instance_from_id)(id) };
    (!object.is_null()).then_some(object)
}

#[inline]
pub fn is_alive(id: InstanceId) -> bool {
    pointer(id).is_some()
}

/// Whether the object is alive and of an engine class.
#[inline]
pub fn is<T: GodotClass + Bounds<Declarer = DeclEngine>>(id: InstanceId) -> bool {
    Class::of::<T>().pointer(id).is_some()
}

/// Returns the node with this ID, if it is alive and a `T`.
#[inline]
pub fn node<T>(id: InstanceId) -> Option<Gd<T>>
where
    T: Inherits<Node> + Bounds<Declarer = DeclEngine, Memory = MemManual>,
{
    // SAFETY: the object is a live `T`, and nodes are not reference-counted.
    unsafe { wrap(Class::of::<T>().pointer(id)?) }
}

/// Returns the object with this ID, if it is alive.
#[inline]
pub fn object(id: InstanceId) -> Option<Gd<Object>> {
    if id.is_ref_counted() {
        return Gd::try_from_instance_id(id).ok();
    }
    // SAFETY: the object is alive, and is not dropped below if it is reference-counted.
    let object: Gd<Object> = unsafe { wrap(pointer(id)?) }?;
    // The lookup ignores the bit that marks an ID as reference-counted, and a caller could clear it.
    if object.instance_id_unchecked() != id {
        std::mem::forget(object);
        return None;
    }
    Some(object)
}

/// # Safety
/// `object` must be a live `T`. The result adds no reference, so it must not be dropped if the
/// object is reference-counted.
#[inline]
unsafe fn wrap<T: GodotClass>(object: sys::GDExtensionObjectPtr) -> Option<Gd<T>> {
    // SAFETY: `place` has room for an object pointer, and the caller guarantees the rest.
    unsafe {
        Gd::from_sys_init_opt(|place| place.cast::<sys::GDExtensionObjectPtr>().write(object))
    }
}
