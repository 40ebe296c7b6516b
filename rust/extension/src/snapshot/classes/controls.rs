//! Containers, and the items of lists, menus and tab bars.

use godot::classes::ItemList;
use godot::prelude::*;

use super::{Family, Live, Nature, ask};
use crate::snapshot::values::names_in;

pub const CONTROL: Family = Family {
    // Only an instance lists its theme overrides, but all instances list the same.
    variety: Some(|_| 0),
    ..Family::of(&["Control"])
};

pub const CONTAINER: Family = Family {
    // A container places the controls under it.
    ignore_driven: Some(|snapshot, index| {
        let later = snapshot.parts[index + 1..].iter_mut();
        let branch = later.take_while(|part| part.is_node() && part.parent >= index);
        for child in branch.filter(|part| part.parent == index) {
            child.ignore(|label| label.starts_with("offset_") || label.starts_with("anchor_"));
        }
    }),
    ..Family::of(&["Container"])
};

pub const WITH_ITEMS: Family = Family {
    live: &[("items", ITEMS)],
    ..Family::of(&[
        "ItemList",
        "OptionButton",
        "MenuButton",
        "PopupMenu",
        "TabBar",
    ])
};

pub const ITEM_LIST: Family = Family {
    live: &[("selection", SELECTION)],
    ..Family::of(&["ItemList"])
};

/// Lists the properties such as `item_0/text`, which come and go with the items.
fn item_properties(list: &Gd<Object>) -> Vec<String> {
    let of_an_item = |name: &String| {
        let name = name.trim_start_matches("popup/");
        (name.starts_with("item_") || name.starts_with("tab_")) && name.contains('/')
    };
    let properties = list.get_property_list();
    names_in(&properties).filter(of_an_item).collect()
}

const ITEMS: Live = Live {
    nature: Nature::Stored,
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

const SELECTION: Live = Live {
    nature: Nature::Runtime,
    get: |object, _| ask(object, "get_selected_items"),
    set: |object, _, value| {
        let mut list = object.clone().cast::<ItemList>();
        let selected = value.try_to::<PackedInt32Array>().unwrap_or_default();
        list.deselect_all();
        for item in (0..list.get_item_count()).filter(|item| selected.contains(*item)) {
            list.select_ex(item).single(false).done();
        }
    },
};
