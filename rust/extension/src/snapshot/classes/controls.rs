//! Containers, themes, and the items of lists, menus and tab bars.

use godot::builtin::Side;
use godot::classes::{Container, Control, ItemList};
use godot::prelude::*;

use super::{Entries, Family, Live, Nature, ask, node};
use crate::snapshot::values::names_in;

pub const CONTROL: Family = Family {
    // Only an instance lists its theme overrides, but all instances list the same.
    variety: Some(|_| 0),
    // A container leaves out a child that is `top_level`, but doesn't notice when that changes.
    before_write: Some(|control, field| {
        let parent = (field.label == "top_level").then(|| node(control).get_parent());
        if let Ok(mut container) = parent??.try_cast::<Container>() {
            container.update_minimum_size();
            container.queue_sort();
        }
        None
    }),
    // A control that grew while hidden takes that size as it is shown, and doesn't notice that its
    // contents are then restored. Setting an anchor has it work out its size again.
    after_restore: Some(|control| {
        if let Ok(mut control) = control.clone().try_cast::<Control>()
            && control.is_visible_in_tree()
        {
            let anchor = control.get_anchor(Side::LEFT);
            let set = control.set_anchor_ex(Side::LEFT, anchor);
            set.keep_offset(true).push_opposite_anchor(false).done();
        }
    }),
    ..Family::of(&["Control", "Window"])
};

pub const WINDOW: Family = Family {
    // A window refuses this change while it shows.
    before_write: Some(|window, field| {
        (field.label == "force_native" && window.get("visible").booleanize()).then(|| {
            window.set("visible", &false.to_variant());
            ("visible", true.to_variant())
        })
    }),
    ..Family::of(&["Window"])
};

pub const THEME: Family = Family {
    // An item is a property such as `Label/colors/font_color`.
    entries: Some(Entries {
        includes: |name| theme_item(name).is_some(),
        get: |theme, name| {
            let has = |item: [Variant; 3]| theme.clone().call("has_theme_item", &item).booleanize();
            if theme_item(name).is_some_and(has) {
                theme.get(name)
            } else {
                Variant::nil()
            }
        },
        remove: |theme, name| {
            if let Some(item) = theme_item(name) {
                theme.call("clear_theme_item", &item);
            }
        },
    }),
    ..Family::of(&["Theme"])
};

/// Gives the arguments by which a theme's methods name an item.
fn theme_item(property: &str) -> Option<[Variant; 3]> {
    const KINDS: [&str; 6] = [
        "colors",
        "constants",
        "fonts",
        "font_sizes",
        "icons",
        "styles",
    ];
    let [class, kind, name] = property.split('/').collect::<Vec<_>>()[..] else {
        return None;
    };
    let kind = KINDS.iter().position(|known| *known == kind)? as i64;
    Some([kind.to_variant(), name.to_variant(), class.to_variant()])
}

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
