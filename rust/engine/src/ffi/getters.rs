//! Reads numeric engine properties straight through their getters, into a row of bytes.
//!
//! An actor has some two hundred such properties, and reading one by name costs ten times as much.

use std::alloc::Layout;
use std::ops::Range;

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::sys;

use crate::ffi::{Class, Method, lookups};

pub use super::row::{Row, RowBuffer};

/// An entry holds `Class.property`, the getter's name, its signature's hash, its index argument and
/// its plain type. `build.rs` makes the table, sorted by the first of these.
type Entry = (&'static str, &'static str, i64, Option<i64>, Option<Plain>);
static GETTERS: &[Entry] = include!(concat!(env!("OUT_DIR"), "/getters.rs"));

/// Each entry names a type, the numbers that the engine writes for it, and how to make it of them.
macro_rules! plain_types {
    ($($Name:ident: $Numbers:ty => $make:expr,)*) => {
        /// The types that the engine returns as plain bytes.
        #[derive(Clone, Copy)]
        enum Plain { $($Name),* }

        impl Plain {
            fn layout(self) -> Layout {
                match self { $(Plain::$Name => Layout::new::<$Numbers>()),* }
            }

            fn decode(self, bytes: &[u8]) -> Option<Variant> {
                Some(match self {
                    $(Plain::$Name => {
                        bytemuck::try_pod_read_unaligned::<$Numbers>(bytes).map($make).ok()?.to_variant()
                    })*
                })
            }
        }
    };
}

plain_types! {
    Bool: u8 => |byte| byte != 0,
    Int: i64 => i64::from,
    Float: f64 => f64::from,
    Vector2: [real; 2] => Vector2::from_array,
    Vector2i: [i32; 2] => Vector2i::from_array,
    Vector3: [real; 3] => Vector3::from_array,
    Rect2: [real; 4] => |[x, y, width, height]| Rect2::from_components(x, y, width, height),
    Color: [f32; 4] => |[r, g, b, a]| Color { r, g, b, a },
    Aabb: [[real; 3]; 2] => |[at, size]| Aabb::new(Vector3::from_array(at), Vector3::from_array(size)),
    Basis: [[real; 3]; 3] => |rows| Basis { rows: rows.map(Vector3::from_array) },
    Transform2D: [[real; 2]; 3] => |columns| {
        let [a, b, origin] = columns.map(Vector2::from_array);
        Transform2D { a, b, origin }
    },
}

/// How one property can be read without its name.
pub enum Access {
    /// The value is in the row, under this number.
    Row(usize),
    /// The value comes from calling this getter with this argument.
    Call(Method, Option<Variant>),
}

struct Getter {
    method: sys::GDExtensionMethodBindPtr,
    index: i64,
    plain: Plain,
    /// Where the value lies in a row, in bytes.
    span: Range<usize>,
}

/// The direct getters of one class.
pub struct Getters {
    class: Class,
    lineage: Vec<StringName>,
    getters: Vec<Getter>,
    size: usize,
    /// These bytes were skipped for alignment. The next booleans take them.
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
        let numbered = property.split_inclusive('/').collect::<Vec<_>>();
        let (property, number) = match numbered[..] {
            [list, number] => (list, Some(number.parse().ok()?)),
            _ => (property, None),
        };
        let (class, &(_, name, hash, index, plain)) = self.lineage.iter().find_map(|class| {
            let key = format!("{class}.{property}");
            let entry = GETTERS.binary_search_by(|entry| entry.0.cmp(&key)).ok()?;
            Some((class, &GETTERS[entry]))
        })?;
        let (method, index) = (Method::find(class, name, hash)?, number.or(index));
        let Some(plain) = plain else {
            return Some(Access::Call(method, index.map(Variant::from)));
        };
        let at = self.make_room(plain.layout());
        self.getters.push(Getter {
            method: method.bind,
            index: index.unwrap_or_default(),
            plain,
            span: at..at + plain.layout().size(),
        });
        Some(Access::Row(self.getters.len() - 1))
    }

    fn make_room(&mut self, value: Layout) -> usize {
        if let Some(gap) = self.gaps.pop_if(|_| value.size() == 1) {
            return gap;
        }
        let at = self.size.next_multiple_of(value.align());
        self.gaps.extend(self.size..at);
        self.size = at + value.size();
        at
    }

    /// Reads the present values. Gives false if there is no such object of this class.
    pub fn read(&self, id: InstanceId, buffer: &mut RowBuffer) -> bool {
        let Some((object, engine)) = self.class.pointer(id).zip(lookups::direct()) else {
            return false;
        };
        let row = &mut buffer.0;
        row.clear();
        row.resize(self.size.div_ceil(8), 0);
        let call = engine.ptrcall;
        for getter in &self.getters {
            let arguments = [(&raw const getter.index).cast()];
            let result = row.as_mut_ptr().wrapping_byte_add(getter.span.start).cast();
            // SAFETY: `build.rs` took the hash and the types from one signature: at most this one
            // integer in, and `plain` out, for which the row has aligned room. The object is of the
            // getter's class, and an engine's getter frees nothing.
            unsafe { call(getter.method, object, arguments.as_ptr(), result) };
        }
        true
    }

    /// Keeps what was read. All that it has in common with `like` shares the memory of that.
    pub fn row(&self, buffer: &RowBuffer, like: &Row) -> Row {
        like.changed_to(buffer, self.getters.iter().map(|getter| &getter.span))
    }

    /// Finds one property's bytes. A row that other getters made may be too short to have them.
    #[inline]
    fn bytes<'a>(&self, number: usize, row: &'a Row) -> Option<&'a [u8]> {
        row.get(self.getters.get(number)?.span.clone())
    }

    /// Compares one property bit by bit.
    #[inline]
    pub fn is_same(&self, number: usize, buffer: &RowBuffer, row: &Row) -> bool {
        let span = self.getters.get(number).map(|getter| getter.span.clone());
        span.and_then(|span| buffer.bytes().get(span)) == self.bytes(number, row)
    }

    /// Copies one property, unless either row lacks it.
    pub fn copy(&self, number: usize, from: &Row, to: &mut Row) {
        if let (Some(new), Some(old)) = (self.bytes(number, from), self.bytes(number, to))
            && new != old
        {
            *to = self.row(&to.with(self.getters[number].span.clone(), new), to);
        }
    }

    /// Decodes one property, or gives null if the row lacks it.
    #[inline]
    pub fn value(&self, number: usize, row: &Row) -> Variant {
        self.bytes(number, row)
            .and_then(|bytes| self.getters[number].plain.decode(bytes))
            .unwrap_or_default()
    }
}
