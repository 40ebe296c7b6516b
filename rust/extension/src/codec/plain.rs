//! Converts the types that hold no other value: numbers, text, vectors and packed arrays.

use godot::meta::PackedElement;
use godot::prelude::*;
use wsrf_core::world::{Math, Value};

/// Returns `None` for any other type.
pub fn encode(value: &Variant) -> Option<Value> {
    Some(match value.get_type() {
        VariantType::BOOL => Value::Bool(value.try_to().ok()?),
        VariantType::INT => Value::Int(value.try_to().ok()?),
        VariantType::FLOAT => Value::Float(value.try_to().ok()?),
        VariantType::STRING => Value::String(value.to_string()),
        VariantType::STRING_NAME => Value::StringName(value.to_string()),
        VariantType::NODE_PATH => Value::NodePath(value.to_string()),
        VariantType::PACKED_BYTE_ARRAY => Value::PackedBytes(unpack(value)?),
        VariantType::PACKED_INT32_ARRAY => Value::Ints(Math::PackedInt32Array, unpack(value)?),
        VariantType::PACKED_INT64_ARRAY => Value::PackedInt64s(unpack(value)?),
        VariantType::PACKED_FLOAT32_ARRAY => {
            Value::Floats(Math::PackedFloat32Array, unpack(value)?)
        }
        VariantType::PACKED_FLOAT64_ARRAY => Value::PackedFloat64s(unpack(value)?),
        VariantType::PACKED_STRING_ARRAY => {
            let strings: Vec<GString> = unpack(value)?;
            Value::PackedStrings(strings.iter().map(GString::to_string).collect())
        }
        _ => return encode_rows(value),
    })
}

/// Returns `None` for any other value, and for a vector with the wrong count of components.
pub fn decode(value: &Value) -> Option<Variant> {
    Some(match value {
        Value::Nil => Variant::nil(),
        Value::Bool(value) => value.to_variant(),
        Value::Int(value) => value.to_variant(),
        Value::Float(value) => value.to_variant(),
        Value::String(value) => text(value).to_variant(),
        Value::StringName(value) => StringName::from(&text(value)).to_variant(),
        Value::NodePath(value) => NodePath::from(&text(value)).to_variant(),
        Value::PackedBytes(items) => pack(items),
        Value::Ints(Math::PackedInt32Array, items) => pack(items),
        Value::PackedInt64s(items) => pack(items),
        Value::Floats(Math::PackedFloat32Array, items) => pack(items),
        Value::PackedFloat64s(items) => pack(items),
        Value::PackedStrings(items) => {
            PackedStringArray::from_iter(items.iter().map(|item| text(item))).to_variant()
        }
        _ => return decode_rows(value),
    })
}

/// Converts text exactly. The engine's UTF-8 reader would drop a leading byte order mark.
pub fn text(text: &str) -> GString {
    if text.starts_with('\u{feff}') {
        GString::from(&text.chars().take_while(|c| *c != '\0').collect::<Vec<_>>()[..])
    } else {
        GString::from(text)
    }
}

fn unpack<T: PackedElement>(value: &Variant) -> Option<Vec<T>> {
    Some(value.try_to::<PackedArray<T>>().ok()?.to_vec())
}

fn pack<T: PackedElement>(items: &[T]) -> Variant {
    PackedArray::from(items).to_variant()
}

/// A type with this trait is a row of `N` numbers.
trait Row<Number, const N: usize>: Copy {
    fn split(self) -> [Number; N];
    fn join(numbers: [Number; N]) -> Self;
}

