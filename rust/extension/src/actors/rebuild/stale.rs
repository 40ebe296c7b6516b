//! Points the game's script variables at re-created nodes.

use std::collections::BTreeMap;
use std::rc::Rc;

use engine::ffi;
use engine::quirks::{DataId, count_holders};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::actors::cache::holders;
use crate::snapshot::{Layout, values};

/// Each old node's ID with that of its successor.
pub type Renewed = FxHashMap<InstanceId, InstanceId>;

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

/// An array in which stale entries were replaced, and how often it then had each new node.
pub struct Patched {
    array: Variant,
    counts: FxHashMap<InstanceId, usize>,
}

impl Patched {
    /// A node that adds itself to the array in its `_ready` is now there twice. This drops the second.
    pub fn drop_repeats(&self) {
        let mut seen = FxHashMap::<_, usize>::default();
        let mut items = values::items(&self.array);
        items.retain(|item| {
            let node = item
                .object_id_unchecked()
                .and_then(|id| self.counts.get_key_value(&id));
            node.is_none_or(|(node, count)| {
                let seen = seen.entry(*node).or_default();
                *seen += 1;
                *seen != count + 1
            })
        });
        if self
            .counts
            .iter()
            .any(|(node, count)| seen.get(node).is_some_and(|it| it > count))
        {
            values::fill(&self.array, items.into_iter().map(without_freed).collect());
        }
    }
}

/// A typed collection refuses a freed node.
fn without_freed(item: Variant) -> Variant {
    let is_freed = item
        .object_id_unchecked()
        .is_some_and(|id| !id.lookup_validity());
    if is_freed { Variant::nil() } else { item }
}

pub fn repoint(renewed: &Renewed) -> Vec<Patched> {
    repoint_with_data(renewed, FxHashMap::default())
}

/// Also replaces these collections and objects.
pub fn repoint_with_data(renewed: &Renewed, data: FxHashMap<DataId, Variant>) -> Vec<Patched> {
    if renewed.is_empty() && data.is_empty() {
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
    let mut search = Search {
        data,
        ..Search::new(renewed)
    };
    let mut known = holders(|holders| std::mem::take(&mut holders.known));
    known.retain(|id, layout| {
        search.variables(*id, layout);
        id.lookup_validity()
    });
    holders(|holders| holders.known = known);
    search.finish()
}

/// Points the script variables of `holders` that hold `old` at `new`. It looks into no collection
/// or object.
pub fn repoint_variables(holders: &[InstanceId], old: InstanceId, new: InstanceId) {
    let renewed = Renewed::from_iter([(old, new)]);
    let mut search = Search::new(&renewed);
    for holder in holders.iter().copied().filter_map(ffi::object) {
        search.variables(holder.instance_id(), &Layout::of(&holder));
    }
}

struct Search<'a> {
    renewed: &'a Renewed,
    data: FxHashMap<DataId, Variant>,
    /// The collections and objects that were read. They are held, so that no other gets the ID of one.
    seen: FxHashMap<DataId, Variant>,
    waiting: Vec<(DataId, Variant)>,
    patched: Vec<Patched>,
}

impl<'a> Search<'a> {
    fn new(renewed: &'a Renewed) -> Self {
        Self {
            renewed,
            data: FxHashMap::default(),
            seen: FxHashMap::default(),
            waiting: Vec::new(),
            patched: Vec::new(),
        }
    }

    fn variables(&mut self, holder: InstanceId, layout: &Layout) {
        for name in layout.object_variables() {
            if let Some(new) = self.meet(ffi::get(holder, name))
                && let Some(mut holder) = ffi::object(holder)
            {
                holder.set(name, &new);
            }
        }
    }

    /// The value to put in place of the one with this ID.
    fn successor(&self, id: DataId) -> Option<Variant> {
        match id {
            DataId::Object(id) if self.renewed.contains_key(&id) => {
                Some(engine::node(*self.renewed.get(&id)?)?.to_variant())
            }
            _ => self.data.get(&id).cloned(),
        }
    }

    /// Gives the successor of `value`. Collections and script objects wait for [`Self::finish`].
    fn meet(&mut self, value: Variant) -> Option<Variant> {
        let id = DataId::of(&value)?;
        let successor = self.successor(id);
        let leads_on = || match id {
            DataId::Object(object) => {
                !self.seen.contains_key(&id)
                    && values::is_data(&value)
                    && !ffi::get_script(object).is_nil()
            }
            DataId::Collection(_) => true,
        };
        if successor.is_none() && leads_on() {
            self.waiting.push((id, value));
        }
        successor
    }

    /// Changes in place each collection and script object that was met, and all that those hold.
    fn finish(mut self) -> Vec<Patched> {
        let mut found = Vec::new();
        while let Some((id, data)) = self.waiting.pop() {
            if self.seen.contains_key(&id) {
                continue;
            }
            if let Some(object) = data.object_id_unchecked().and_then(ffi::object) {
                self.variables(object.instance_id(), &Layout::of(&object));
            } else {
                ffi::add_references(&data, &mut found);
                // Plain values are in no cycle, so they need no note unless many hold them.
                if found.is_empty() && count_holders(&data) == Some(2) {
                    continue;
                }
                if found.drain(..).filter_map(|it| self.meet(it)).count() > 0 {
                    self.patch(&data);
                }
            }
            self.seen.insert(id, data);
        }
        self.patched
    }

    fn patch(&mut self, collection: &Variant) {
        let mut items = values::items(collection);
        let replaced: Vec<_> = items
            .iter()
            .enumerate()
            .filter_map(|(at, item)| Some((at, self.successor(DataId::of(item)?)?)))
            .collect();
        for (at, new) in &replaced {
            items[*at] = new.clone();
        }
        if collection.get_type() == VariantType::ARRAY {
            let mut counts = FxHashMap::default();
            for (at, new) in replaced {
                counts.extend(new.object_id_unchecked().map(|id| (id, 0)));
                collection.call("set", &[(at as i64).to_variant(), new]);
            }
            for node in items.iter().filter_map(Variant::object_id_unchecked) {
                counts.entry(node).and_modify(|count| *count += 1);
            }
            let array = collection.clone();
            self.patched.push(Patched { array, counts });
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
