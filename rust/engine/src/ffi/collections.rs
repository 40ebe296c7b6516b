//! Reads whole arrays and dictionaries. godot-rust's iterator looks each key up three times.

use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use crate::name;

/// Lists a dictionary's keys and values in turn.
pub fn entries(dictionary: &Variant) -> Vec<Variant> {
    let [keys, values] = keys_and_values(dictionary);
    let mut entries = Vec::with_capacity(16);
    let pairs = std::iter::zip(items_of(&keys, |_| true), items_of(&values, |_| true));
    entries.extend(pairs.flat_map(<[Variant; 2]>::from));
    entries
}

/// Adds the objects, arrays and dictionaries that a collection holds itself, as keys too, to `found`.
pub fn add_references(collection: &Variant, found: &mut Vec<Variant>) {
    use VariantType as T;
    let is_reference = |kind| [T::OBJECT, T::ARRAY, T::DICTIONARY].contains(&kind);
    if collection.get_type() == T::DICTIONARY {
        for array in &keys_and_values(collection) {
            found.extend(items_of(array, is_reference));
        }
    } else {
        found.extend(items_of(collection, is_reference));
    }
}

fn keys_and_values(dictionary: &Variant) -> [Variant; 2] {
    [name!("keys"), name!("values")].map(|method| dictionary.call(&method, &[]))
}

/// Yields an array's items of some types, and copies no others. Any other value has no items.
fn items_of(
    array: &Variant,
    is_wanted: impl Fn(VariantType) -> bool,
) -> impl Iterator<Item = Variant> {
    let item_at = sys::interface_fn!(array_operator_index_const);
    let type_of = sys::interface_fn!(variant_get_type);
    let copy = sys::interface_fn!(variant_new_copy);
    let getter_for = sys::interface_fn!(variant_get_ptr_internal_getter);
    let is_array = array.get_type() == VariantType::ARRAY;
    // SAFETY: the getter is that of the variant's own type, and the variant outlives the iterator.
    // The engine gives null past the end, and an item is read in the step that finds it.
    unsafe {
        let getter = getter_for(VariantType::ARRAY.sys()).filter(|_| is_array);
        let inner = getter.map(|getter| getter(array.var_sys().cast_mut()).cast_const().cast());
        (0..)
            .map_while(move |index| Some(item_at(inner?, index)).filter(|item| !item.is_null()))
            .filter(move |item| is_wanted(VariantType::from_sys(type_of(*item))))
            .map(move |item| Variant::new_with_uninit(|result| copy(result.cast(), item)))
    }
}