/// Each line gives a type, its packed array if it has one, its components in order, and the
/// pattern that both takes it apart and builds it.
macro_rules! rows {
    ($($Kind:ident<$Number:ty, $N:literal> $TYPE:ident $Type:ident $(, $PACKED:ident $Packed:ident)?:
        [$($name:ident)+] $fields:tt)*) => {
        $(impl Row<$Number, $N> for $Type {
            fn split(self) -> [$Number; $N] {
                let $Type $fields = self;
                [$($name),+]
            }

            fn join([$($name),+]: [$Number; $N]) -> Self {
                $Type $fields
            }
        })*

        fn encode_rows(value: &Variant) -> Option<Value> {
            Some(match value.get_type() {
                $(VariantType::$TYPE => {
                    Value::$Kind(Math::$Type, value.try_to::<$Type>().ok()?.split().into())
                }
                $(VariantType::$PACKED => {
                    let rows = unpack::<$Type>(value)?.into_iter();
                    Value::$Kind(Math::$Packed, rows.flat_map(Row::split).collect())
                })?)*
                _ => return None,
            })
        }

        fn decode_rows(value: &Value) -> Option<Variant> {
            Some(match value {
                $(Value::$Kind(Math::$Type, numbers) => {
                    $Type::join(numbers[..].try_into().ok()?).to_variant()
                }
                $(Value::$Kind(Math::$Packed, numbers) => {
                    let (rows, []) = numbers.as_chunks() else { return None };
                    $Packed::from_iter(rows.iter().copied().map($Type::join)).to_variant()
                })?)*
                _ => return None,
            })
        }
    };
}

rows! {
    Floats<f32, 2> VECTOR2 Vector2, PACKED_VECTOR2_ARRAY PackedVector2Array: [x y] { x, y }
    Floats<f32, 3> VECTOR3 Vector3, PACKED_VECTOR3_ARRAY PackedVector3Array: [x y z] { x, y, z }
    Floats<f32, 4> VECTOR4 Vector4, PACKED_VECTOR4_ARRAY PackedVector4Array: [x y z w] { x, y, z, w }
    Floats<f32, 4> COLOR Color, PACKED_COLOR_ARRAY PackedColorArray: [r g b a] { r, g, b, a }
    Ints<i32, 2> VECTOR2I Vector2i: [x y] { x, y }
    Ints<i32, 3> VECTOR3I Vector3i: [x y z] { x, y, z }
    Ints<i32, 4> VECTOR4I Vector4i: [x y z w] { x, y, z, w }
    Floats<f32, 4> QUATERNION Quaternion: [x y z w] { x, y, z, w }
    Floats<f32, 4> PLANE Plane: [x y z d] { normal: Vector3 { x, y, z }, d }
    Floats<f32, 4> RECT2 Rect2: [x y w h] {
        position: Vector2 { x, y },
        size: Vector2 { x: w, y: h },
    }
    Ints<i32, 4> RECT2I Rect2i: [x y w h] {
        position: Vector2i { x, y },
        size: Vector2i { x: w, y: h },
    }
    Floats<f32, 6> AABB Aabb: [x y z w h d] {
        position: Vector3 { x, y, z },
        size: Vector3 { x: w, y: h, z: d },
    }
    Floats<f32, 6> TRANSFORM2D Transform2D: [a b c d x y] {
        a: Vector2 { x: a, y: b },
        b: Vector2 { x: c, y: d },
        origin: Vector2 { x, y },
    }
    Floats<f32, 9> BASIS Basis: [a b c d e f g h i] {
        rows: [
            Vector3 { x: a, y: b, z: c },
            Vector3 { x: d, y: e, z: f },
            Vector3 { x: g, y: h, z: i },
        ],
    }
    Floats<f32, 12> TRANSFORM3D Transform3D: [a b c d e f g h i x y z] {
        basis: Basis {
            rows: [
                Vector3 { x: a, y: b, z: c },
                Vector3 { x: d, y: e, z: f },
                Vector3 { x: g, y: h, z: i },
            ],
        },
        origin: Vector3 { x, y, z },
    }
    Floats<f32, 16> PROJECTION Projection: [a b c d e f g h i j k l m n o p] {
        cols: [
            Vector4 { x: a, y: b, z: c, w: d },
            Vector4 { x: e, y: f, z: g, w: h },
            Vector4 { x: i, y: j, z: k, w: l },
            Vector4 { x: m, y: n, z: o, w: p },
        ],
    }
}
