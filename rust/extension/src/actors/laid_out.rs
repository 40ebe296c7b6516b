//! Pickups that a level lays out a moment after it starts.
//!
//! They count as spawned, so WSRF brings them back, and the level then adds them again. Each record
//! therefore has the values with which its actor came. A newcomer with the same values takes over
//! that record, and the copy that WSRF made is removed.

use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::world::actors::Actors;
use wsrf_core::world::{Changes, ScopedId, Value};

use super::actor::Actor;
use super::references::name_node;
use super::state::state;
use super::{registry, worlds};
use crate::project::{files, markers};
use crate::snapshot::Layout;

/// The labels of what is no property. They are under the address `.`.
const SCENE: &str = "@scene";
const PARENT: &str = "@parent";
const POSITION: &str = "@position";
/// The physics steps since the level or room started.
const STEP: &str = "@step";

#[derive(Default)]
pub struct Visit {
    /// The physics step in which a level or room last started.
    began: u64,
    /// The actors that the level has added in this visit.
    added: FxHashSet<ScopedId>,
}

pub fn begin_visit() {
    let began = Engine::singleton().get_physics_frames();
    state(|state| {
        state.visit = Visit {
            began,
            added: FxHashSet::default(),
        }
    });
}

/// Call this for a spawned actor that will be remembered, before it claims its record.
pub fn recognize(actor: &Actor) {
    let Some(values) = start_values(actor) else {
        return;
    };
    if let Some(earlier) = find_earlier(actor, &values) {
        if let Some(copy) = registry::find_registered(&earlier).and_then(|copy| copy.node()) {
            super::unload(&copy);
        }
        state(|state| state.core.ledger.hand_over(&earlier, &actor.id));
    }
    state(|state| state.visit.added.insert(actor.id.clone()));
    actor.extras_mut().laid_out = Some(values);
}

/// Whether an earlier visit has left a record of this very pickup.
pub fn is_known(actor: &Actor) -> bool {
    start_values(actor).is_some_and(|values| find_earlier(actor, &values).is_some())
}

/// `None` after the level's first second, and where no script could have laid the actor out.
fn start_values(actor: &Actor) -> Option<Changes> {
    let engine = Engine::singleton();
    let step = engine.get_physics_frames() - state(|state| state.visit.began);
    if step > engine.get_physics_ticks_per_second().unsigned_abs().into() {
        return None;
    }
    let node = actor.node()?;
    let parent = node.get_parent()?;
    let has_script = above(&node).any(|above| above.get_script().is_some());
    if !has_script
        && !engine::children(&parent)
            .iter()
            .any(|sibling| !markers::is_actor(sibling) && may_await(sibling))
    {
        return None;
    }
    let mut values = actor
        .extra(|extras| Some(extras.spawned_with.clone()))
        .unwrap_or_default();
    let own = [
        (SCENE, Value::Asset(Box::new(files::scene_of(&node)?))),
        (
            PARENT,
            Value::Node(Box::new(name_node(&parent, &actor.id.world)?)),
        ),
        (POSITION, Value::String(node.get("position").to_string())),
        (STEP, Value::Int(step.cast_signed())),
    ];
    values
        .entry(".".to_owned())
        .or_default()
        .extend(own.map(|(label, value)| (label.to_owned(), value)));
    Some(values)
}

/// The nodes above this one, up to the root of its world.
fn above(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    let top = worlds::world_of(node).and_then(|world| engine::ffi::get_parent(world.root));
    engine::lineage(node)
        .skip(1)
        .take_while(move |above| Some(above.instance_id()) != top)
}

fn may_await(node: &Gd<Node>) -> bool {
    Layout::of(&node.clone().upcast()).may_have_pending_work
}

fn find_earlier(actor: &Actor, values: &Changes) -> Option<ScopedId> {
    let mut earlier: Vec<(ScopedId, Changes)> = state(|state| {
        let spawns = state
            .core
            .ledger
            .spawns()
            .filter(|(id, _)| id.world == actor.id.world);
        spawns
            .filter_map(|(id, record)| Some((id, record.spawn.as_ref()?.laid_out.clone()?)))
            .collect()
    });
    let of_copy = |copy: &Rc<Actor>| {
        Some((
            copy.id.clone(),
            copy.extra(|extras| extras.laid_out.clone())?,
        ))
    };
    let copies = registry::select(Actors::holders);
    earlier.extend(
        copies
            .iter()
            .filter(|copy| copy.id.world == actor.id.world)
            .filter_map(of_copy),
    );
    earlier.retain(|(id, _)| !state(|state| state.visit.added.contains(id)));
    earlier.sort_by(|(one, _), (other, _)| one.cmp(other));

    let own = |values: &Changes, label: &str| values.get(".")?.get(label).cloned();
    let without_step = |values: &Changes| {
        let mut values = values.clone();
        values.get_mut(".").and_then(|own| own.remove(STEP));
        values
    };
    let is_equal = |old: &Changes| without_step(old) == without_step(values);
    // A level may roll the places anew, but its `await` then ends in the same step each time.
    let level_awaits = actor
        .node()
        .is_some_and(|node| above(&node).any(|above| may_await(&above)));
    let came_alike = |old: &Changes| {
        level_awaits
            && [SCENE, PARENT, STEP]
                .iter()
                .all(|label| own(old, label) == own(values, label))
    };
    let found = earlier.iter().find(|(_, old)| is_equal(old));
    found
        .or_else(|| earlier.iter().find(|(_, old)| came_alike(old)))
        .map(|(id, _)| id.clone())
}
