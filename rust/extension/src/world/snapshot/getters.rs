//! Reads numeric engine properties straight through their getters, into a row of words.
//!
//! An actor has some two hundred of them, and by name each costs ten times as much.

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

/// `Class.property`, getter, signature hash, index argument and type; sorted. Made by `build.rs`.
type Row = (&'static str, &'static str, i64, Option<i64>, Plain);
static GETTERS: &[Row] = include!(concat!(env!("OUT_DIR"), "/getters.rs"));

macro_rules! plain_types {
    ($($Name:ident: $Type:ty),*) => {
        /// The types that the engine returns as plain bytes.
        #[derive(Clone, Copy)]
        enum Plain { $($Name),* }

        impl Plain {
            fn words(self) -> usize {
                match self { $(Plain::$Name => size_of::<$Type>().div_ceil(8)),* }
            }

            /// # Safety
            /// `words` must hold what a getter of this type wrote.
            unsafe fn value(self, words: &[u64]) -> Variant {
                // SAFETY: the caller vouches for the type, and no type needs more than 8-byte alignment.
                match self { $(Plain::$Name => unsafe { words.as_ptr().cast::<$Type>().read() }.to_variant()),* }
            }
        }
    };
}

plain_types!(Bool: bool, Int: i64, Float: f64, Vector2: Vector2, Vector2i: Vector2i, Vector3: Vector3,
    Rect2: Rect2, Color: Color, Aabb: Aabb, Basis: Basis, Transform2D: Transform2D);

struct Getter {
    method: sys::GDExtensionMethodBindPtr,
    index: Option<i64>,
    plain: Plain,
    at: usize,
}

/// The direct getters of one class.
pub struct Getters {
    lineage: Vec<StringName>,
    getters: Vec<Getter>,
    words: usize,
}

impl Getters {
    pub fn of(class: &StringName) -> Self {
        let parent = |class: &StringName| {
            Some(ClassDb::singleton().get_parent_class(class)).filter(|name| !name.is_empty())
        };
        let lineage = std::iter::successors(Some(class.clone()), parent).collect();
        Self {
            lineage,
            getters: Vec::new(),
            words: 0,
        }
    }

    /// Adds a property and gives its number, if it has a direct getter.
    pub fn add(&mut self, property: &str) -> Option<usize> {
        let (class, &(_, name, hash, index, plain)) = self.lineage.iter().find_map(|class| {
            let key = format!("{class}.{property}");
            let row = GETTERS.binary_search_by(|row| row.0.cmp(&key)).ok()?;
            Some((class, &GETTERS[row]))
        })?;
        let name = StringName::from(name);
        // SAFETY: both names are live `StringName`s. An unknown method gives null.
        let method = unsafe {
            sys::interface_fn!(classdb_get_method_bind)(class.sys().cast(), name.sys().cast(), hash)
        };
        if method.is_null() {
            return None;
        }
        self.getters.push(Getter {
            method,
            index,
            plain,
            at: self.words,
        });
        self.words += plain.words();
        Some(self.getters.len() - 1)
    }

    /// Replaces `row` with the present values.
    ///
    /// # Safety
    /// `object` must be alive, and of the class that these getters are for.
    pub unsafe fn read(&self, object: &Gd<Object>, row: &mut Vec<u64>) {
        row.clear();
        row.resize(self.words, 0);
        let call = sys::interface_fn!(object_method_bind_ptrcall);
        let object = object.obj_sys();
        for getter in &self.getters {
            let index = getter.index.unwrap_or_default();
            let arguments = [(&raw const index).cast()];
            let result = row[getter.at..].as_mut_ptr().cast();
            // SAFETY: the hash fixed the signature: at most this one integer in, and `plain` out,
            // for which the row has room.
            unsafe { call(getter.method, object, arguments.as_ptr(), result) };
        }
    }

    /// One property's share of a row.
    pub fn words<'a>(&self, number: usize, row: &'a [u64]) -> &'a [u64] {
        let getter = &self.getters[number];
        &row[getter.at..getter.at + getter.plain.words()]
    }

    pub fn copy(&self, number: usize, from: &[u64], to: &mut [u64]) {
        let words = self.words(number, from);
        to[self.getters[number].at..][..words.len()].copy_from_slice(words);
    }

    /// # Safety
    /// `row` must come from [`Self::read`] of these getters.
    pub unsafe fn value(&self, number: usize, row: &[u64]) -> Variant {
        // SAFETY: the caller vouches for the row.
        unsafe { self.getters[number].plain.value(self.words(number, row)) }
    }
}
