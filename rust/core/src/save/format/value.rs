//! These types are the file's form of a game's values. A value that JSON has no exact type for is
//! written as text that starts with its type's name.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::scalars::{
    FileName, Text, Whole, as_integer, is_default, read_number, read_numbers, write_numbers,
};
use crate::world::{
    Anchor, ElementType, Math, NodeRef, ObjectValue, ScopedId, ScriptRef, Value, WorldId,
};

#[derive(Serialize)]
#[serde(untagged)]
pub enum FileValue {
    Null,
    Bool(bool),
    Int(i64),
    /// WSRF never writes this form, but a person who edits the file may type `1.5`.
    Float(f64),
    Tagged(Text),
    List(Vec<FileValue>),
    Compound(Box<Compound>),
}

/// A compound is a JSON object with one of the capitalized keys, and the details that go with it.
#[derive(Default, Serialize, Deserialize)]
pub struct Compound {
    #[serde(rename = "Array", skip_serializing_if = "Option::is_none")]
    array: Option<Vec<FileValue>>,
    /// Keys and values alternate in this list.
    #[serde(rename = "Dictionary", skip_serializing_if = "Option::is_none")]
    dictionary: Option<Vec<FileValue>>,
    #[serde(rename = "PackedStringArray", skip_serializing_if = "Option::is_none")]
    strings: Option<Vec<Text>>,
    #[serde(rename = "Asset", skip_serializing_if = "Option::is_none")]
    asset: Option<FileName>,
    #[serde(rename = "Node", skip_serializing_if = "Option::is_none")]
    node: Option<FileNode>,
    /// Property names and values alternate in this list.
    #[serde(rename = "Object", skip_serializing_if = "Option::is_none")]
    object: Option<Vec<FileValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    keys: Option<Box<FileType>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Box<FileType>>,
    #[serde(default, skip_serializing_if = "is_default")]
    number: Whole<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    class: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    script: Option<FileScript>,
}

#[derive(Serialize, Deserialize)]
struct FileType {
    #[serde(rename = "type")]
    variant_type: Whole<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    class: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    script: Option<FileScript>,
}

#[derive(Serialize, Deserialize)]
struct FileScript {
    file: FileName,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    inner: Vec<Text>,
}

/// A node is written as a path from an actor, from the tree's root, or else from the root of the
/// record's world.
#[derive(Default, Serialize, Deserialize)]
pub struct FileNode {
    #[serde(default, skip_serializing_if = "is_default")]
    path: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    actor: Option<Text>,
    /// The actor's world is only written if it is not the record's.
    #[serde(skip_serializing_if = "Option::is_none")]
    world: Option<Text>,
    #[serde(default, skip_serializing_if = "is_default")]
    root: bool,
}

const FLOAT_ROWS: &[(&str, Math)] = &[
    ("Vector2", Math::Vector2),
    ("Vector3", Math::Vector3),
    ("Vector4", Math::Vector4),
    ("Rect2", Math::Rect2),
    ("Transform2D", Math::Transform2D),
    ("Transform3D", Math::Transform3D),
    ("Plane", Math::Plane),
    ("Quaternion", Math::Quaternion),
    ("AABB", Math::Aabb),
    ("Basis", Math::Basis),
    ("Projection", Math::Projection),
    ("Color", Math::Color),
    ("PackedFloat32Array", Math::PackedFloat32Array),
    ("PackedVector2Array", Math::PackedVector2Array),
    ("PackedVector3Array", Math::PackedVector3Array),
    ("PackedVector4Array", Math::PackedVector4Array),
    ("PackedColorArray", Math::PackedColorArray),
];

const INT_ROWS: &[(&str, Math)] = &[
    ("Vector2i", Math::Vector2i),
    ("Vector3i", Math::Vector3i),
    ("Vector4i", Math::Vector4i),
    ("Rect2i", Math::Rect2i),
    ("PackedInt32Array", Math::PackedInt32Array),
];

/// Integers of this size or more are written as text, since a JSON tool may round them.
const LONG_INTEGER: u64 = 1_000_000_000_000;

