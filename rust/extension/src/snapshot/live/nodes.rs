//! What any node has: metadata, groups and process flags.

use engine::{ffi, shared};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::{Live, node};

pub static METADATA: Live = Live {
    get: |object, _| {
        let Some(names) = ffi::get_meta_list(object.instance_id_unchecked()) else {
            return Variant::nil();
        };
        let mut entries = VarDictionary::new();
        for name in names
            .iter_shared()
            .filter_map(|name| name.try_to::<StringName>().ok())
        {
            entries.set(&name.to_variant(), &object.get_meta(&name));
        }
        entries.to_variant()
    },
    set: |object, _, value| {
        let entries = value.try_to::<VarDictionary>().unwrap_or_default();
        object
            .get_meta_list()
            .iter_shared()
            .for_each(|name| object.remove_meta(&name));
        for (name, value) in entries.iter_shared() {
            // `set` takes any name, where `set_meta` insists on an identifier.
            object.set(&format!("metadata/{name}"), &value);
        }
    },
};

/// The engine's own groups start with an underscore.
fn games_groups(all: &AnyArray) -> Vec<String> {
    let mut names: Vec<String> = all.iter_shared().map(|group| group.to_string()).collect();
    names.retain(|name| !name.starts_with('_'));
    names.sort();
    names
}

shared! {
    /// By its hash, each list that nodes have given, and the value that it stands for.
    fn known_groups() -> FxHashMap<u32, (AnyArray, Variant)>
}

/// The names in order, or null.
pub static GROUPS: Live = Live {
    get: |object, _| {
        const REMEMBERED: usize = 256;
        let Some(all) = ffi::get_groups(object.instance_id_unchecked()) else {
            return Variant::nil();
        };
        known_groups(|known| {
            let hash = all.hash_u32();
            if let Some((_, value)) = known.get(&hash).filter(|(list, _)| *list == all) {
                return value.clone();
            }
            let names: PackedStringArray = games_groups(&all).iter().map(GString::from).collect();
            let value = match names.is_empty() {
                true => Variant::nil(),
                false => names.to_variant(),
            };
            if known.len() == REMEMBERED {
                known.clear();
            }
            known.insert(hash, (all, value.clone()));
            value
        })
    },
    set: |object, _, value| {
        let mut node = node(object);
        let wanted = value.try_to::<PackedStringArray>().unwrap_or_default();
        let present = ffi::get_groups(node.instance_id());
        for group in (present.iter().flat_map(games_groups)).filter(|group| !wanted.contains(group))
        {
            node.remove_from_group(&group);
        }
        for group in wanted.as_slice().iter().filter(|group| !group.is_empty()) {
            node.add_to_group(&StringName::from(group));
        }
    },
};

type Switch = (fn(InstanceId) -> bool, fn(&mut Node, bool));
const SWITCHES: [Switch; 6] = [
    (ffi::is_processing, Node::set_process),
    (ffi::is_physics_processing, Node::set_physics_process),
    (ffi::is_processing_input, Node::set_process_input),
    (
        ffi::is_processing_shortcut_input,
        Node::set_process_shortcut_input,
    ),
    (
        ffi::is_processing_unhandled_input,
        Node::set_process_unhandled_input,
    ),
    (
        ffi::is_processing_unhandled_key_input,
        Node::set_process_unhandled_key_input,
    ),
];

/// One bit for each of [`SWITCHES`].
pub static PROCESSING: Live = Live {
    get: |object, _| {
        let node = object.instance_id_unchecked();
        let bits = SWITCHES
            .iter()
            .rev()
            .fold(0, |bits, (is_on, _)| bits << 1 | i64::from(is_on(node)));
        bits.to_variant()
    },
    set: |object, _, value| {
        let Ok(bits) = value.try_to::<i64>() else {
            return;
        };
        for (bit, (_, switch)) in SWITCHES.iter().enumerate() {
            switch(&mut node(object), bits >> bit & 1 == 1);
        }
    },
};
