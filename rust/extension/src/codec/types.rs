//! Reads the types of typed collections, and fits a saved value to the type that is declared now.

use engine::ffi::construct;
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use wsrf_core::world::ElementType;

use super::assets;

/// Returns false for the types that mean nothing in another run of the game.
pub fn can_store_type(declared: VariantType) -> bool {
    !matches!(
        declared,
        VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID
    )
}

/// Gives `value` the type that a property declares, or says why it no longer fits.
/// `declared` is `NIL` for an untyped property, and `current` is what the property holds now.
pub fn fit(value: Variant, declared: VariantType, current: &Variant) -> Result<Variant, String> {
    if declared == VariantType::NIL {
        return Ok(value);
    }
    // A few engine properties hold another type than they declare.
    let value = if value.get_type() == current.get_type() {
        value
    } else {
        convert(value, declared)?
    };
    if value.get_type() != current.get_type() {
        return Ok(value);
    }
    if let Ok(items) = value.try_to::<AnyArray>() {
        let wanted = Element::of_array(current);
        if wanted.is_typed() && wanted != Element::of_array(&value) {
            return wanted.array(items.iter_shared());
        }
    } else if let Ok(entries) = value.try_to::<AnyDictionary>() {
        let wanted = Element::of_dictionary(current);
        if wanted.iter().any(Element::is_typed) && wanted != Element::of_dictionary(&value) {
            return Element::dictionary(&wanted, entries.iter_shared());
        }
    }
    Ok(value)
}

/// Whether `target` is a collection that can be changed, and of just the type that `like` has.
pub fn can_be_filled_like(target: &Variant, like: &Variant) -> bool {
    let elements = Element::of(target);
    !elements.is_empty()
        && elements == Element::of(like)
        && !target.call("is_read_only", &[]).booleanize()
}

/// This is the type of a collection's items, keys or values.
#[derive(PartialEq)]
pub struct Element {
    variant_type: VariantType,
    class: StringName,
    script: Option<Gd<Script>>,
}

impl Element {
    /// Returns the type of an array's items, or those of a dictionary's keys and values.
    pub fn of(collection: &Variant) -> Vec<Self> {
        match collection.get_type() {
            VariantType::ARRAY => vec![Self::of_array(collection)],
            VariantType::DICTIONARY => Self::of_dictionary(collection).into(),
            _ => Vec::new(),
        }
    }

    pub fn of_array(array: &Variant) -> Self {
        Self::ask(array, "get_typed")
    }

    /// Returns the type of the keys, then that of the values.
    pub fn of_dictionary(dictionary: &Variant) -> [Self; 2] {
        ["get_typed_key", "get_typed_value"].map(|getters| Self::ask(dictionary, getters))
    }

    fn ask(collection: &Variant, getters: &str) -> Self {
        let get = |what| collection.call(&format!("{getters}_{what}"), &[]);
        let number = get("builtin").try_to().ok();
        match number.and_then(VariantType::try_from_ord) {
            Some(VariantType::OBJECT) => Self {
                variant_type: VariantType::OBJECT,
                class: get("class_name").try_to().unwrap_or_default(),
                script: get("script").try_to().ok(),
            },
            other => Self::plain(other.unwrap_or(VariantType::NIL)),
        }
    }

    fn plain(variant_type: VariantType) -> Self {
        Self {
            variant_type,
            class: StringName::default(),
            script: None,
        }
    }

    pub fn from_saved(saved: Option<&ElementType>) -> Result<Self, String> {
        let Some(saved) = saved else {
            return Ok(Self::plain(VariantType::NIL));
        };
        let number = i32::from(saved.variant_type);
        let variant_type = VariantType::try_from_ord(number)
            .filter(|_| number < VariantType::MAX.ord())
            .ok_or_else(|| format!("this engine has no type {number}"))?;
        if variant_type != VariantType::OBJECT {
            return Ok(Self::plain(variant_type));
        }
        let script = saved.script.as_ref().map(assets::load_script).transpose()?;
        let class = match &script {
            Some(script) => script.get_instance_base_type(),
            None => StringName::from(&saved.class),
        };
        if !ClassDb::singleton().class_exists(&class) {
            return Err(format!("this engine has no class \"{class}\""));
        }
        Ok(Self {
            variant_type,
            class,
            script,
        })
    }

