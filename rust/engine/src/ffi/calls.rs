//! Engine methods as functions of an instance ID. `build.rs` lists and writes them.

use std::sync::LazyLock;

use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use super::{Method, lookups, objects};
use crate::cache;

include!(concat!(env!("OUT_DIR"), "/calls.rs"));

/// # Safety
/// `arguments` and `R` must have the types of the method's signature. `checks_class` may be false
/// only for a method of `Object`.
#[inline]
unsafe fn call<R: Returned>(
    method: Option<Method>,
    id: InstanceId,
    checks_class: bool,
    arguments: &[sys::GDExtensionConstTypePtr],
) -> R {
    let Some((method, engine)) = method.zip(lookups::direct()) else {
        return R::default();
    };
    let object = if checks_class {
        method.class.pointer(id)
    } else {
        objects::pointer(id)
    };
    let Some(object) = object else {
        return R::default();
    };
    let call = engine.ptrcall;
    // SAFETY: the object is alive and of the method's class, and the caller guarantees the types.
    unsafe { R::receive(|result| call(method.bind, object, arguments.as_ptr(), result)) }
}

/// A type that a method returns. The engine assigns its result over a valid value of that type.
trait Returned: Default {
    /// # Safety
    /// `call` must assign a value of the engine type that `Self` stands for, or do nothing.
    unsafe fn receive(call: impl FnOnce(sys::GDExtensionTypePtr)) -> Self;
}

macro_rules! returned_over_default {
    ($($Type:ty),*) => {$(
        impl Returned for $Type {
            #[inline]
            unsafe fn receive(call: impl FnOnce(sys::GDExtensionTypePtr)) -> Self {
                let mut result = Self::default();
                call(result.sys_mut());
                result
            }
        }
    )*};
}

returned_over_default!(bool, i64, f64, GString, StringName, NodePath, Variant);
returned_over_default!(Vector2, Vector3, Quaternion, Transform3D);

/// A node is returned as its ID.
impl Returned for Option<InstanceId> {
    #[inline]
    unsafe fn receive(call: impl FnOnce(sys::GDExtensionTypePtr)) -> Self {
        let mut node: sys::GDExtensionObjectPtr = std::ptr::null_mut();
        call((&raw mut node).cast());
        if node.is_null() {
            return None;
        }
        // SAFETY: the engine has just returned this node, so it is alive.
        let id = unsafe { sys::interface_fn!(object_get_instance_id)(node) };
        InstanceId::try_from_i64(id.cast_signed())
    }
}

/// An empty array is returned as `None`.
///
/// Even an empty array is an allocation, so a new one to assign over would double the allocations of
/// most calls. Nearly all results are empty, and such a result is kept for the next call to assign
/// over. No method that returns an array here runs a script, so the borrow can't nest.
impl Returned for Option<AnyArray> {
    #[inline]
    unsafe fn receive(call: impl FnOnce(sys::GDExtensionTypePtr)) -> Self {
        cache::empty_array(|empty| {
            let result = empty.get_or_insert_with(|| VarArray::new().upcast_any_array());
            call(result.sys_mut());
            empty.take_if(|result| !result.is_empty())
        })
    }
}
