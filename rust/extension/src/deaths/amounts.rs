//! This file reads and writes the numbers that a player's `dropped_properties` name.

use std::collections::BTreeMap;

use godot::prelude::*;
use wsrf_core::ops::Amount;

use crate::actors;

pub type Amounts = BTreeMap<String, Amount>;

/// Leaves out, with an error, each entry that names no number. This runs game code.
pub fn read(player: InstanceId, entries: &PackedStringArray) -> Amounts {
    let entries = entries.as_slice().iter().map(|entry| entry.to_string());
    entries
        .map(|entry| entry.trim().to_owned())
        .filter(|entry| !entry.is_empty())
        .filter_map(|entry| Some((entry.clone(), Number::find(player, &entry)?.amount)))
        .collect()
}

/// Sets each entry to what `change` makes of its number and its amount. This runs game code.
pub fn write(player: InstanceId, amounts: &Amounts, change: fn(Amount, Amount) -> Amount) {
    for (entry, &amount) in amounts {
        if let Some(number) = Number::find(player, entry)
            && let Some(mut holder) = engine::node(number.holder)
        {
            holder.set_indexed(&number.property, &to_variant(change(number.amount, amount)));
        }
    }
    // A HUD that shows the numbers is told as after any other write.
    if !amounts.is_empty() {
        actors::run_after_restore(player);
    }
}

pub fn to_dictionary(amounts: &Amounts) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (entry, &amount) in amounts {
        dictionary.set(entry.as_str(), &to_variant(amount));
    }
    dictionary
}

pub fn from_dictionary(dictionary: &VarDictionary) -> Amounts {
    let entries = dictionary.iter_shared();
    entries
        .filter_map(|(entry, value)| Some((entry.to_string(), from_variant(&value)?)))
        .collect()
}

struct Number {
    holder: InstanceId,
    property: NodePath,
    amount: Amount,
}

impl Number {
    /// An entry is written as in `persistent_properties`, or leads to an autoload.
    fn find(player: InstanceId, entry: &str) -> Option<Self> {
        let player = engine::node(player)?;
        let name = engine::describe(&player);
        let on_a_node = entry.split_once(':').and_then(|(path, property)| {
            let node = player.get_node_or_null(if path.is_empty() { "." } else { path })?;
            Some((node, property))
        });
        let (node, property) = on_a_node.unwrap_or((player, entry));
        let (holder, property) = (node.instance_id(), NodePath::from(property));
        let is_saved = engine::lineage(&node).any(|above| actors::identity(&above).is_some());
        let Some(amount) = from_variant(&node.get_indexed(&property)) else {
            engine::error(format!(
                "dropped_properties of {name} lists \"{entry}\", which is no finite number. Name \
                 an int or a float, such as souls or /root/Game:souls."
            ));
            return None;
        };
        if !is_saved {
            let message = format!(
                "dropped_properties of {name} lists \"{entry}\", which no save holds. Add its \
                 autoload to wsrf/save/autoloads."
            );
            engine::note_once(format!("unsaved drop {entry}"), message);
        }
        Some(Self {
            holder,
            property,
            amount,
        })
    }
}

fn from_variant(value: &Variant) -> Option<Amount> {
    let real = value.try_to().ok().filter(|real: &f64| real.is_finite());
    let whole = value.try_to().ok().map(Amount::Whole);
    whole.or(real.map(Amount::Real))
}

fn to_variant(amount: Amount) -> Variant {
    match amount {
        Amount::Whole(number) => number.to_variant(),
        Amount::Real(number) => number.to_variant(),
    }
}