    pub fn to_saved(&self) -> Option<Box<ElementType>> {
        let variant_type = u8::try_from(self.variant_type.ord()).ok()?;
        self.is_typed().then(|| {
            Box::new(ElementType {
                variant_type,
                class: self.class.to_string(),
                script: self.script.as_ref().and_then(assets::name_script),
            })
        })
    }

    pub fn can_be_stored(&self) -> bool {
        can_store_type(self.variant_type)
    }

    pub fn allows_null(&self) -> bool {
        matches!(self.variant_type, VariantType::NIL | VariantType::OBJECT)
    }

    fn is_typed(&self) -> bool {
        self.variant_type != VariantType::NIL
    }

    pub fn array(&self, items: impl Iterator<Item = Variant>) -> Result<Variant, String> {
        let items = items.map(|item| self.admit(item));
        let array = items.collect::<Result<VarArray, _>>()?.to_variant();
        typed(array, std::slice::from_ref(self))
    }

    pub fn dictionary(
        types: &[Self; 2],
        entries: impl Iterator<Item = (Variant, Variant)>,
    ) -> Result<Variant, String> {
        let mut dictionary = VarDictionary::new();
        for (key, value) in entries {
            dictionary.set(&types[0].admit(key)?, &types[1].admit(value)?);
        }
        typed(dictionary.to_variant(), types)
    }

    /// Converts an item, or says why it does not fit. The engine's own check only prints an error.
    fn admit(&self, item: Variant) -> Result<Variant, String> {
        let item = convert(item, self.variant_type)?;
        if self.variant_type != VariantType::OBJECT || item.is_nil() {
            return Ok(item);
        }
        let Ok(object) = item.try_to::<Gd<Object>>() else {
            return Ok(Variant::nil());
        };
        let class = StringName::from(&object.get_class());
        let mut scripts =
            std::iter::successors(assets::script_of(&object), |s| s.get_base_script());
        let fits = ClassDb::singleton().is_parent_class(&class, &self.class)
            && self
                .script
                .as_ref()
                .is_none_or(|wanted| scripts.any(|own| own == *wanted));
        if !fits {
            return Err(format!(
                "a saved {class} is not of the class that the collection holds"
            ));
        }
        Ok(item)
    }
}

fn typed(collection: Variant, elements: &[Element]) -> Result<Variant, String> {
    if !elements.iter().any(Element::is_typed) {
        return Ok(collection);
    }
    let kind = collection.get_type();
    let mut arguments = vec![collection];
    for element in elements {
        arguments.push(element.variant_type.ord().to_variant());
        arguments.push(element.class.to_variant());
        arguments.push(element.script.to_variant());
    }
    construct(kind, &arguments).ok_or_else(|| "the collection can't be typed".to_owned())
}

/// Converts between related types, provided that nothing is lost.
fn convert(value: Variant, to: VariantType) -> Result<Variant, String> {
    let from = value.get_type();
    if to == VariantType::NIL || to == from || (to == VariantType::OBJECT && value.is_nil()) {
        return Ok(value);
    }
    let cast = |value: &Variant, to| construct(to, std::slice::from_ref(value));
    are_related(from, to)
        .then(|| cast(&value, to))
        .flatten()
        .filter(|converted| cast(converted, from).is_some_and(|back| back == value))
        .ok_or_else(|| {
            let (from, to) = (name(from), name(to));
            format!("the saved {from} does not fit the type {to}")
        })
}

fn are_related(one: VariantType, other: VariantType) -> bool {
    use VariantType as T;
    const FAMILIES: &[&[VariantType]] = &[
        &[T::INT, T::FLOAT],
        &[T::STRING, T::STRING_NAME, T::NODE_PATH],
        &[T::VECTOR2, T::VECTOR2I],
        &[T::VECTOR3, T::VECTOR3I],
        &[T::VECTOR4, T::VECTOR4I],
        &[T::RECT2, T::RECT2I],
    ];
    let is_list = |kind: T| kind.ord() >= T::ARRAY.ord();
    (is_list(one) && is_list(other))
        || FAMILIES
            .iter()
            .any(|family| family.contains(&one) && family.contains(&other))
}

fn name(kind: VariantType) -> GString {
    godot::global::type_string(kind.ord().into())
}
