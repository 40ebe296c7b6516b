//! The questions that are asked of every node of every actor, put to the engine by the node's ID.
//!
//! godot-rust takes a global lock for each call, and compares class names for each cast. Here a call
//! looks the ID up and checks the class by its tag, so a freed object or one of another class is as
//! harmless: it gives the default answer.

mod construct;
pub mod getters;
pub mod string_lists;

pub use construct::construct;

use std::ffi::c_void;
use std::sync::OnceLock;

use godot::meta::ClassId;
use godot::obj::Bounds;
use godot::obj::bounds::{DeclEngine, MemManual};
use godot::prelude::*;
use godot::sys::{self, GodotFfi};
use rustc_hash::FxHashMap;

use crate::shared;

/// `Class.method` and its signature's hash, for `Object` and `Node`; sorted. Made by `build.rs`.
static HASHES: &[(&str, i64)] = include!(concat!(env!("OUT_DIR"), "/methods.rs"));

/// An engine class. One of an extension counts as the engine class that it extends.
#[derive(Clone, Copy)]
pub struct Class(*mut c_void);

impl Class {
    pub fn named(name: &StringName) -> Self {
        // SAFETY: the name is a live `StringName`. An unknown one gives a tag that nothing has.
        Self(unsafe { sys::interface_fn!(classdb_get_class_tag)(name.sys().cast()) })
    }

    /// The object, if it is alive and of this class. Good until game code next runs.
    pub fn pointer(self, id: InstanceId) -> Option<sys::GDExtensionObjectPtr> {
        // SAFETY: the object is alive, and the engine takes any tag.
        let object = unsafe { sys::interface_fn!(object_cast_to)(pointer(id)?, self.0) };
        (!object.is_null()).then_some(object)
    }
}

fn pointer(id: InstanceId) -> Option<sys::GDExtensionObjectPtr> {
    // SAFETY: the engine takes any ID.
    let object = unsafe { sys::interface_fn!(object_get_instance_from_id)(id.to_i64() as u64) };
    (!object.is_null()).then_some(object)
}

/// The node with this ID, if it is alive and a `T`.
pub fn node<T>(id: InstanceId) -> Option<Gd<T>>
where
    T: Inherits<Node> + Bounds<Declarer = DeclEngine, Memory = MemManual>,
{
    shared!(fn classes() -> FxHashMap<ClassId, Class>);
    let class = classes(|classes| {
        *(classes.entry(T::class_id()))
            .or_insert_with(|| Class::named(&T::class_id().to_string_name()))
    });
    // SAFETY: it is a live `T`, and nodes aren't reference-counted.
    class.pointer(id).and_then(|node| unsafe { wrap(node) })
}

pub fn object(id: InstanceId) -> Option<Gd<Object>> {
    if id.is_ref_counted() {
        return Gd::try_from_instance_id(id).ok();
    }
    // SAFETY: it is alive, and isn't counted.
    pointer(id).and_then(|object| unsafe { wrap(object) })
}

/// # Safety
/// `object` must be a live `T` that isn't reference-counted.
unsafe fn wrap<T: GodotClass>(object: sys::GDExtensionObjectPtr) -> Option<Gd<T>> {
    // SAFETY: the place is that of an object pointer, and the caller vouches for the object.
    unsafe {
        Gd::from_sys_init_opt(|place| place.cast::<sys::GDExtensionObjectPtr>().write(object))
    }
}

#[derive(Clone, Copy)]
pub struct Method {
    pub class: Class,
    pub bind: sys::GDExtensionMethodBindPtr,
}

// SAFETY: both point at what the engine registers once and never changes.
unsafe impl Send for Method {}
// SAFETY: as above.
unsafe impl Sync for Method {}

impl Method {
    /// The engine hands a method out only to a caller who knows its signature's hash.
    pub fn find(class: &StringName, name: &str, hash: i64) -> Option<Self> {
        let (name, find) = (
            StringName::from(name),
            sys::interface_fn!(classdb_get_method_bind),
        );
        // SAFETY: both names are live `StringName`s. An unknown method gives null.
        let bind = unsafe { find(class.sys().cast(), name.sys().cast(), hash) };
        let class = Class::named(class);
        (!bind.is_null()).then_some(Self { class, bind })
    }

    fn listed(class: &str, name: &str) -> Option<Self> {
        let key = format!("{class}.{name}");
        let row = HASHES.binary_search_by(|row| row.0.cmp(&key)).ok()?;
        Self::find(&class.into(), name, HASHES[row].1)
    }

    /// Calls it as a script would, with the engine checking the arguments.
    pub fn call(self, id: InstanceId, argument: Option<&Variant>) -> Variant {
        let Some(object) = self.class.pointer(id) else {
            return Variant::nil();
        };
        let arguments = argument.map(|argument| argument.sys().cast());
        let (arguments, mut error) = (arguments.as_slice(), sys::default_call_error());
        let (call, count) = (
            sys::interface_fn!(object_method_bind_call),
            arguments.len() as i64,
        );
        // SAFETY: the object is of the method's class, and the engine always writes a result.
        unsafe {
            Variant::new_with_uninit(|result| {
                call(
                    self.bind,
                    object,
                    arguments.as_ptr(),
                    count,
                    result.cast(),
                    &raw mut error,
                )
            })
        }
    }
}

trait Answer: Default {
    /// # Safety
    /// `call` must assign a value of the engine type that `Self` stands for.
    unsafe fn receive(call: impl FnOnce(sys::GDExtensionTypePtr)) -> Self;
}

