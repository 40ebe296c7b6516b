//! Godot tells how many hold an object, but not an array or a dictionary. Each of those is one
//! pointer to data that begins with that count, and the pointer tells it from every other.
//!
//! An array and its duplicate share one list of items until either is written to, and so count as one
//! holder of each item.
//!
//! The count is tried on new collections before it is trusted. The test is
//! `quirks/test_quirks::test_holders`.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use crate::{ffi, name};

/// Tells a collection or an object from all others. That of a freed collection may be used again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DataId {
    Object(InstanceId),
    Collection(usize),
}

impl DataId {
    #[inline]
    pub fn of(value: &Variant) -> Option<Self> {
        match value.get_type() {
            VariantType::OBJECT => value.object_id_unchecked().map(Self::Object),
            _ => data_of(value).map(|data| Self::Collection(data.addr())),
        }
    }
}

/// Counts the references to a collection or an object, `value` included. Gives `None` if the engine
/// doesn't count them, or keeps the count elsewhere.
pub fn count_holders(value: &Variant) -> Option<usize> {
    static IS_RELIABLE: LazyLock<bool> = LazyLock::new(|| {
        let samples = [varray![1].to_variant(), vdict! { 1 => 2 }.to_variant()];
        samples.iter().all(|sample| {
            let before = stored_count(sample);
            let copies = vec![sample.clone(); 3];
            let during = stored_count(&copies[0]);
            drop(copies);
            before.map(|count| count + 3) == during && stored_count(sample) == before
        })
    });
    match value.object_id_unchecked() {
        Some(id) if id.is_ref_counted() && ffi::is_alive(id) => {
            let count = value.call(&name!("get_reference_count"), &[]);
            count.try_to::<u32>().ok().map(|count| count as usize)
        }
        Some(_) => None,
        None => IS_RELIABLE.then(|| stored_count(value))?,
    }
}

/// Lists an array's items, and sees to it that the array counts as a holder of each.
pub fn counted_items(array: &Variant) -> Vec<Variant> {
    let items: Vec<_> = ffi::items(array).collect();
    if items.iter().any(|item| DataId::of(item).is_some())
        && let Ok(mut array) = array.try_to::<AnyArray>()
    {
        // SAFETY: the array has a first item. Asking for its place gives the array a list of its own.
        unsafe { sys::interface_fn!(array_operator_index)(array.sys_mut(), 0) };
    }
    items
}

fn stored_count(collection: &Variant) -> Option<usize> {
    let count = data_of(collection).filter(|data| !data.is_null() && data.is_aligned())?;
    // SAFETY: the collection keeps its data alive, and that is larger than this number.
    Some(unsafe { &*count }.load(Ordering::Relaxed) as usize)
}

#[inline]
fn data_of(collection: &Variant) -> Option<*const AtomicU32> {
    let kind = collection.get_type();
    if kind != VariantType::ARRAY && kind != VariantType::DICTIONARY {
        return None;
    }
    // SAFETY: the getter is that of the variant's own type, and the API gives both types the size
    // of one pointer.
    unsafe {
        let inner = sys::interface_fn!(variant_get_ptr_internal_getter)(kind.sys())?;
        let inner = inner(collection.var_sys().cast_mut());
        Some(inner.cast::<*const AtomicU32>().read())
    }
}
