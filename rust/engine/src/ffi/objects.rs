//! Finds an object by its instance ID, and checks its class.

use std::ffi::c_void;

use godot::obj::Bounds;
use godot::obj::bounds::{DeclEngine, MemManual};
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use crate::cache;

/// The tag of an engine class. An extension's class has the tag of the engine class that it extends.
#[derive(Clone, Copy)]
pub struct Class(*mut c_void);

impl Class {
    /// An unknown name gives a tag that no object has.
    pub fn named(name: &StringName) -> Self {
        // SAFETY: the engine accepts any name.
        Self(unsafe { sys::interface_fn!(classdb_get_class_tag)(name.sys().cast()) })
    }

    #[inline]
    fn of<T: GodotClass>() -> Self {
        cache::classes(|classes| {
            *classes
                .entry(T::class_id())
                .or_insert_with(|| Self::named(&T::class_id().to_string_name()))
        })
    }

    pub fn exists(self) -> bool {
        !self.0.is_null()
    }

    /// Returns the object if it is alive and of this class. The pointer is valid until game code runs.
    #[inline]
    pub fn pointer(self, id: InstanceId) -> Option<sys::GDExtensionObjectPtr> {
        // SAFETY: the object is alive, and the engine accepts any tag.
        let object = unsafe { sys::interface_fn!(object_cast_to)(pointer(id)?, self.0) };
        (!object.is_null()).then_some(object)
    }
}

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

/// False in an engine that was built without this class. Methods of other classes that take or
/// give it are then missing too.
pub fn has_class<T: GodotClass>() -> bool {
    Class::of::<T>().exists()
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
