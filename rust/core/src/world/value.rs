//! These types hold a game's values as plain data, with their exact types and no live object.

use super::{FileRef, ScopedId};

/// A value is one `Variant` as a record holds it.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(String),
    StringName(String),
    NodePath(String),
    /// A type made of 32-bit floats, or a packed array of one, is held as its components in order.
    Floats(Math, Vec<f32>),
    /// A type made of 32-bit integers, or a packed array of them, is held in the same way.
    Ints(Math, Vec<i32>),
    PackedBytes(Vec<u8>),
    PackedInt64s(Vec<i64>),
    PackedFloat64s(Vec<f64>),
    PackedStrings(Vec<String>),
    Array {
        element: Option<Box<ElementType>>,
        items: Vec<Value>,
    },
    Dictionary {
        key: Option<Box<ElementType>>,
        value: Option<Box<ElementType>>,
        entries: Vec<(Value, Value)>,
    },
    /// A shared resource is held as a reference to its file.
    Asset(Box<FileRef>),
    /// A node or object of the actor's own first baseline is held as its address there.
    Part(String),
    /// Any other node is held as a path.
    Node(Box<NodeRef>),
    /// An object that was made after the baseline is copied with all of its properties.
    Object(Box<ObjectValue>),
    /// A second reference to an object, as in a cycle, is held as the number of the
    /// [`Value::Object`] in the same record.
    Again(u32),
}

/// Each of these engine types is a row of 32-bit numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Math {
    Vector2,
    Vector2i,
    Rect2,
    Rect2i,
    Vector3,
    Vector3i,
    Transform2D,
    Vector4,
    Vector4i,
    Plane,
    Quaternion,
    Aabb,
    Basis,
    Transform3D,
    Projection,
    Color,
    PackedInt32Array,
    PackedFloat32Array,
    PackedVector2Array,
    PackedVector3Array,
    PackedVector4Array,
    PackedColorArray,
}

/// This is the type of the elements of a typed array, or of the keys or values of a typed
/// dictionary.
#[derive(Clone, Debug, PartialEq)]
pub struct ElementType {
    /// The number is that of the engine's `Variant.Type`.
    pub variant_type: u8,
    /// Only objects have an engine class.
    pub class: String,
    pub script: Option<ScriptRef>,
}

/// This names a script that ships with the game, or an inner class of one.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptRef {
    pub file: FileRef,
    /// These names lead from the script to an inner class.
    pub inner: Vec<String>,
}

/// This is the copy of a script object or a resource that belongs to an actor.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectValue {
    /// A [`Value::Again`] refers to the object by this number.
    pub number: u32,
    pub class: String,
    pub script: Option<ScriptRef>,
    pub properties: Vec<(String, Value)>,
}

/// This names a node by its path from an anchor that can be found again after a load.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeRef {
    pub anchor: Anchor,
    pub path: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Anchor {
    /// The path starts at the nearest actor at or above the node.
    Actor(ScopedId),
    /// The path starts at the root of the world that the record belongs to.
    World,
    /// The path starts at the root of the scene tree.
    Root,
}

impl Value {
    /// Tells whether the value is plain data: it holds no object, and names no script or file.
    pub fn is_plain(&self) -> bool {
        let has_no_script = |element: &Option<Box<ElementType>>| {
            element.as_ref().is_none_or(|type_| type_.script.is_none())
        };
        match self {
            Value::Array { element, items } => {
                has_no_script(element) && items.iter().all(Value::is_plain)
            }
            Value::Dictionary {
                key,
                value,
                entries,
            } => {
                let mut all = entries.iter().flat_map(|(key, value)| [key, value]);
                has_no_script(key) && has_no_script(value) && all.all(Value::is_plain)
            }
            Value::Asset(_)
            | Value::Part(_)
            | Value::Node(_)
            | Value::Object(_)
            | Value::Again(_) => false,
            _ => true,
        }
    }

    /// Calls `visit` on every node reference in this value, at any depth.
    pub fn visit_nodes(&mut self, visit: &mut impl FnMut(&mut NodeRef)) {
        match self {
            Value::Node(node) => visit(node),
            Value::Array { items, .. } => {
                for item in items {
                    item.visit_nodes(visit);
                }
            }
            Value::Dictionary { entries, .. } => {
                for (key, value) in entries {
                    key.visit_nodes(visit);
                    value.visit_nodes(visit);
                }
            }
            Value::Object(object) => {
                for (_, value) in &mut object.properties {
                    value.visit_nodes(visit);
                }
            }
            _ => {}
        }
    }
}
