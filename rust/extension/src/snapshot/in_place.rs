//! A record is loaded into the collections that the actor has, so that their other holders follow.

use engine::quirks::DataId;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::Value;

use super::layout::Store;
use super::values::{self, CapturedValue};
use super::{Difference, Overlay, Snapshot};
use crate::codec;

impl Snapshot {
    /// Gives the address of a collection of the baseline or of shared data that it points at, and
    /// whether it is the actor's own and no entry of a table.
    pub fn home_of(&self, data: DataId) -> Option<(String, bool)> {
        let address = self.parts.address_of_data(data)?;
        match self.parts.data_at(&address)? {
            CapturedValue::Collection(index) => {
                let is_own = !self.parts.collections[*index].held.is_table_entry();
                self.can_be_filled(*index).then_some((address, is_own))
            }
            _ => Some((address, false)),
        }
    }

    /// Gives the data at such an address, with its index if it is a collection to be filled.
    pub(super) fn find_home(&self, address: &str) -> Option<(Variant, Option<usize>)> {
        let captured = self.parts.data_at(address)?;
        let index = match captured {
            CapturedValue::Collection(index) => {
                Some(Some(*index).filter(|it| self.can_be_filled(*it))?)
            }
            _ => None,
        };
        Some((captured.reference(&self.parts), index))
    }

    fn can_be_filled(&self, index: usize) -> bool {
        let collection = &self.parts.collections[index];
        !collection.is_engines
            && (collection.is_named || collection.held.is_owned_by(self.parts[0].id))
    }

    /// Gives the collection that a value stands for, unless the baseline has that in a second place.
    fn sole_collection(&self, captured: &CapturedValue) -> Option<usize> {
        let CapturedValue::Collection(index) = captured else {
            return None;
        };
        let collection = &self.parts.collections[*index];
        let has_other_places = collection.is_repeated || collection.held.is_table_entry();
        (self.can_be_filled(*index) && !has_other_places).then_some(*index)
    }

    fn captured_at(&self, address: &str, label: &str) -> Option<&CapturedValue> {
        let index = self.index_at(address)?;
        let part = &self.parts[index];
        match part
            .layout
            .field(label)
            .map(|field| part.layout.fields[field].store)
        {
            Some(Store::Value(at)) => part.values().get(at),
            _ => {
                let mut tracked = self.extras.iter().filter(|extra| extra.path.is_some());
                Some(
                    &tracked
                        .find(|it| it.part == index && it.label == label)?
                        .value,
                )
            }
        }
    }

    /// Whether a difference is in the contents of a collection that a load will find by itself.
    pub fn is_at_home(&self, difference: &Difference) -> bool {
        values::is_collection(&difference.value)
            && self
                .captured_at(&difference.address, &difference.label)
                .is_some_and(|captured| {
                    self.sole_collection(captured).is_some()
                        && captured.is(&difference.value, &self.parts)
                })
    }

    /// Moves the contents of a new collection into the baseline's at that place, if it can.
    pub(super) fn in_place(
        &self,
        address: &str,
        label: &str,
        saved: &Value,
        decoded: Variant,
        overlay: &mut Overlay,
    ) -> Variant {
        match self.captured_at(address, label) {
            Some(captured) => self.fill(captured, saved, decoded, overlay),
            None => decoded,
        }
    }

    /// The entries of a dictionary are paired by their keys. An array's items may have moved, so one
    /// is filled only if the record names it.
    fn fill(
        &self,
        captured: &CapturedValue,
        saved: &Value,
        decoded: Variant,
        overlay: &mut Overlay,
    ) -> Variant {
        let is_new = matches!(saved, Value::Array { .. } | Value::Dictionary { .. });
        let index = self
            .sole_collection(captured)
            .filter(|it| is_new && !overlay.filled.contains(it));
        let Some((index, collection)) = index.map(|it| (it, &self.parts.collections[it])) else {
            return decoded;
        };
        if !codec::can_be_filled_like(&collection.held.value, &decoded) {
            return decoded;
        }
        let mut items = values::items(&decoded);
        if let Value::Dictionary { entries, .. } = saved
            && entries.len() * 2 == items.len()
        {
            let key_of = |key: &Variant| DataId::of(key).is_none().then(|| key.to_string());
            let before = collection.items.chunks_exact(2);
            let before = before.filter(|entry| matches!(entry[1], CapturedValue::Collection(_)));
            let before: FxHashMap<_, _> = before
                .filter_map(|entry| Some((key_of(&entry[0].reference(&self.parts))?, &entry[1])))
                .collect();
            for (entry, (_, saved)) in items.chunks_exact_mut(2).zip(entries) {
                let key = values::is_collection(&entry[1]).then(|| key_of(&entry[0]));
                if let Some(captured) = key.flatten().and_then(|key| before.get(&key)) {
                    entry[1] = self.fill(captured, saved, std::mem::take(&mut entry[1]), overlay);
                }
            }
        }
        overlay.has_changed_contents |= values::fill_if_changed(&collection.held.value, items);
        overlay.filled.insert(index);
        collection.held.value.clone()
    }

    /// Gives each filled collection with its items, to be filled again if a setter changes it.
    pub(super) fn filled_contents(&self, overlay: &Overlay) -> Vec<(&Variant, Vec<Variant>)> {
        let handles = overlay
            .filled
            .iter()
            .map(|it| &self.parts.collections[*it].held.value);
        handles
            .map(|handle| (handle, values::items(handle)))
            .collect()
    }
}
