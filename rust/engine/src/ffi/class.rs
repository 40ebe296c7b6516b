//! Asks whether the engine has a class, and whether an object is of one.

use std::ffi::c_void;
use std::sync::LazyLock;

use godot::init::GdextBuild;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use super::{lookups, objects};
use crate::{cache, faults};

/// An engine class, in the form that is quickest to compare with an object's. An extension's class
/// may stand for the engine class that it extends.
#[derive(Clone, Copy)]
pub enum Class {
    Tag(*mut c_void),
    /// Godot 4.7 deprecates tags, and has made `is_class` as quick. The pointer is the inside of a
    /// `StringName` that is never dropped.
    Name(*mut c_void),
}

impl Class {
    /// An unknown name gives a class that no object has.
    pub fn named(name: &StringName) -> Self {
        if GdextBuild::since_api("4.7") {
            // SAFETY: a `StringName` is one pointer.
            return Self::Name(unsafe {
                std::mem::transmute::<StringName, *mut c_void>(name.clone())
            });
        }
        // SAFETY: the engine accepts any name.
        Self::Tag(unsafe { sys::interface_fn!(classdb_get_class_tag)(name.sys().cast()) })
    }

    #[inline]
    pub(super) fn of<T: GodotClass>() -> Self {
        cache::classes(|classes| {
            *classes
                .entry(T::class_id())
                .or_insert_with(|| Self::named(&T::class_id().to_string_name()))
        })
    }

    /// Returns the object if it is alive and of this class. The pointer is valid until game code runs.
    #[inline]
    pub fn pointer(self, id: InstanceId) -> Option<sys::GDExtensionObjectPtr> {
        static IS_CLASS: LazyLock<Question> =
            LazyLock::new(|| Question::find("Object", "is_class"));
        let object = objects::pointer(id)?;
        // SAFETY: the object is alive, and the engine accepts any tag and any name.
        let is_of_class = unsafe {
            match self {
                Self::Tag(tag) => !sys::interface_fn!(object_cast_to)(object, tag).is_null(),
                Self::Name(name) => IS_CLASS.ask(object, (&raw const name).cast()),
            }
        };
        is_of_class.then_some(object)
    }
}

/// False in an engine that was built without this class. Methods of other classes that take or
/// give it are then missing too.
pub fn has_class<T: GodotClass>() -> bool {
    class_exists(&T::class_id().to_string_name())
}

/// This works before godot-rust has its tables of methods.
pub(super) fn class_exists(name: &StringName) -> bool {
    static CLASS_EXISTS: LazyLock<Question> =
        LazyLock::new(|| Question::find("ClassDB", "class_exists"));
    if cfg!(debug_assertions) && faults::seems_missing(&name.to_string()) {
        return false;
    }
    let singleton = StringName::from("ClassDB");
    // SAFETY: the engine accepts any name, and this singleton lives as long as it does.
    unsafe {
        let class_db = sys::interface_fn!(global_get_singleton)(singleton.sys().cast());
        !class_db.is_null() && CLASS_EXISTS.ask(class_db, name.sys())
    }
}

/// A constant method that takes a `StringName` and returns a `bool`. It is null if the engine lacks it.
struct Question(sys::GDExtensionMethodBindPtr);

// SAFETY: it points at what the engine registers once and never changes.
unsafe impl Send for Question {}
// SAFETY: the same holds here.
unsafe impl Sync for Question {}

impl Question {
    /// The hash of that signature.
    const HASH: i64 = 2_619_796_661;

    fn find(class: &str, method: &str) -> Self {
        let [class, method] = [class, method].map(StringName::from);
        // SAFETY: the engine accepts any names and any hash.
        Self(lookups::direct().map_or(std::ptr::null(), |engine| unsafe {
            (engine.find)(class.sys().cast(), method.sys().cast(), Self::HASH)
        }))
    }

    /// # Safety
    /// `object` must be alive and of the method's class, and `name` must point at a `StringName`.
    #[inline]
    unsafe fn ask(
        &self,
        object: sys::GDExtensionObjectPtr,
        name: sys::GDExtensionConstTypePtr,
    ) -> bool {
        let mut answer = false;
        if let Some(engine) = lookups::direct().filter(|_| !self.0.is_null()) {
            // SAFETY: the hash fixes the types, and the caller guarantees the rest.
            unsafe { (engine.ptrcall)(self.0, object, [name].as_ptr(), answer.sys_mut()) };
        }
        answer
    }
}
