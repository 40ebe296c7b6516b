//! Asks the engine for what it lacks, as WSRF's library does in a trimmed export template.

use godot::prelude::*;
use godot::sys::{self, GodotFfi};

/// Looks up and calls a method in the two ways that godot-rust has.
#[derive(GodotClass)]
#[class(no_init)]
struct NativeCaller;

#[godot_api]
impl NativeCaller {
    #[func]
    fn look_up(class: StringName, method: StringName) -> bool {
        !find(&class, &method).is_null()
    }

    /// Returns the results of both calls, and whether the second one failed.
    #[func]
    fn call_both_ways(object: Gd<Object>, class: StringName, method: StringName) -> VarArray {
        let (bind, object, none) = (find(&class, &method), object.obj_sys(), std::ptr::null());
        let (mut text, mut error) = (GString::new(), sys::default_call_error());
        // SAFETY: the test names a method of the object's class, and the hash fixes its signature.
        let value = unsafe {
            sys::interface_fn!(object_method_bind_ptrcall)(bind, object, none, text.sys_mut());
            Variant::new_with_uninit(|result| {
                let call = sys::interface_fn!(object_method_bind_call);
                call(bind, object, none.cast(), 0, result.cast(), &raw mut error);
            })
        };
        varray![&text, &value, error.error != sys::GDEXTENSION_CALL_OK]
    }
}

fn find(class: &StringName, method: &StringName) -> sys::GDExtensionMethodBindPtr {
    /// The hash of a constant method that takes nothing and returns a `String`.
    const HASH: i64 = 201_670_096;
    let find = sys::interface_fn!(classdb_get_method_bind);
    // SAFETY: any names and any hash are accepted.
    unsafe { find(class.sys().cast(), method.sys().cast(), HASH) }
}
