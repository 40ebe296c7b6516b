//! Variant constructors.

use godot::prelude::*;
use godot::sys;

/// Calls a constructor such as `Array(items, type, class, script)`, which godot-rust does not offer.
pub fn construct(kind: VariantType, arguments: &[Variant]) -> Option<Variant> {
    let pointers: Vec<_> = arguments.iter().map(Variant::var_sys).collect();
    let count = i32::try_from(pointers.len()).ok()?;
    let mut error = sys::default_call_error();
    // SAFETY: the arguments outlive the call, and the engine initializes the result even on failure.
    let made = unsafe {
        Variant::new_with_var_uninit_result(|result| {
            let construct = sys::interface_fn!(variant_construct);
            construct(kind.sys(), result, pointers.as_ptr(), count, &raw mut error);
            Ok::<(), ()>(())
        })
    };
    made.ok()
        .filter(|_| error.error == sys::GDEXTENSION_CALL_OK)
}
