//! The library's entry point, which lets it load in an engine that lacks classes or methods.
//!
//! A game may be exported with a template that was built without 3D, XR or some module. godot-rust
//! expects a complete engine, so this stands between the two.

use std::ffi::{CStr, c_char, c_void};
use std::sync::OnceLock;

use godot::prelude::*;
use godot::sys;

use super::{class, lookups};
use crate::quirks::declared_classes;

pub type GetProcAddress = sys::GDExtensionInterfaceGetProcAddress;
pub type Library = sys::GDExtensionClassLibraryPtr;
pub type Initialization = sys::GDExtensionInitialization;
type EntryPoint = unsafe extern "C" fn(GetProcAddress, Library, *mut Initialization) -> u8;
type Initialize = unsafe extern "C" fn(*mut c_void, sys::GDExtensionInitializationLevel);

static ENGINES_GET_PROC_ADDRESS: OnceLock<GetProcAddress> = OnceLock::new();
static GODOT_RUSTS_INITIALIZE: OnceLock<Option<Initialize>> = OnceLock::new();

/// Exports the function `$name` for the manifest's `entry_symbol`. `$inner` is the symbol that
/// `#[gdextension]` was given.
#[macro_export]
macro_rules! entry_symbol {
    ($name:ident, $inner:ident) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            get_proc_address: $crate::ffi::entry::GetProcAddress,
            library: $crate::ffi::entry::Library,
            initialization: *mut $crate::ffi::entry::Initialization,
        ) -> u8 {
            // SAFETY: only the engine calls this.
            unsafe { $crate::ffi::entry::enter($inner, get_proc_address, library, initialization) }
        }
    };
}

/// # Safety
/// `inner` must be godot-rust's entry point, and the rest what the engine has passed.
pub unsafe fn enter(
    inner: EntryPoint,
    engines: GetProcAddress,
    library: Library,
    initialization: *mut Initialization,
) -> u8 {
    ENGINES_GET_PROC_ADDRESS.get_or_init(|| engines);
    // SAFETY: the caller guarantees the arguments, and on success godot-rust has filled in the last.
    unsafe {
        if engines
            .and_then(|engines| lookups::start(engines))
            .is_none()
            || inner(Some(get_proc_address), library, initialization) == 0
        {
            return 0;
        }
        let godot_rusts = (*initialization).initialize.replace(initialize);
        GODOT_RUSTS_INITIALIZE.get_or_init(|| godot_rusts);
    }
    1
}

unsafe extern "C" fn get_proc_address(name: *const c_char) -> sys::GDExtensionInterfaceFunctionPtr {
    let engines = (*ENGINES_GET_PROC_ADDRESS.get()?)?;
    // SAFETY: godot-rust passes a C string.
    unsafe { lookups::replacement(CStr::from_ptr(name)).or_else(|| engines(name)) }
}

unsafe extern "C" fn initialize(data: *mut c_void, level: sys::GDExtensionInitializationLevel) {
    // The engine has its nodes by now, and godot-rust is about to add the library's.
    if level == sys::GDEXTENSION_INITIALIZATION_SCENE {
        declared_classes::retain(|base| class::class_exists(&StringName::from(base)));
    }
    if let Some(Some(godot_rusts)) = GODOT_RUSTS_INITIALIZE.get() {
        // SAFETY: this passes on the engine's own call.
        unsafe { godot_rusts(data, level) };
    }
}
