//! The nodes, objects and collections of a snapshot, and their addresses.
//!
//! Where all three are numbered together, the collections come after the parts.

use std::cell::OnceCell;
use std::hash::Hasher;
use std::ops::{Deref, DerefMut};

use engine::quirks::DataId;
use fnv::FnvHasher;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ownership::Held;
use super::values::{CapturedValue, Collection, Spot};
use super::{Part, Role, scripts};

/// An address leads through at most this many objects. One that is farther away is named by the
/// hash of its address, or a long chain would take the square of its length.
pub const NEAR: usize = 32;
const BY_HASH: &str = ".:@";

/// Up to this many parts are quicker to search than to index.
const FEW: usize = NEAR;

#[derive(Clone, Default)]
pub struct Parts {
    /// The actor comes first, then its nodes in tree order, then the objects that they own.
    list: Vec<Part>,
    pub collections: Vec<Collection>,
    index: OnceCell<Box<Index>>,
}

#[derive(Clone, Default)]
struct Index {
    by_id: FxHashMap<InstanceId, usize>,
    scripts: OnceCell<FxHashSet<InstanceId>>,
    addresses: OnceCell<Addresses>,
}

#[derive(Clone, Default)]
struct Addresses {
    /// The hash of each part's whole address.
    of_parts: Vec<u64>,
    parts: FxHashMap<u64, usize>,
    /// The collections and the shared data, each with its address.
    others: FxHashMap<DataId, u64>,
    by_address: FxHashMap<u64, CapturedValue>,
}

impl Deref for Parts {
    type Target = Vec<Part>;

    fn deref(&self) -> &Vec<Part> {
        &self.list
    }
}

impl DerefMut for Parts {
    fn deref_mut(&mut self) -> &mut Vec<Part> {
        self.index.take();
        &mut self.list
    }
}

/// Saves hold these hashes, so the function must never change.
pub fn hash_of(text: &str) -> u64 {
    continued(FnvHasher::default().finish(), text.as_bytes())
}

fn continued(hash: u64, bytes: &[u8]) -> u64 {
    let mut hasher = FnvHasher::with_key(hash);
    hasher.write(bytes);
    hasher.finish()
}

fn hash_in(address: &str) -> Option<u64> {
    let digits = address.strip_prefix(BY_HASH).filter(|it| it.len() == 16)?;
    u64::from_str_radix(digits, 16).ok()
}

impl Parts {
    /// Names a part as records do: `.`, a node path, or `holder:property` for an object.
    pub fn address(&self, index: usize) -> String {
        let lineage = || {
            let parent = |at: &usize| Some(self[*at].parent).filter(|_| *at > 0);
            std::iter::successors(Some(index), parent)
        };
        if lineage().nth(NEAR).is_some_and(|at| !self[at].is_node()) {
            return format!("{BY_HASH}{:016x}", self.addresses().of_parts[index]);
        }
        let mut address = String::new();
        for at in lineage().collect::<Vec<_>>().into_iter().rev() {
            let (begins, step) = self.last_step(at);
            address.truncate(if begins { 0 } else { address.len() });
            address += &step;
        }
        address
    }

    /// Gives what a part adds to its parent's address, and whether its own address begins there.
    fn last_step(&self, index: usize) -> (bool, String) {
        let part = &self[index];
        match (index, part.is_node(), part.parent) {
            (0, ..) => (true, ".".to_owned()),
            (_, true, 0) => (true, part.step.to_string()),
            (_, true, _) => (false, format!("/{}", part.step)),
            (_, false, _) => (false, format!(":{}", part.step)),
        }
    }

    pub fn index_of(&self, id: InstanceId) -> Option<usize> {
        if self.len() <= FEW {
            return self.iter().position(|part| part.id == id);
        }
        self.index().by_id.get(&id).copied()
    }

    /// Whether a part has this script, or one that extends it.
    pub fn has_script(&self, script: InstanceId) -> bool {
        let own = self.iter().filter_map(|part| part.layout.script.as_ref());
        let mut all = own
            .flat_map(scripts::lineage)
            .map(|script| script.instance_id());
        if self.len() <= FEW {
            return all.any(|own| own == script);
        }
        self.index()
            .scripts
            .get_or_init(|| all.collect())
            .contains(&script)
    }

