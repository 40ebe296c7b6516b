//! Script resources from files, such as a shop's wares, that remembered variables hold.
//!
//! Such a resource outlasts its actor, and others may hold it too. So no reset touches it, and all
//! of them share one record, which says how each differs from what it first was.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use engine::ffi;
use godot::classes::ResourceLoader;
use godot::classes::resource_loader::CacheMode;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::world::{Changes, Ledger, Memory, Record, ScopedId, Value, WorldId};

use super::actor::Actor;
use super::reporting;
use super::state::state;
use crate::codec::{self, Decoder, Encoder, References};
use crate::project::files;
use crate::snapshot::{Layout, values};

/// The key of the record, in the world of the autoloads. Its addresses are the resources' paths.
const KEY: &str = "@resources";
/// This label names the file also by its UID.
const FILE: &str = "@file";

type Variables = BTreeMap<String, Value>;

#[derive(Default)]
pub struct Resources {
    /// Each resource with its first values. It is held, or the engine would forget its changes.
    watched: FxHashMap<InstanceId, (Gd<Resource>, Rc<Variables>)>,
    /// These were met in a record, and play may have changed them before.
    met: FxHashMap<InstanceId, Gd<Resource>>,
}

fn resources<R>(borrow: impl FnOnce(&mut Resources) -> R) -> R {
    state(|state| borrow(&mut state.resources))
}

fn record_id() -> ScopedId {
    ScopedId::new(WorldId::default(), KEY)
}

/// Gives a script resource from a file, unless it is watched already.
fn unwatched(id: InstanceId) -> Option<Gd<Resource>> {
    if ffi::get_script(id).is_nil() || resources(|all| all.watched.contains_key(&id)) {
        return None;
    }
    let resource = Gd::<Resource>::try_from_instance_id(id).ok()?;
    (resource.get_path().begins_with("res://") && !resource.is_local_to_scene()).then_some(resource)
}

pub fn note_met(id: InstanceId) {
    if let Some(resource) = unwatched(id) {
        let _same = resources(|all| all.met.insert(id, resource));
    }
}

/// Watches the resources in the baselines of new actors, and writes what was saved of them.
pub fn watch_baselines(actors: &[Rc<Actor>]) {
    watch_met();
    for actor in actors {
        let remembers_all = actor.config().policy.remembers(true) == Memory::Everything;
        if let Some(first) = actor
            .first_baseline()
            .filter(|it| remembers_all || it.has_kept())
        {
            for id in first.assets(!remembers_all) {
                note_met(id);
            }
        }
    }
    // What `_ready` has put into them is no change.
    watch_each(|_| None);
}

/// Watches the resources that records have named. Their files tell what they first were.
pub fn watch_met() {
    let mut files = FxHashMap::default();
    watch_each(|path| {
        let file = path.split("::").next()?;
        let in_file: &mut FxHashMap<_, _> = files
            .entry(file.to_owned())
            .or_insert_with(|| read_file(file));
        in_file.remove(path)
    });
}

/// Reading one resource may meet others inside it.
fn watch_each(mut first_values: impl FnMut(&str) -> Option<Variables>) {
    let mut saved = None;
    while let met = resources(|all| std::mem::take(&mut all.met))
        && !met.is_empty()
    {
        let saved: &Changes = saved.get_or_insert_with(|| state(|it| changes_in(&it.core.ledger)));
        for resource in met.into_keys().filter_map(unwatched) {
            let (path, now) = (resource.get_path().to_string(), read(&resource));
            let first = Rc::new(first_values(&path).unwrap_or_else(|| now.clone()));
            resources(|all| {
                all.watched
                    .insert(resource.instance_id(), (resource.clone(), first.clone()))
            });
            let values = saved.get(&path).into_iter().flatten();
            write(
                &resource,
                &now,
                values.filter(|(name, _)| now.get(*name) == first.get(*name)),
            );
        }
    }
}

/// Lets go of the resources that are unchanged, and that the game no longer holds.
pub fn release_unused() {
    let saved = state(|state| changes_in(&state.core.ledger));
    for (resource, first) in watched() {
        // One reference is the list's, and one is this loop's.
        let is_unused = resource.get_reference_count() <= 2;
        if is_unused
            && !saved.contains_key(&resource.get_path().to_string())
            && changes_of(&resource, &first).is_empty()
        {
            let _released = resources(|all| all.watched.remove(&resource.instance_id()));
        }
    }
}

fn watched() -> Vec<(Gd<Resource>, Rc<Variables>)> {
    resources(|all| all.watched.values().cloned().collect())
}

/// Brings the record in a copy of the ledger up to date. Call it once the actors' records are taken.
pub fn record_in(ledger: &mut Ledger) {
    let mut changes = changes_in(ledger);
    let mut done = FxHashSet::default();
    while resources(|all| !all.met.is_empty() || all.watched.len() > done.len()) {
        watch_met();
        for (resource, first) in watched()
            .iter()
            .filter(|it| done.insert(it.0.instance_id()))
        {
            let (path, mut values) = (resource.get_path().to_string(), changes_of(resource, first));
            changes.remove(&path);
            if !values.is_empty() {
                values.insert(
                    FILE.to_owned(),
                    Value::Asset(Box::new(files::file_ref(&path))),
                );
                changes.insert(path, values);
            }
        }
    }
    ledger.forget(&record_id());
    if !changes.is_empty() {
        let record = Record {
            kept: changes,
            ..Record::default()
        };
        let memory = ledger.worlds.entry(WorldId::default()).or_default();
        Arc::make_mut(memory).records.insert(KEY.into(), record);
    }
}