impl FileValue {
    /// `record_world` is the world of the record that holds the value.
    pub fn new(value: &Value, record_world: &WorldId) -> Self {
        let tagged = |tag: &str, body: &str| Self::Tagged(Text(format!("{tag}:{body}")));
        let row = |kind: &Math, body: String| {
            let named = FLOAT_ROWS.iter().chain(INT_ROWS).find(|row| row.1 == *kind);
            named.map_or(Self::Null, |(tag, _)| tagged(tag, &body))
        };
        let nested = |value| Self::new(value, record_world);
        let mut compound = Compound::default();
        match value {
            Value::Nil => return Self::Null,
            Value::Bool(value) => return Self::Bool(*value),
            Value::Int(value) if value.unsigned_abs() < LONG_INTEGER => return Self::Int(*value),
            Value::Int(value) => return tagged("int", &value.to_string()),
            Value::Float(value) => return tagged("float", &write_numbers(&[*value])),
            Value::String(text) => return tagged("String", text),
            Value::StringName(text) => return tagged("StringName", text),
            Value::NodePath(text) => return tagged("NodePath", text),
            Value::Floats(kind, numbers) => return row(kind, write_numbers(numbers)),
            Value::Ints(kind, numbers) => return row(kind, write_numbers(numbers)),
            Value::PackedBytes(bytes) => {
                return tagged("PackedByteArray", &BASE64_STANDARD.encode(bytes));
            }
            Value::PackedInt64s(all) => return tagged("PackedInt64Array", &write_numbers(all)),
            Value::PackedFloat64s(all) => return tagged("PackedFloat64Array", &write_numbers(all)),
            Value::Part(address) => return tagged("Part", address),
            Value::Again(number) => return tagged("Again", &number.to_string()),
            Value::Array { element, items } => {
                let items = items.iter().map(nested).collect();
                if element.is_none() {
                    return Self::List(items);
                }
                compound.array = Some(items);
                compound.values = FileType::new(element.as_deref());
            }
            Value::Dictionary {
                key,
                value,
                entries,
            } => {
                let flat = entries.iter().flat_map(|(key, value)| [key, value]);
                compound.dictionary = Some(flat.map(nested).collect());
                compound.keys = FileType::new(key.as_deref());
                compound.values = FileType::new(value.as_deref());
            }
            Value::PackedStrings(all) => {
                compound.strings = Some(all.iter().map(Text::new).collect());
            }
            Value::Asset(file) => compound.asset = Some(file.as_ref().into()),
            Value::Node(node) => compound.node = Some(FileNode::new(node, record_world)),
            Value::Object(object) => {
                let flat = object
                    .properties
                    .iter()
                    .flat_map(|(name, value)| [Self::Tagged(Text::new(name)), nested(value)]);
                compound.object = Some(flat.collect());
                compound.number = Whole(object.number);
                compound.class = Text::new(&object.class);
                compound.script = object.script.as_ref().map(Into::into);
            }
        }
        Self::Compound(Box::new(compound))
    }

    pub fn into_value(self, record_world: &WorldId) -> Result<Value, String> {
        Ok(match self {
            Self::Null => Value::Nil,
            Self::Bool(value) => Value::Bool(value),
            Self::Int(value) => Value::Int(value),
            Self::Float(value) => as_integer(value).map_or(Value::Float(value), Value::Int),
            Self::Tagged(text) => untag(&text.0)?,
            Self::List(items) => Value::Array {
                element: None,
                items: values(items, record_world)?,
            },
            Self::Compound(compound) => compound.into_value(record_world)?,
        })
    }
}

fn untag(text: &str) -> Result<Value, String> {
    let unknown = || format!("\"{text:.40}\" does not start with a known type");
    let (tag, body) = text.split_once(':').ok_or_else(unknown)?;
    let row = |rows: &[(&str, Math)]| rows.iter().find(|row| row.0 == tag).map(|row| row.1);
    Ok(match tag {
        "int" => Value::Int(read_number(body)?),
        "float" => Value::Float(read_number(body)?),
        "String" => Value::String(body.to_owned()),
        "StringName" => Value::StringName(body.to_owned()),
        "NodePath" => Value::NodePath(body.to_owned()),
        "PackedByteArray" => Value::PackedBytes(
            BASE64_STANDARD
                .decode(body)
                .map_err(|why| why.to_string())?,
        ),
        "PackedInt64Array" => Value::PackedInt64s(read_numbers(body)?),
        "PackedFloat64Array" => Value::PackedFloat64s(read_numbers(body)?),
        "Part" => Value::Part(body.to_owned()),
        "Again" => Value::Again(body.parse().map_err(|_| unknown())?),
        _ => match (row(FLOAT_ROWS), row(INT_ROWS)) {
            (Some(kind), _) => Value::Floats(kind, read_numbers(body)?),
            (_, Some(kind)) => Value::Ints(kind, read_numbers(body)?),
            _ => return Err(unknown()),
        },
    })
}

fn values(items: Vec<FileValue>, record_world: &WorldId) -> Result<Vec<Value>, String> {
    items
        .into_iter()
        .map(|item| item.into_value(record_world))
        .collect()
}