    pub fn index_at(&self, address: &str) -> Option<usize> {
        if self.len() <= FEW && hash_in(address).is_none() {
            let ends_right = |at: usize| at == 0 || address.ends_with(&self[at].step.to_string());
            return (0..self.len()).find(|at| ends_right(*at) && self.address(*at) == address);
        }
        let hash = hash_in(address).unwrap_or_else(|| hash_of(address));
        self.addresses().parts.get(&hash).copied()
    }

    /// Gives the address of one of the snapshot's collections, or of shared data that it points at.
    pub fn address_of_data(&self, data: DataId) -> Option<String> {
        let hash = self.addresses().others.get(&data)?;
        Some(format!("{BY_HASH}{hash:016x}"))
    }

    pub fn data_at(&self, address: &str) -> Option<&CapturedValue> {
        self.addresses().by_address.get(&hash_in(address)?)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            // If an ID is there twice, its first part counts.
            let ids = self
                .iter()
                .enumerate()
                .rev()
                .map(|(at, part)| (part.id, at));
            Box::new(Index {
                by_id: ids.collect(),
                ..Index::default()
            })
        })
    }

    fn addresses(&self) -> &Addresses {
        self.index().addresses.get_or_init(|| {
            let mut all = Addresses::default();
            for (index, part) in self.iter().enumerate() {
                let hash = match self.last_step(index) {
                    (true, step) => hash_of(&step),
                    (false, step) => continued(all.of_parts[part.parent], step.as_bytes()),
                };
                all.of_parts.push(hash);
                all.parts.entry(hash).or_insert(index);
            }
            for value in (0..self.data_count()).flat_map(|at| self.values_of(at)) {
                let (held, Spot { part, label }) = match value {
                    CapturedValue::Collection(at) => {
                        (&self.collections[*at].held, self.collections[*at].spot)
                    }
                    CapturedValue::Shared(shared) => (&shared.held, shared.spot),
                    _ => continue,
                };
                let hash = continued(all.of_parts[part], &label.to_le_bytes());
                all.others.entry(held.id).or_insert(hash);
                all.by_address.entry(hash).or_insert_with(|| value.clone());
            }
            all
        })
    }

    pub fn data_count(&self) -> usize {
        self.len() + self.collections.len()
    }

    fn collection(&self, at: usize) -> Option<&Collection> {
        self.collections.get(at.checked_sub(self.len())?)
    }

    /// Gives `None` for a node.
    pub fn held(&self, at: usize) -> Option<&Held> {
        match self.get(at).map(|part| &part.role) {
            Some(Role::Object(held)) => Some(held),
            _ => Some(&self.collection(at)?.held),
        }
    }

    pub fn all_held(&self) -> impl Iterator<Item = (usize, &Held)> {
        (0..self.data_count()).filter_map(|at| Some((at, self.held(at)?)))
    }

    pub fn values_of(&self, at: usize) -> impl Iterator<Item = &CapturedValue> {
        let of_part = self.get(at).into_iter().flat_map(|it| it.values().iter());
        of_part.chain(self.collection(at).into_iter().flat_map(|it| &it.items))
    }

    /// Gives the number of the object or collection that a value stands for.
    pub fn data_in(&self, value: &CapturedValue) -> Option<usize> {
        match value {
            CapturedValue::Part(at) => Some(*at).filter(|at| !self[*at].is_node()),
            CapturedValue::Collection(at) => Some(self.len() + at),
            _ => None,
        }
    }

    pub fn held_by(&self, at: usize) -> impl Iterator<Item = usize> {
        self.values_of(at).filter_map(|value| self.data_in(value))
    }

    /// Whether the engine made the data for this very node, so that its holders don't matter.
    pub fn is_engines(&self, at: usize) -> bool {
        match self.get(at) {
            Some(part) if part.layout.script.is_some() => false,
            Some(part) => is_local_to_scene(part),
            None => self.collection(at).is_some_and(|it| it.is_engines),
        }
    }

    /// Whether it is data that scripts hold in their variables.
    pub fn can_be_handed_on(&self, at: usize) -> bool {
        match self.get(at) {
            Some(part) => part.layout.script.is_some(),
            None => self.collection(at).is_some_and(|it| !it.may_be_copy),
        }
    }
}

fn is_local_to_scene(part: &Part) -> bool {
    engine::ffi::get(part.id, &engine::name!("resource_local_to_scene")).booleanize()
}
