//! The data that some nodes and scripts hold now, and what holds what. Each piece is read once.

use std::hash::Hasher;
use std::ops::Range;
use std::rc::Rc;

use engine::ffi;
use engine::quirks::{DataId, getter_name, variables_without_getters};
use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Held;
use crate::project;
use crate::snapshot::digest::Digest;
use crate::snapshot::values::{self, is_data};
use crate::snapshot::{Layout, cache, scripts};

#[derive(Default)]
pub struct Graph {
    pub entries: Vec<Entry>,
    /// Whether any script variable that was read could hold data.
    pub has_variables: bool,
    /// Each link has the key, index or name under which the data is held, and that data's entry.
    links: Vec<(Variant, usize)>,
    by_id: FxHashMap<DataId, usize>,
    explored: usize,
    /// Whether the nodes may not be ready, so that no getter must run.
    is_early: bool,
    takes_fingerprints: bool,
    /// The scripts of the nodes and objects that were read.
    scripts: Vec<Gd<Script>>,
    script_ids: FxHashSet<InstanceId>,
}

pub struct Entry {
    pub id: DataId,
    /// A node is not held.
    pub held: Option<Held>,
    links: Range<usize>,
    /// That of a collection, if it was taken as the collection was read.
    fingerprint: Option<u64>,
}

impl Graph {
    pub fn early() -> Self {
        Self {
            is_early: true,
            ..Self::default()
        }
    }

    /// Makes a graph that gives each collection's fingerprint without reading it again.
    pub fn with_fingerprints() -> Self {
        Self {
            takes_fingerprints: true,
            ..Self::default()
        }
    }

    /// Gives `None` for a node.
    pub fn fingerprint(&self, entry: usize) -> Option<u64> {
        let entry = &self.entries[entry];
        let read = || Some(fingerprint(&entry.held.as_ref()?.value));
        entry.fingerprint.or_else(read)
    }

    pub fn find(&self, id: DataId) -> Option<usize> {
        self.by_id.get(&id).copied()
    }

    pub fn links_of(&self, entry: usize) -> &[(Variant, usize)] {
        &self.links[self.entries[entry].links.clone()]
    }

    pub fn held_by(&self, entry: usize) -> impl Iterator<Item = usize> {
        self.links_of(entry).iter().map(|(_, inner)| *inner)
    }

    pub fn add_node(&mut self, node: InstanceId) -> usize {
        self.add(DataId::Object(node), None)
    }

    fn add_data(&mut self, value: Variant) -> Option<usize> {
        let held = Held::of(value)?;
        Some(self.add(held.id, Some(held)))
    }

    fn add(&mut self, id: DataId, held: Option<Held>) -> usize {
        *self.by_id.entry(id).or_insert_with(|| {
            self.entries.push(Entry {
                id,
                held,
                links: 0..0,
                fingerprint: None,
            });
            self.entries.len() - 1
        })
    }

    /// Reads all that was added, and all that it holds, except the data that `enters` refuses.
    pub fn explore(&mut self, enters: impl Fn(&Held) -> bool) {
        while let Some(entry) = self.entries.get(self.explored) {
            let contents = match (entry.id, &entry.held) {
                (_, Some(held)) if !enters(held) => Vec::new(),
                (DataId::Object(object), _) => self.read_object(object),
                (_, None) => Vec::new(),
                (_, Some(held)) => {
                    let (kind, items) = (held.value.get_type(), values::items(&held.value));
                    self.entries[self.explored].fingerprint =
                        self.takes_fingerprints.then(|| fingerprint_of(&items));
                    keyed_data(kind, &items)
                }
            };
            let start = self.links.len();
            for (key, value) in contents {
                if let Some(inner) = self.add_data(value) {
                    self.links.push((key, inner));
                }
            }
            self.entries[self.explored].links = start..self.links.len();
            self.explored += 1;
        }
    }

    /// Explores everything, and then the static variables and constants of every loaded script.
    /// Gives the entries of those scripts.
    pub fn explore_with_scripts(&mut self) -> Vec<usize> {
        self.explore(|_| true);
        self.scripts.splice(..0, project::scripts::loaded());
        let mut found = Vec::new();
        while !self.scripts.is_empty() {
            for script in std::mem::take(&mut self.scripts) {
                found.extend(self.add_data(script.to_variant()));
            }
            self.explore(|_| true);
        }
        found
    }