macro_rules! plain_answers {
    ($($Type:ty),*) => {$(
        impl Answer for $Type {
            unsafe fn receive(call: impl FnOnce(sys::GDExtensionTypePtr)) -> Self {
                let mut answer = Self::default();
                call(answer.sys_mut());
                answer
            }
        }
    )*};
}

plain_answers!(bool, i64, GString, StringName, Variant);

/// A node.
impl Answer for Option<InstanceId> {
    unsafe fn receive(call: impl FnOnce(sys::GDExtensionTypePtr)) -> Self {
        let mut node: sys::GDExtensionObjectPtr = std::ptr::null_mut();
        call((&raw mut node).cast());
        // SAFETY: the engine has just returned this node.
        let id = |node| unsafe { sys::interface_fn!(object_get_instance_id)(node) };
        InstanceId::try_from_i64(if node.is_null() { 0 } else { id(node) as i64 })
    }
}

/// An array, unless it is empty, as nearly all are.
impl Answer for Option<AnyArray> {
    unsafe fn receive(call: impl FnOnce(sys::GDExtensionTypePtr)) -> Self {
        // SAFETY: an array is one pointer, and assigning over null spares it an allocation.
        let list = unsafe {
            AnyArray::new_with_uninit(|place| {
                place.cast::<usize>().write(0);
                call(place.cast());
            })
        };
        (!list.is_empty()).then_some(list)
    }
}

/// Declares functions of an ID. Each must have the types of the engine's method of its name;
/// `[false]` stands for an `include_internal` that callers never pass.
macro_rules! questions {
    ($($Class:ident . $name:ident ($($argument:ident: $Type:ty),*) $([$last:expr])? -> $Answer:ty;)*) => {$(
        pub fn $name(id: InstanceId, $($argument: $Type),*) -> $Answer {
            static METHOD: OnceLock<Option<Method>> = OnceLock::new();
            let method = METHOD.get_or_init(|| Method::listed(stringify!($Class), stringify!($name)));
            let object = |method: Method| match stringify!($Class) {
                "Object" => pointer(id),
                _ => method.class.pointer(id),
            };
            let Some((method, object)) = method.zip(method.and_then(object)) else {
                return Default::default();
            };
            let arguments: &[sys::GDExtensionConstTypePtr] = &[$($argument.sys(),)* $((&$last as &'static bool).sys())?];
            let call = sys::interface_fn!(object_method_bind_ptrcall);
            // SAFETY: the object is of the method's class, and the hash fixed these very types.
            unsafe { Answer::receive(|result| call(method.bind, object, arguments.as_ptr(), result)) }
        }
    )*};
}

questions! {
    Object.get(property: &StringName) -> Variant;
    Object.get_class() -> GString;
    Object.get_incoming_connections() -> Option<AnyArray>;
    Object.get_meta_list() -> Option<AnyArray>;
    Object.get_script() -> Variant;
    Object.get_signal_connection_list(signal: &StringName) -> Option<AnyArray>;
    Object.has_connections(signal: &StringName) -> bool;
    Object.has_meta(name: &StringName) -> bool;
    Object.is_queued_for_deletion() -> bool;
    Node.get_child(index: i64) [false] -> Option<InstanceId>;
    Node.get_child_count() [false] -> i64;
    Node.get_groups() -> Option<AnyArray>;
    Node.get_name() -> StringName;
    Node.get_owner() -> Option<InstanceId>;
    Node.get_parent() -> Option<InstanceId>;
    Node.get_scene_file_path() -> GString;
    Node.is_physics_processing() -> bool;
    Node.is_processing() -> bool;
    Node.is_processing_input() -> bool;
    Node.is_processing_shortcut_input() -> bool;
    Node.is_processing_unhandled_input() -> bool;
    Node.is_processing_unhandled_key_input() -> bool;
    Node.is_unique_name_in_owner() -> bool;
}

/// What `dictionary.key` gives in a script, or null.
pub fn entry(dictionary: &Variant, key: &StringName) -> Variant {
    let (get, mut is_valid) = (sys::interface_fn!(variant_get_named), 0);
    // SAFETY: the engine takes any `Variant`, and always writes a result.
    unsafe {
        Variant::new_with_uninit(|result| {
            get(
                dictionary.sys().cast(),
                key.sys().cast(),
                result.cast(),
                &raw mut is_valid,
            )
        })
    }
}

/// The items of an array.
pub fn items(array: &Variant) -> impl Iterator<Item = Variant> {
    let get = sys::interface_fn!(variant_get_indexed);
    (0..).map_while(move |index| {
        let (mut is_valid, mut is_beyond) = (0, 0);
        // SAFETY: the engine takes any `Variant` and any index, and always writes a result.
        let item = unsafe {
            Variant::new_with_uninit(|result| {
                get(
                    array.sys().cast(),
                    index,
                    result.cast(),
                    &raw mut is_valid,
                    &raw mut is_beyond,
                )
            })
        };
        (is_valid != 0 && is_beyond == 0).then_some(item)
    })
}

/// The node itself, then each node above it.
pub fn lineage(node: InstanceId) -> impl Iterator<Item = InstanceId> {
    std::iter::successors(Some(node), |node| get_parent(*node))
}

/// The children that a game sees. Use them up before game code runs.
pub fn children(node: InstanceId) -> impl DoubleEndedIterator<Item = InstanceId> {
    (0..get_child_count(node)).filter_map(move |at| get_child(node, at))
}

/// The node and all under it, parents first.
pub fn branch(node: InstanceId) -> Vec<InstanceId> {
    let (mut nodes, mut waiting) = (Vec::with_capacity(16), vec![node]);
    while let Some(node) = waiting.pop() {
        waiting.extend(children(node).rev());
        nodes.push(node);
    }
    nodes
}
