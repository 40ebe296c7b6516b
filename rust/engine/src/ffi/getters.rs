//! Reads numeric engine properties straight through their getters, into a row of words.
//!
//! An actor has some two hundred of them, and by name each costs ten times as much.

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::sys;

use crate::ffi::{Class, Method};

/// `Class.property`, getter, signature hash, index argument and plain type; sorted. Made by `build.rs`.
type Entry = (&'static str, &'static str, i64, Option<i64>, Option<Plain>);
static GETTERS: &[Entry] = include!(concat!(env!("OUT_DIR"), "/getters.rs"));

macro_rules! plain_types {
    ($($Name:ident: $Type:ty),*) => {
        /// The types that the engine returns as plain bytes.
        #[derive(Clone, Copy)]
        enum Plain { $($Name),* }

        impl Plain {
            fn size(self) -> usize {
                match self { $(Plain::$Name => size_of::<$Type>()),* }
            }

            fn alignment(self) -> usize {
                match self { $(Plain::$Name => align_of::<$Type>()),* }
            }

            /// # Safety
            /// `bytes` must be what a getter of this type wrote.
            unsafe fn value(self, bytes: &[u8]) -> Variant {
                // SAFETY: the caller vouches for the type.
                match self { $(Plain::$Name => unsafe { bytes.as_ptr().cast::<$Type>().read_unaligned() }.to_variant()),* }
            }
        }
    };
}

plain_types!(Bool: bool, Int: i64, Float: f64, Vector2: Vector2, Vector2i: Vector2i, Vector3: Vector3,
    Rect2: Rect2, Color: Color, Aabb: Aabb, Basis: Basis, Transform2D: Transform2D);

/// How one property can be read without its name.
pub enum Access {
    /// From the row, under this number.
    Row(usize),
    /// From its getter, with this argument.
    Call(Method, Option<Variant>),
}

struct Getter {
    method: sys::GDExtensionMethodBindPtr,
    index: i64,
    plain: Plain,
    /// In bytes.
    at: usize,
}

/// The direct getters of one class.
pub struct Getters {
    class: Class,
    lineage: Vec<StringName>,
    getters: Vec<Getter>,
    size: usize,
    /// Bytes that alignment skipped, which the next flags take.
    gaps: Vec<usize>,
}

impl Getters {
    pub fn of(class: &StringName) -> Self {
        let parent = |class: &StringName| {
            Some(ClassDb::singleton().get_parent_class(class)).filter(|name| !name.is_empty())
        };
        Self {
            class: Class::named(class),
            lineage: std::iter::successors(Some(class.clone()), parent).collect(),
            getters: Vec::new(),
            size: 0,
            gaps: Vec::new(),
        }
    }

    /// Finds a property's getter, and makes room in the row if it gives a plain type.
    pub fn add(&mut self, property: &str) -> Option<Access> {
        let (class, &(_, name, hash, index, plain)) = self.lineage.iter().find_map(|class| {
            let key = format!("{class}.{property}");
            let entry = GETTERS.binary_search_by(|entry| entry.0.cmp(&key)).ok()?;
            Some((class, &GETTERS[entry]))
        })?;
        let method = Method::find(class, name, hash)?;
        let Some(plain) = plain else {
            return Some(Access::Call(method, index.map(Variant::from)));
        };
        let at = self.make_room(plain);
        self.getters.push(Getter {
            method: method.bind,
            index: index.unwrap_or_default(),
            plain,
            at,
        });
        Some(Access::Row(self.getters.len() - 1))
    }

    fn make_room(&mut self, plain: Plain) -> usize {
        if let Some(gap) = self.gaps.pop_if(|_| plain.size() == 1) {
            return gap;
        }
        let at = self.size.next_multiple_of(plain.alignment());
        self.gaps.extend(self.size..at);
        self.size = at + plain.size();
        at
    }

    /// Replaces `row` with the present values. False if there is no such object of this class.
    pub fn read(&self, id: InstanceId, row: &mut Vec<u64>) -> bool {
        let Some(object) = self.class.pointer(id) else {
            return false;
        };
        row.clear();
        row.resize(self.size.div_ceil(8), 0);
        let call = sys::interface_fn!(object_method_bind_ptrcall);
        for getter in &self.getters {
            let arguments = [(&raw const getter.index).cast()];
            let result = row.as_mut_ptr().wrapping_byte_add(getter.at).cast();
            // SAFETY: the hash fixed the signature: at most this one integer in, and `plain` out,
            // for which the row has aligned room. An engine's getter frees nothing.
            unsafe { call(getter.method, object, arguments.as_ptr(), result) };
        }
        true
    }

    fn span(&self, number: usize) -> std::ops::Range<usize> {
        let getter = &self.getters[number];
        getter.at..getter.at + getter.plain.size()
    }

    /// One property's share of a row.
    pub fn bytes<'a>(&self, number: usize, row: &'a [u64]) -> &'a [u8] {
        &bytemuck::cast_slice(row)[self.span(number)]
    }

    pub fn copy(&self, number: usize, from: &[u64], to: &mut [u64]) {
        bytemuck::cast_slice_mut(to)[self.span(number)].copy_from_slice(self.bytes(number, from));
    }

    /// # Safety
    /// `row` must come from [`Self::read`] of these getters.
    pub unsafe fn value(&self, number: usize, row: &[u64]) -> Variant {
        // SAFETY: the caller vouches for the row.
        unsafe { self.getters[number].plain.value(self.bytes(number, row)) }
    }
}