    fn read_object(&mut self, id: InstanceId) -> Vec<(Variant, Variant)> {
        let Some(object) = ffi::object(id) else {
            return Vec::new();
        };
        let named = |name: &StringName, value| is_data(&value).then(|| (name.to_variant(), value));
        let mut contents = Vec::new();
        if !ffi::get_script(id).is_nil() {
            let layout = Layout::of(&object);
            let mut names = layout.object_variables().peekable();
            let has_variables = names.peek().is_some();
            self.has_variables |= has_variables;
            let avoids_getters = self.is_early && has_variables && layout.may_hide_getters();
            let stored = avoids_getters
                .then(|| variables_without_getters(&object))
                .flatten();
            match stored {
                Some(stored) => {
                    contents.extend(names.filter_map(|it| named(it, ffi::entry(&stored, it))));
                }
                None if avoids_getters && !id.is_ref_counted() => {}
                None => contents.extend(names.filter_map(|it| named(it, ffi::get(id, it)))),
            }
            for script in layout.script.iter().filter(|_| !self.is_early) {
                if self.script_ids.insert(script.instance_id_unchecked()) {
                    self.scripts.extend(scripts::lineage(script));
                }
            }
        } else if let Ok(script) = object.clone().try_cast::<Script>() {
            let names = static_names(&script);
            contents.extend(names.iter().filter_map(|it| named(it, ffi::get(id, it))));
        }
        let metadata = (!self.is_early).then(|| ffi::get_meta_list(id)).flatten();
        for name in metadata.iter().flat_map(AnyArray::iter_shared) {
            let name = StringName::from(&format!("metadata/{name}"));
            contents.extend(named(&name, ffi::get(id, &name)));
        }
        contents
    }
}

/// Lists the data in a collection. The key of an entry is null unless it is a plain value.
fn keyed_data(kind: VariantType, items: &[Variant]) -> Vec<(Variant, Variant)> {
    let is_array = kind == VariantType::ARRAY;
    let key = |at: usize| match at % 2 {
        _ if is_array => (at as i64).to_variant(),
        1 if DataId::of(&items[at - 1]).is_none() => items[at - 1].clone(),
        _ => Variant::nil(),
    };
    let data = items.iter().enumerate().filter(|(_, item)| is_data(item));
    data.map(|(at, item)| (key(at), item.clone())).collect()
}

/// Lists a script's static variables that have no getter, and its constants that are data.
fn static_names(script: &Gd<Script>) -> Rc<[StringName]> {
    let id = script.instance_id_unchecked();
    cache::static_names(|all| all.get(&id).cloned()).unwrap_or_else(|| {
        let methods = scripts::methods(script);
        let variables = engine::properties(script.get_property_list())
            .into_iter()
            .filter(|it| it.is_variable() && !methods.contains(&getter_name(&it.name)))
            .map(|variable| StringName::from(&variable.name));
        let constants = script.clone().get_script_constant_map();
        let constants = constants.iter_shared().filter(|(_, value)| is_data(value));
        let constants = constants.map(|(name, _)| StringName::from(&name.to_string()));
        let names: Rc<[_]> = variables.chain(constants).collect();
        cache::static_names(|all| all.insert(id, names.clone()));
        names
    })
}

/// Yields a node's children, the internal ones too.
pub fn all_children(node: InstanceId) -> impl Iterator<Item = InstanceId> {
    let indexes = 0..ffi::get_child_count_with_internal(node);
    indexes.filter_map(move |index| ffi::get_child_with_internal(node, index))
}

/// Marks all that can be reached from the marked entries of a graph.
pub fn spread<I: Iterator<Item = usize>>(marks: &mut [bool], next: impl Fn(usize) -> I) {
    let mut waiting: Vec<_> = (0..marks.len()).filter(|at| marks[*at]).collect();
    while let Some(at) = waiting.pop() {
        waiting.extend(next(at).filter(|inner| !std::mem::replace(&mut marks[*inner], true)));
    }
}

/// Hashes the plain values that a collection or an object holds itself. Other data counts only by
/// its place.
pub fn fingerprint(data: &Variant) -> u64 {
    let values = match data.object_id_unchecked() {
        None => values::items(data),
        Some(id) if ffi::get_script(id).is_nil() => Vec::new(),
        Some(id) => ffi::object(id).map_or_else(Vec::new, |object| {
            let layout = Layout::of(&object);
            layout.variables().map(|name| ffi::get(id, name)).collect()
        }),
    };
    fingerprint_of(&values)
}

fn fingerprint_of(values: &[Variant]) -> u64 {
    let mut hasher = Digest::default();
    for value in values {
        hasher.write_u32(if is_data(value) { 1 } else { value.hash_u32() });
    }
    hasher.finish()
}
