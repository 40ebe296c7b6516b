//! Puts off the lookup of each engine method until its first call.
//!
//! godot-rust looks up all of the engine's methods at its start, and panics at the first that is
//! missing. Its own lazy tables don't work beside threads. So it gets three functions of ours in
//! place of the engine's: a lookup that only notes the name, and two calls that finish the lookup.

use std::ffi::{CStr, c_char, c_void};
use std::mem::{transmute, transmute_copy};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use crate::faults;

type Function = unsafe extern "C" fn();
type Find = sys::GDExtensionInterfaceClassdbGetMethodBind;
type Call = sys::GDExtensionInterfaceObjectMethodBindCall;
type Ptrcall = sys::GDExtensionInterfaceObjectMethodBindPtrcall;

const FIND: &CStr = c"classdb_get_method_bind";
const CALL: &CStr = c"object_method_bind_call";
const PTRCALL: &CStr = c"object_method_bind_ptrcall";

/// The engine's own three functions. Their methods must not be mixed with godot-rust's.
pub(super) struct Direct {
    pub find: Find,
    pub call: Call,
    pub ptrcall: Ptrcall,
}

static DIRECT: OnceLock<Direct> = OnceLock::new();

/// Gives `None` in a library that didn't start through `entry_symbol!`.
#[inline]
pub(super) fn direct() -> Option<&'static Direct> {
    DIRECT.get()
}

/// # Safety
/// `get_proc_address` must be the engine's.
pub(super) unsafe fn start(
    get_proc_address: unsafe extern "C" fn(*const c_char) -> Option<Function>,
) -> Option<&'static Direct> {
    // SAFETY: each of the engine's functions has the type that goes with its name.
    let direct = unsafe {
        Direct {
            find: transmute_copy(&get_proc_address(FIND.as_ptr())?),
            call: transmute_copy(&get_proc_address(CALL.as_ptr())?),
            ptrcall: transmute_copy(&get_proc_address(PTRCALL.as_ptr())?),
        }
    };
    Some(DIRECT.get_or_init(|| direct))
}

/// Returns the function that godot-rust gets in place of the engine's one of this name.
pub(super) fn replacement(name: &CStr) -> Option<Function> {
    // SAFETY: godot-rust turns each back into the type that goes with its name.
    unsafe {
        match name {
            _ if name == FIND => Some(transmute::<Find, Function>(find)),
            _ if name == CALL => Some(transmute::<Call, Function>(call)),
            _ if name == PTRCALL => Some(transmute::<Ptrcall, Function>(ptrcall)),
            _ => None,
        }
    }
}

/// godot-rust holds a pointer to this as if it were the engine's method. It is never freed, so its
/// names are not `StringName`s, which the engine would count as leaks.
struct Lookup {
    /// This is null until the method is found.
    bind: AtomicPtr<c_void>,
    class: Box<str>,
    name: Box<str>,
    hash: i64,
}

impl Lookup {
    /// Returns the engine's functions and its method, or prints an error.
    ///
    /// # Safety
    /// `lookup` must have come from [`find`].
    #[inline(always)]
    unsafe fn finish(
        lookup: sys::GDExtensionMethodBindPtr,
    ) -> Option<(&'static Direct, sys::GDExtensionMethodBindPtr)> {
        // SAFETY: the caller guarantees it.
        let (lookup, engine) = (unsafe { &*lookup.cast::<Self>() }, direct()?);
        let bind = lookup.bind.load(Ordering::Acquire);
        if bind.is_null() {
            return Some((engine, lookup.ask(engine)?));
        }
        Some((engine, bind.cast_const().cast()))
    }

    /// Two threads may both ask, and get the same answer.
    #[cold]
    fn ask(&self, engine: &Direct) -> Option<sys::GDExtensionMethodBindPtr> {
        let [class, name] = [&self.class, &self.name].map(|text| StringName::from(&**text));
        // SAFETY: the engine accepts any names and any hash, on any thread.
        let bind = unsafe { (engine.find)(class.sys().cast(), name.sys().cast(), self.hash) };
        if bind.is_null() || faults::seems_missing(&format!("{class}.{name}")) {
            crate::error(format!(
                "this build of Godot lacks the method {class}.{name}, so a call to it did nothing. \
                 Export the game with a template that has it."
            ));
            return None;
        }
        self.bind.store(bind.cast_mut().cast(), Ordering::Release);
        Some(bind)
    }
}

unsafe extern "C" fn find(
    class: sys::GDExtensionConstStringNamePtr,
    name: sys::GDExtensionConstStringNamePtr,
    hash: i64,
) -> sys::GDExtensionMethodBindPtr {
    // SAFETY: both point at names of the engine's, which a `StringName` wraps transparently.
    let [class, name] = unsafe { [&*class.cast::<StringName>(), &*name.cast::<StringName>()] };
    let lookup = Lookup {
        bind: AtomicPtr::default(),
        class: String::from(class).into(),
        name: String::from(name).into(),
        hash,
    };
    Box::into_raw(Box::new(lookup)).cast_const().cast()
}

/// A missing method leaves the result as it is. That is a valid default value, since the engine
/// would assign over it.
unsafe extern "C" fn ptrcall(
    lookup: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: godot-rust has its methods from `find`, and made the rest for this method.
    unsafe {
        if let Some((engine, bind)) = Lookup::finish(lookup) {
            (engine.ptrcall)(bind, object, arguments, result);
        }
    }
}

/// A missing method gives null and the error that the engine has for an unknown name.
unsafe extern "C" fn call(
    lookup: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: i64,
    result: sys::GDExtensionUninitializedVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: godot-rust has its methods from `find`, and made the rest for this method.
    unsafe {
        if let Some((engine, bind)) = Lookup::finish(lookup) {
            return (engine.call)(bind, object, arguments, count, result, error);
        }
        sys::interface_fn!(variant_new_nil)(result);
        if let Some(error) = error.as_mut() {
            error.error = sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD;
        }
    }
}
