//! Reads the engine's lists of properties.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags as Usage;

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
