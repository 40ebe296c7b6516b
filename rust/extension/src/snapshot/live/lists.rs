//! The items of lists, menus and tab bars.

use godot::classes::ItemList;
use godot::prelude::*;

use super::Live;

/// The properties of a list's items, such as `item_0/text`, which come and go with the items.
fn item_properties(list: &Gd<Object>) -> Vec<String> {
    let of_an_item = |name: &String| {
        let name = name.trim_start_matches("popup/");
        (name.starts_with("item_") || name.starts_with("tab_")) && name.contains('/')
    };
    (list.get_property_list().iter_shared())
        .map(|property| property.get_or_nil("name").to_string())
        .filter(of_an_item)
        .collect()
}

pub static ITEMS: Live = Live {
    get: |object, _| {
        let mut items = VarDictionary::new();
        for name in item_properties(object) {
            items.set(&name.to_variant(), &object.get(&name));
        }
        items.to_variant()
    },
    set: |object, _, value| {
        let items = value.try_to::<VarDictionary>().unwrap_or_default();
        for name in item_properties(object) {
            if let Some(value) = items.get(&name.to_variant()) {
                object.set(&name, &value);
            }
        }
    },
};

pub static SELECTION: Live = Live {
    get: |object, _| object.clone().call("get_selected_items", &[]),
    set: |object, _, value| {
        let mut list = object.clone().cast::<ItemList>();
        let selected = value.try_to::<PackedInt32Array>().unwrap_or_default();
        list.deselect_all();
        for item in (0..list.get_item_count()).filter(|item| selected.contains(*item)) {
            list.select_ex(item).single(false).done();
        }
    },
};
