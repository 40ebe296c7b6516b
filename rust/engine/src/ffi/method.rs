//! Looks up a method of an engine class once, so that calls need not find it by name.

use godot::classes::ClassDb;
use godot::classes::class_db::ApiType;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use super::class::class_exists;
use super::{Class, lookups};

#[derive(Clone, Copy)]
pub struct Method {
    pub(super) class: Class,
    pub(super) bind: sys::GDExtensionMethodBindPtr,
}

// SAFETY: both fields point at what the engine registers once and never changes.
unsafe impl Send for Method {}
// SAFETY: the same holds here.
unsafe impl Sync for Method {}

impl Method {
    /// `hash` is that of the method's signature. A class that the engine lacks gives `None`. So does
    /// an extension's, whose tag can't tell its instances from those of the class that it extends.
    pub fn find(class: &StringName, name: &str, hash: i64) -> Option<Self> {
        if !class_exists(class) {
            return None;
        }
        let api = ClassDb::singleton().class_get_api_type(class);
        if api != ApiType::CORE && api != ApiType::EDITOR {
            return None;
        }
        let name = StringName::from(name);
        let find = lookups::direct()?.find;
        // SAFETY: the engine accepts any names and any hash, and returns null for an unknown method.
        let bind = unsafe { find(class.sys().cast(), name.sys().cast(), hash) };
        let class = Class::named(class);
        (!bind.is_null()).then_some(Self { class, bind })
    }

    /// Calls the method as a script would, so the engine checks the argument.
    #[inline]
    pub fn call(self, id: InstanceId, argument: Option<&Variant>) -> Variant {
        let Some((object, engine)) = self.class.pointer(id).zip(lookups::direct()) else {
            return Variant::nil();
        };
        let argument = argument.map(Variant::var_sys);
        let (arguments, count) = (argument.as_slice().as_ptr(), argument.is_some().into());
        let call = engine.call;
        let error = &mut sys::default_call_error();
        // SAFETY: the object is of the method's class, and the engine always writes a result.
        unsafe {
            Variant::new_with_uninit(|result| {
                call(self.bind, object, arguments, count, result.cast(), error);
            })
        }
    }
}