/// Finds the resources that living actors have got in play, before a load forgets those actors.
pub fn watch_before_load(actors: &[Rc<Actor>]) {
    for actor in actors.iter().filter(|actor| actor.is_alive()) {
        let is_permanent = actor.config().policy.is_permanent(actor.is_consumed());
        if let Some(first) = actor
            .first_baseline()
            .filter(|it| is_permanent || it.has_kept())
        {
            let differences = first.differences(false);
            let remembered = differences.iter().filter(|it| is_permanent || it.kept);
            actor.reference_scope(&first).encode_copies(remembered);
        }
    }
    watch_met();
}

/// Makes every resource what the ledger says. Call it when a load or a new game has replaced that.
pub fn restore() {
    let saved = state(|state| changes_in(&state.core.ledger));
    for (resource, first) in watched() {
        let mut wanted = Variables::clone(&first);
        wanted.extend(
            saved
                .get(&resource.get_path().to_string())
                .cloned()
                .unwrap_or_default(),
        );
        write(&resource, &read(&resource), wanted.iter());
    }
    // The others get their values when an actor or a record brings them.
    let loader = ResourceLoader::singleton();
    for resource in saved.keys().filter_map(|path| loader.get_cached_ref(path)) {
        note_met(resource.instance_id());
    }
    watch_met();
}

/// Gives the record's values under the present path of each resource.
fn changes_in(ledger: &Ledger) -> Changes {
    let saved = ledger
        .record(&record_id())
        .into_iter()
        .flat_map(|record| &record.kept);
    let located = saved.map(|(path, values)| {
        let now = match values.get(FILE) {
            Some(Value::Asset(file)) => files::locate(file),
            _ => None,
        };
        (now.unwrap_or_else(|| path.clone()), values.clone())
    });
    located.collect()
}

fn changes_of(resource: &Gd<Resource>, first: &Variables) -> Variables {
    let mut values = read(resource);
    values.retain(|name, value| first.get(name).is_some_and(|first| first != value));
    values
}

/// Names no node. A variable that points at one is the set-up of a level, and no progress.
struct WithoutNodes {
    has_met_a_node: Cell<bool>,
    notes_assets: bool,
}

impl References for WithoutNodes {
    fn name(&self, object: InstanceId) -> Option<Value> {
        engine::node(object)?;
        self.has_met_a_node.set(true);
        Some(Value::Nil)
    }

    fn find(&self, _: &Value) -> Option<Variant> {
        None
    }

    fn note_asset(&self, asset: &Gd<Resource>) {
        if self.notes_assets {
            note_met(asset.instance_id());
        }
    }
}

fn without_nodes(notes_assets: bool) -> WithoutNodes {
    WithoutNodes {
        has_met_a_node: Cell::new(false),
        notes_assets,
    }
}

fn read(resource: &Gd<Resource>) -> Variables {
    read_with(resource, &without_nodes(true))
}

fn read_with(resource: &Gd<Resource>, references: &WithoutNodes) -> Variables {
    let layout = Layout::of(&resource.clone().upcast());
    let encode = |name: &StringName| {
        let mut encoder = Encoder::new(references);
        let encoded = encoder.encode(&resource.get(name));
        let has_node = references.has_met_a_node.take();
        let mut encoded = encoded.filter(|_| !has_node)?;
        encoder.finish(&mut encoded);
        Some((name.to_string(), encoded))
    };
    layout
        .variables()
        .chain(layout.exported_variables())
        .filter_map(encode)
        .collect()
}

/// Writes the values that differ from those that the resource has `now`.
fn write<'a>(
    resource: &Gd<Resource>,
    now: &Variables,
    wanted: impl Iterator<Item = (&'a String, &'a Value)>,
) {
    let (layout, references) = (Layout::of(&resource.clone().upcast()), without_nodes(true));
    for (name, value) in
        wanted.filter(|(name, value)| now.get(*name).is_some_and(|now| now != *value))
    {
        let name = StringName::from(name);
        let (present, declared) = (resource.get(&name), layout.declared_type(&name));
        let decoded = Decoder::new(&references, [value].into_iter()).decode(value);
        match decoded.and_then(|it| codec::fit(it, declared.unwrap_or(VariantType::NIL), &present))
        {
            Ok(value) if codec::can_be_filled_like(&present, &value) => {
                values::fill(&present, values::items(&value));
            }
            Ok(value) => resource.clone().set(&name, &value),
            Err(why) => reporting::warn(format!(
                "the saved \"{name}\" of {} was skipped: {why}",
                resource.get_path()
            )),
        }
    }
}

/// Loads a file anew, and reads each script resource in it by its path.
fn read_file(file: &str) -> FxHashMap<String, Variables> {
    let mut loader = ResourceLoader::singleton();
    let copy = loader
        .exists(file)
        .then(|| loader.load_ex(file).cache_mode(CacheMode::IGNORE).done());
    let mut waiting = vec![copy.flatten().to_variant()];
    let (mut seen, mut found) = (FxHashSet::default(), FxHashMap::default());
    while let Some(value) = waiting.pop() {
        waiting.extend(values::items(&value));
        let Ok(resource) = value.try_to::<Gd<Resource>>() else {
            continue;
        };
        let path = resource.get_path().to_string();
        if path.split("::").next() != Some(file) || !seen.insert(resource.instance_id()) {
            continue;
        }
        if resource.get_script().is_some() {
            found.insert(path, read_with(&resource, &without_nodes(false)));
            let layout = Layout::of(&resource.clone().upcast());
            waiting.extend(layout.exported_variables().map(|name| resource.get(name)));
        } else if resource.is_class("PackedScene") {
            waiting.push(resource.get("_bundled"));
        }
    }
    found
}
