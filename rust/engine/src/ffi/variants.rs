//! Operations on a `Variant` that godot-rust does not offer, or offers only after a conversion.

use godot::prelude::*;
use godot::sys::{self, GodotFfi};

/// Calls a constructor such as `Array(items, type, class, script)`.
pub fn construct(kind: VariantType, arguments: &[Variant]) -> Option<Variant> {
    let pointers: Vec<_> = arguments.iter().map(Variant::var_sys).collect();
    let count = i32::try_from(pointers.len()).ok()?;
    let construct = sys::interface_fn!(variant_construct);
    let mut error = sys::default_call_error();
    // SAFETY: the arguments outlive the call, and the engine writes a result even on failure.
    let made = unsafe {
        Variant::new_with_uninit(|result| {
            construct(
                kind.sys(),
                result.cast(),
                pointers.as_ptr(),
                count,
                &raw mut error,
            );
        })
    };
    (error.error == sys::GDEXTENSION_CALL_OK).then_some(made)
}

/// Returns what `is_same(one, other)` gives in a script.
#[inline]
pub fn is_same(one: &Variant, other: &Variant) -> bool {
    let (arguments, mut result) = ([one.sys(), other.sys()], false);
    // SAFETY: the table is filled before any class loads. The function takes any two variants, and
    // assigns a `bool`.
    unsafe { (sys::utility_function_table().is_same)(result.sys_mut(), arguments.as_ptr(), 2) };
    result
}

/// Returns what `dictionary.key` gives in a script, or null.
#[inline]
pub fn entry(dictionary: &Variant, key: &StringName) -> Variant {
    let get = sys::interface_fn!(variant_get_named);
    let (dictionary, key, is_valid) = (dictionary.var_sys(), key.sys().cast(), &mut 0);
    // SAFETY: the engine accepts any `Variant`, and always writes a result.
    unsafe { Variant::new_with_uninit(|result| get(dictionary, key, result.cast(), is_valid)) }
}

/// Iterates over the items of an array.
#[inline]
pub fn items(array: &Variant) -> impl Iterator<Item = Variant> {
    let get = sys::interface_fn!(variant_get_indexed);
    (0..).map_while(move |index| {
        let (is_valid, is_past_end) = (&mut 0, &mut 0);
        // SAFETY: the engine accepts any `Variant` and any index, and always writes a result.
        let item = unsafe {
            Variant::new_with_uninit(|result| {
                get(array.var_sys(), index, result.cast(), is_valid, is_past_end);
            })
        };
        (*is_valid != 0 && *is_past_end == 0).then_some(item)
    })
}
