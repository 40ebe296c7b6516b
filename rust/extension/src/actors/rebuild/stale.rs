//! Points the game's script variables at re-created nodes.

use std::collections::BTreeMap;
use std::rc::Rc;

use engine::ffi;
use engine::ffi::is_same;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::actors::cache::holders;
use crate::snapshot::{Layout, values};

/// Each old node's ID with that of its successor.
pub type Renewed = FxHashMap<InstanceId, InstanceId>;

/// Collections and objects nested deeper than this are not searched.
const DEPTH: usize = 32;

/// The nodes that may hold a reference to another.
#[derive(Default)]
pub struct Holders {
    /// Nodes that entered the tree and were not looked at yet, which costs a load nothing.
    unsorted: Vec<InstanceId>,
    prune_at: usize,
    /// The nodes whose scripts have a variable that could point at a node. They go by age,
    /// which is roughly their order in memory.
    known: BTreeMap<InstanceId, Rc<Layout>>,
}

pub fn note_entered(node: InstanceId) {
    holders(|holders| {
        holders.unsorted.push(node);
        if holders.unsorted.len() > holders.prune_at {
            holders.unsorted.sort_unstable();
            holders.unsorted.dedup();
            holders.unsorted.retain(|id| id.lookup_validity());
            holders.known.retain(|id, _| id.lookup_validity());
            holders.prune_at = ((holders.unsorted.len() + holders.known.len()) * 4).max(4096);
        }
    });
}

/// An array in which a stale entry was replaced, and how often it then had the new node.
pub struct Patched {
    array: Variant,
    node: InstanceId,
    count: usize,
}

impl Patched {
    /// A node that adds itself to the array in its `_ready` is now there twice. This drops the second.
    pub fn drop_repeats(&self) {
        if let Some(last) = places(&self.array, self.node).get(self.count) {
            self.array.call("remove_at", &[(*last as i64).to_variant()]);
        }
    }
}

fn places(array: &Variant, node: InstanceId) -> Vec<usize> {
    let items = values::items(array).into_iter().enumerate();
    items
        .filter(|(_, item)| item.object_id_unchecked() == Some(node))
        .map(|(at, _)| at)
        .collect()
}

pub fn repoint(renewed: &Renewed) -> Vec<Patched> {
    if renewed.is_empty() {
        return Vec::new();
    }
    for id in holders(|holders| std::mem::take(&mut holders.unsorted)) {
        let scripted = ffi::object(id).filter(|_| !ffi::get_script(id).is_nil());
        if let Some(layout) = scripted
            .map(|node| Layout::of(&node))
            .filter(|layout| layout.object_variables().next().is_some())
        {
            holders(|holders| holders.known.insert(id, layout));
        }
    }
    let mut search = Search::new(renewed, DEPTH);
    let mut known = holders(|holders| std::mem::take(&mut holders.known));
    known.retain(|id, layout| {
        search.variables(*id, layout);
        id.lookup_validity()
    });
    holders(|holders| holders.known = known);
    search.patched
}

/// Points the script variables of `holders` that hold `old` at `new`. It looks into no collection
/// or object.
pub fn repoint_variables(holders: &[InstanceId], old: InstanceId, new: InstanceId) {
    let renewed = Renewed::from_iter([(old, new)]);
    let mut search = Search::new(&renewed, 0);
    for holder in holders.iter().copied().filter_map(ffi::object) {
        search.variables(holder.instance_id(), &Layout::of(&holder));
    }
}

/// Whether a value is a collection with an object or a collection in it. Most hold plain data.
fn may_lead_on(value: &Variant) -> bool {
    let leads_on =
        |item: Variant| item.object_id_unchecked().is_some() || values::is_collection(&item);
    match value.get_type() {
        VariantType::ARRAY => ffi::items(value).any(leads_on),
        kind => kind == VariantType::DICTIONARY,
    }
}

struct Search<'a> {
    renewed: &'a Renewed,
    depth: usize,
    seen: FxHashSet<InstanceId>,
    open: Vec<Variant>,
    patched: Vec<Patched>,
}

impl<'a> Search<'a> {
    fn new(renewed: &'a Renewed, depth: usize) -> Self {
        Self {
            renewed,
            depth,
            seen: FxHashSet::default(),
            open: Vec::new(),
            patched: Vec::new(),
        }
    }

    fn variables(&mut self, holder: InstanceId, layout: &Layout) {
        for name in layout.object_variables() {
            if let Some(new) = self.successor(&ffi::get(holder, name))
                && let Some(mut holder) = ffi::object(holder)
            {
                holder.set(name, &new.to_variant());
            }
        }
    }

    /// The node to put in place of `value`. Collections and script objects are changed in place.
    fn successor(&mut self, value: &Variant) -> Option<Gd<Node>> {
        let id = value.object_id_unchecked();
        if let Some(id) = id.filter(|id| !id.is_ref_counted()) {
            return engine::node(*self.renewed.get(&id)?);
        }
        let is_new = match id {
            Some(id) => self.seen.insert(id),
            None => may_lead_on(value) && !self.open.iter().any(|open| is_same(open, value)),
        };
        if is_new && self.open.len() < self.depth {
            self.open.push(value.clone());
            match id {
                None => self.collection(value),
                Some(id) if ffi::get_script(id).is_nil() => {}
                Some(id) => {
                    if let Some(object) = ffi::object(id) {
                        self.variables(id, &Layout::of(&object));
                    }
                }
            }
            self.open.pop();
        }
        None
    }

    fn collection(&mut self, collection: &Variant) {
        let mut items = values::items(collection);
        let replaced: Vec<_> = items
            .iter()
            .enumerate()
            .filter_map(|(at, item)| Some((at, self.successor(item)?)))
            .collect();
        if replaced.is_empty() {
            return;
        }
        for (at, node) in &replaced {
            items[*at] = node.to_variant();
        }
        if collection.get_type() == VariantType::ARRAY {
            for (at, node) in replaced {
                collection.call("set", &[(at as i64).to_variant(), node.to_variant()]);
                let node = node.instance_id();
                let count = items
                    .iter()
                    .filter(|item| item.object_id_unchecked() == Some(node))
                    .count();
                self.patched.push(Patched {
                    array: collection.clone(),
                    node,
                    count,
                });
            }
            return;
        }
        // Keys keep their order only if all are written again, and a typed dictionary refuses a freed node.
        let is_typed = collection.call("is_typed", &[]).booleanize();
        let is_refused = |item: &Variant| {
            is_typed
                && item
                    .object_id_unchecked()
                    .is_some_and(|id| !id.lookup_validity())
        };
        let entries = items
            .chunks_exact(2)
            .filter(|entry| !is_refused(&entry[0]))
            .flatten();
        values::fill(
            collection,
            entries
                .map(|item| {
                    if is_refused(item) {
                        Variant::nil()
                    } else {
                        item.clone()
                    }
                })
                .collect(),
        );
    }
}
