//! Spawners that count their living actors by `tree_exited` or `tree_exiting`.
//!
//! WSRF removes a node without the game's handlers, so that no reward drops. A spawner that no reset
//! restores would then count it for ever, and never spawn again. So its handler does run.

use std::rc::Rc;

use engine::{Connection, ffi, name};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::Memory;
use wsrf_core::world::actors::Ending;

use super::actor::Actor;
use super::config::Origin;
use super::{departure, entry, identity, registry};
use crate::snapshot::{Difference, Layout, values};

/// For each listener that was looked at, the variable in which it counts.
#[derive(Default)]
pub struct Counters(FxHashMap<InstanceId, Option<StringName>>);

impl Counters {
    /// The objects that count this node, each with the variable in which it does.
    pub fn of(&mut self, node: InstanceId) -> Vec<(InstanceId, StringName)> {
        let connections = exit_signals()
            .into_iter()
            .flat_map(|signal| Connection::games_from(node, &signal));
        connections
            .filter_map(|connection| connection.callable.object_id())
            .filter_map(|listener| {
                Some((
                    listener,
                    self.0
                        .entry(listener)
                        .or_insert_with(|| counter_of(listener))
                        .clone()?,
                ))
            })
            .collect()
    }

    /// Says so if a spawner's count will be saved, although this actor that it counts will not.
    pub fn check_saved_count(&mut self, actor: &Actor) {
        for (spawner, variable) in self.of(actor.node) {
            let Some(spawner) = registry::of_node(spawner) else {
                continue;
            };
            let count = Difference {
                address: ".".to_owned(),
                label: variable.to_string(),
                value: Variant::nil(),
                kept: false,
            };
            if spawner.config().policy.remembers(spawner.is_consumed()) == Memory::Everything
                && spawner
                    .first_baseline()
                    .is_some_and(|first| first.captures(&count))
            {
                let path = spawner.path();
                engine::note_once(
                    format!("count {path}"),
                    format!(
                        "{path} counts spawned actors in `{variable}`. A save keeps that count but not them, so it \
                         would stop spawning after a load. Add `{variable}` to its ignored_properties, or give it the preset Trap."
                    ),
                );
            }
        }
    }
}

/// An enemy that a spawner adds from its first `_process` comes in the same frame as its level, and
/// so looks placed. But it came after the level had settled, and the spawner counts it. Such actors
/// are taken out of `arrivals`, and registered again as spawned.
pub fn take_counted_as_spawned(arrivals: &mut Vec<Rc<Actor>>, added: &[InstanceId]) {
    let mut counters = Counters::default();
    arrivals.retain(|actor| {
        let (config, parent) = (actor.config(), actor.data().placement.parent.id());
        let is_by_timing = actor.data().placement.source.is_none()
            && actor.data().placement.sibling_index.is_none()
            && !config.policy.spawned
            && config.settings.origin == Origin::Auto
            && actor.player.is_none()
            && !super::rebuild::is_under_way()
            && identity::is_fresh(parent)
            && ffi::get_owner(actor.component) == Some(actor.node)
            && !super::tiles::is_tile(actor.node)
            && !identity::has_assigned_id(actor.node);
        let is_counted =
            is_by_timing && !counters.of(actor.node).is_empty() && !added.contains(&parent);
        let Some(component) = is_counted.then(|| actor.component()).flatten() else {
            return true;
        };
        departure::end(actor, Ending::Removed);
        let id = entry::random_id(actor.id.world.clone());
        entry::expect_spawned(actor.node, id);
        let component = component.bind().describe();
        entry::register(component);
        false
    });
}

fn exit_signals() -> [StringName; 2] {
    [name!("tree_exited"), name!("tree_exiting")]
}

/// A listener counts if one of its variables is the number of nodes that it listens to, or a
/// collection that has them.
fn counter_of(listener: InstanceId) -> Option<StringName> {
    let object = ffi::object(listener)?;
    let signals = exit_signals();
    let incoming = ffi::get_incoming_connections(listener)?;
    let sources: Vec<_> = incoming
        .iter_shared()
        .filter_map(|entry| Connection::read_games(&entry))
        .filter(|connection| signals.contains(&connection.signal.name()))
        .filter_map(|connection| connection.signal.object_id())
        .collect();
    let is_source = |item: &Variant| {
        item.object_id_unchecked()
            .is_some_and(|id| sources.contains(&id))
    };
    let layout = Layout::of(&object);
    let counts = |name: &StringName| {
        let value = object.get(name);
        value == (sources.len() as i64).to_variant()
            || is_source(&value)
            || values::items(&value).iter().any(is_source)
    };
    let is_setting =
        |name: &StringName| layout.exported_variables().any(|exported| exported == name);
    let variables = engine::properties_of(&object)
        .into_iter()
        .filter(engine::Property::is_variable);
    variables
        .map(|variable| StringName::from(&variable.name))
        .find(|name| !is_setting(name) && counts(name))
}
