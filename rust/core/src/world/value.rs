//! A game's values as plain data, with their exact types and no live object.

use super::{FileRef, ScopedId};

/// One `Variant` as a record holds it.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(String),
    StringName(String),
    NodePath(String),
    /// A type made of 32-bit floats, or a packed array of such, as its components in order.
    Floats(Math, Vec<f32>),
    /// A type made of 32-bit integers, or a packed array of them, likewise.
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
    /// A shared resource, which is only pointed at.
    Asset(Box<FileRef>),
    /// A node or object of the actor's own first baseline, by its address there.
    Part(String),
    /// Any other node.
    Node(Box<NodeRef>),
    /// An object made since the baseline, whole.
    Object(Box<ObjectValue>),
    /// The [`Value::Object`] with this number in the same record: a second reference or a cycle.
    Again(u32),
}

/// The engine types that are a row of 32-bit numbers.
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

/// What a typed array or dictionary holds.
#[derive(Clone, Debug, PartialEq)]
pub struct ElementType {
    /// The engine's `Variant.Type`.
    pub variant_type: u8,
    /// The engine class, for objects.
    pub class: String,
    pub script: Option<ScriptRef>,
}

/// A script that ships with the game, or an inner class of one.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptRef {
    pub file: FileRef,
    /// The names that lead to an inner class.
    pub inner: Vec<String>,
}

/// A script object or a resource that belongs to an actor.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectValue {
    /// What a [`Value::Again`] calls it.
    pub number: u32,
    pub class: String,
    pub script: Option<ScriptRef>,
    pub properties: Vec<(String, Value)>,
}

/// A node, by its path from something that can be found again.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeRef {
    pub anchor: Anchor,
    pub path: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Anchor {
    /// The nearest actor at or above the node.
    Actor(ScopedId),
    /// The root of the world that the record belongs to.
    World,
    /// The root of the scene tree.
    Root,
}

impl Value {
    /// Calls `visit` on every node reference in this value, at any depth.
    pub fn visit_nodes(&mut self, visit: &mut impl FnMut(&mut NodeRef)) {
        match self {
            Value::Node(node) => visit(node),
            Value::Array { items, .. } => items.iter_mut().for_each(|item| item.visit_nodes(visit)),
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