fn pairs<K>(
    flat: Vec<FileValue>,
    record_world: &WorldId,
    key: impl Fn(FileValue) -> Result<K, String>,
) -> Result<Vec<(K, Value)>, String> {
    let mut flat = flat.into_iter();
    let mut pairs = Vec::with_capacity(flat.len() / 2);
    while let Some(first) = flat.next() {
        let second = flat.next().ok_or("a key has no value")?;
        pairs.push((key(first)?, second.into_value(record_world)?));
    }
    Ok(pairs)
}

impl Compound {
    fn into_value(self, record_world: &WorldId) -> Result<Value, String> {
        let element = |saved: Option<Box<FileType>>| saved.map(|saved| Box::new((*saved).into()));
        Ok(if let Some(items) = self.array {
            Value::Array {
                element: element(self.values),
                items: values(items, record_world)?,
            }
        } else if let Some(flat) = self.dictionary {
            Value::Dictionary {
                key: element(self.keys),
                value: element(self.values),
                entries: pairs(flat, record_world, |key| key.into_value(record_world))?,
            }
        } else if let Some(strings) = self.strings {
            Value::PackedStrings(strings.into_iter().map(|text| text.0).collect())
        } else if let Some(file) = self.asset {
            Value::Asset(Box::new(file.into()))
        } else if let Some(node) = self.node {
            Value::Node(Box::new(node.into_node(record_world)))
        } else if let Some(flat) = self.object {
            Value::Object(Box::new(ObjectValue {
                number: self.number.0,
                class: self.class.0,
                script: self.script.map(Into::into),
                properties: pairs(flat, record_world, |name| match name {
                    FileValue::Tagged(name) => Ok(name.0),
                    _ => Err("a property's name is not text".to_owned()),
                })?,
            }))
        } else {
            return Err("a value is of no known type".to_owned());
        })
    }
}

impl FileNode {
    pub fn new(node: &NodeRef, record_world: &WorldId) -> Self {
        let actor = match &node.anchor {
            Anchor::Actor(id) => Some(id),
            Anchor::World | Anchor::Root => None,
        };
        Self {
            path: Text::new(&node.path),
            actor: actor.map(|id| Text::new(&id.key)),
            world: actor
                .filter(|id| id.world != *record_world)
                .map(|id| Text::new(&id.world)),
            root: node.anchor == Anchor::Root,
        }
    }

    pub fn into_node(self, record_world: &WorldId) -> NodeRef {
        let world = self.world.map_or_else(|| record_world.clone(), Into::into);
        NodeRef {
            anchor: match self.actor {
                Some(key) => Anchor::Actor(ScopedId::new(world, key)),
                None if self.root => Anchor::Root,
                None => Anchor::World,
            },
            path: self.path.0,
        }
    }
}

impl FileType {
    fn new(element: Option<&ElementType>) -> Option<Box<Self>> {
        element.map(|element| {
            Box::new(Self {
                variant_type: Whole(element.variant_type),
                class: Text::new(&element.class),
                script: element.script.as_ref().map(Into::into),
            })
        })
    }
}

impl From<FileType> for ElementType {
    fn from(saved: FileType) -> Self {
        Self {
            variant_type: saved.variant_type.0,
            class: saved.class.0,
            script: saved.script.map(Into::into),
        }
    }
}

impl From<&ScriptRef> for FileScript {
    fn from(script: &ScriptRef) -> Self {
        Self {
            file: (&script.file).into(),
            inner: script.inner.iter().map(Text::new).collect(),
        }
    }
}

impl From<FileScript> for ScriptRef {
    fn from(script: FileScript) -> Self {
        Self {
            file: script.file.into(),
            inner: script.inner.into_iter().map(|name| name.0).collect(),
        }
    }
}

// A derived implementation would copy the rest of the value at every level, to try each form on it.
impl<'de> Deserialize<'de> for FileValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyForm)
    }
}

struct AnyForm;

impl<'de> Visitor<'de> for AnyForm {
    type Value = FileValue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<FileValue, E> {
        Ok(FileValue::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<FileValue, E> {
        Ok(FileValue::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<FileValue, E> {
        Ok(FileValue::Int(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<FileValue, E> {
        Ok(i64::try_from(value).map_or(FileValue::Float(value as f64), FileValue::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<FileValue, E> {
        Ok(FileValue::Float(value))
    }

    fn visit_str<E>(self, written: &str) -> Result<FileValue, E> {
        Ok(FileValue::Tagged(Text::unescaped(written)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<FileValue, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(FileValue::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<FileValue, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(keys)).map(FileValue::Compound)
    }
}
