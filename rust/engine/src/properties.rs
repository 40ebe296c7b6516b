//! Reads the engine's lists of properties.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags as Usage;

#[derive(Hash)]
pub struct Property {
    pub name: String,
    pub declared: VariantType,
    usage: u64,
}

impl Property {
    #[inline]
    pub fn has(&self, usage: Usage) -> bool {
        self.usage & usage.ord() != 0
    }

    /// Whether a script declares the property.
    #[inline]
    pub fn is_variable(&self) -> bool {
        self.has(Usage::SCRIPT_VARIABLE)
    }
}

/// Lists an object's properties. Script variables are as they were declared, whatever the script's
/// `_validate_property` makes of them for this instance.
pub fn properties_of(object: &Gd<Object>) -> Vec<Property> {
    let mut listed = properties(object.get_property_list());
    let hides_some = |_: &_| object.has_method("_validate_property");
    let Some(script) = object.get_script().filter(hides_some) else {
        return listed;
    };
    for declared in properties(script.get_script_property_list()) {
        match listed.iter_mut().find(|it| it.name == declared.name) {
            Some(property) => *property = declared,
            None => listed.push(declared),
        }
    }
    listed
}

/// Reads the result of a call such as `get_property_list`, and leaves out the inspector's headings.
pub fn properties(list: Array<VarDictionary>) -> Vec<Property> {
    let headings = [Usage::CATEGORY, Usage::GROUP, Usage::SUBGROUP];
    let read = |entry: VarDictionary| {
        Some(Property {
            name: entry.get("name")?.to_string(),
            declared: VariantType::try_from_ord(entry.get("type")?.try_to().ok()?)?,
            usage: entry.get("usage")?.try_to::<i64>().ok()?.cast_unsigned(),
        })
    };
    list.iter_shared()
        .filter_map(read)
        .filter(|property| !headings.into_iter().any(|heading| property.has(heading)))
        .collect()
}
