//! Pickups that a level lays out a moment after it starts.
//!
//! They count as spawned, so WSRF brings them back, and the level then adds them again. Each record
//! therefore has the values with which its actor came. A newcomer with the same values takes over
//! that record, and the copy that WSRF made is removed.

use std::rc::Rc;

use engine::ffi;
use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::world::actors::Actors;
use wsrf_core::world::{Changes, Ledger, Record, ScopedId, Value};

use super::actor::Actor;
use super::config::ActorConfig;
use super::references::name_node;
use super::state::state;
use super::{registry, spawned, worlds};
use crate::project::{files, markers};
use crate::snapshot::Layout;

/// These labels name what is no property. They are under the address `.`.
const SCENE: &str = "@scene";
const PARENT: &str = "@parent";
const POSITION: &str = "@position";
/// This one holds the physics steps since the level or room started.
const STEP: &str = "@step";

#[derive(Default)]
pub struct Visit {
    /// The physics step in which a level or room last started.
    began: u64,
    /// The loot that the game itself has added, each with its parent.
    added: FxHashMap<ScopedId, InstanceId>,
    /// The records of those that an `await` has laid out, as they came.
    as_they_came: FxHashMap<ScopedId, (Record, Rc<ActorConfig>)>,
    /// The laid-out pickups of earlier visits, by each of their [`likenesses`]. It is made when
    /// first needed.
    earlier: Option<FxHashMap<String, Vec<ScopedId>>>,
    /// How often WSRF has brought back loot with the same values since the level started.
    brought_back: FxHashMap<String, u32>,
}

/// A level or a room has entered the tree.
pub fn begin_visit() {
    let began = Engine::singleton().get_physics_frames();
    let mut added = state(|state| std::mem::take(&mut state.visit.added));
    // The nodes of a level that the game puts back are still to enter the tree.
    added.retain(|_, parent| {
        engine::node(*parent).is_some_and(|parent| {
            !engine::is_leaving(&parent) && engine::lineage(&parent).any(|it| it.is_inside_tree())
        })
    });
    state(|state| {
        let mut as_they_came = std::mem::take(&mut state.visit.as_they_came);
        as_they_came.retain(|id, _| added.contains_key(id));
        state.visit = Visit {
            began,
            added,
            as_they_came,
            ..Visit::default()
        }
    });
}

/// Call this for each piece of loot that arrives, before it claims its record.
pub fn recognize(actor: &Actor) {
    let Some((node, values)) = start_values(actor) else {
        return;
    };
    let [likeness, _] = likenesses(&actor.id, &values);
    if state(|state| state.core.ledger.record(&actor.id).is_some()) {
        return state(|state| *state.visit.brought_back.entry(likeness).or_default() += 1);
    }
    if !is_starting() {
        return check_multiplying(&node, &likeness);
    }
    if let Some(earlier) = find_earlier(actor, &node, &values) {
        if let Some(copy) = registry::find_registered(&earlier).and_then(|copy| copy.node()) {
            super::unload(&copy);
        }
        state(|state| state.core.ledger.hand_over(&earlier, &actor.id));
    }
    let parent = actor.placement().parent.id();
    state(|state| state.visit.added.insert(actor.id.clone(), parent));
    actor.extras_mut().laid_out = Some(values);
    let lays_out = |node| !markers::has_component(node) && may_await(node);
    if let Some(first) = actor
        .first_baseline()
        .filter(|_| above(&node).any(lays_out))
    {
        let mut record = Record::default();
        spawned::describe(actor, &first, &mut record);
        let entry = (record, actor.config());
        state(|state| state.visit.as_they_came.insert(actor.id.clone(), entry));
    }
}

/// A save from before the level had laid out its pickups lacks them, and a level that stays loaded
/// won't add them again. So a load of such a save gets them as they came.
pub fn add_missing(ledger: &mut Ledger) {
    let (pickups, parents) =
        state(|state| (state.visit.as_they_came.clone(), state.visit.added.clone()));
    if pickups.is_empty() {
        return;
    }
    let likenesses_of = |id: &ScopedId, record: &Record| {
        Some(likenesses(id, record.spawn.as_ref()?.laid_out.as_ref()?))
    };
    let saved = ledger
        .spawns()
        .filter_map(|(id, record)| likenesses_of(&id, record));
    let saved: FxHashSet<_> = saved.flatten().collect();
    for (id, (mut record, config)) in pickups {
        let parent = parents.get(&id).copied().and_then(engine::node);
        if parent.is_some_and(|parent| engine::is_present(&parent))
            && ledger.record(&id).is_none()
            && likenesses_of(&id, &record)
                .is_some_and(|own| !own.iter().any(|it| saved.contains(it)))
        {
            record.since = ledger.clock();
            ledger.remember(&id, record, &config.policy);
        }
    }
}

/// Whether an earlier visit has left a record of this very pickup.
pub fn is_known(actor: &Actor) -> bool {
    is_starting()
        && start_values(actor)
            .is_some_and(|(node, values)| find_earlier(actor, &node, &values).is_some())
}

fn steps_since_start() -> u64 {
    Engine::singleton().get_physics_frames() - state(|state| state.visit.began)
}

pub fn steps_in_a_second() -> u64 {
    let steps = Engine::singleton().get_physics_ticks_per_second();
    steps.unsigned_abs().into()
}

pub fn is_starting() -> bool {
    steps_since_start() <= steps_in_a_second()
}

/// One equal piece of loot may be chance. More of them are likely the level's own, added too late
/// to be recognized.
fn check_multiplying(node: &Gd<Node>, likeness: &str) {
    if state(|state| {
        state
            .visit
            .brought_back
            .get(likeness)
            .is_some_and(|count| *count > 1)
    }) {
        engine::note_once(
            format!("laid out {}", node.get_scene_file_path()),
            format!(
                "{} is just like loot that WSRF has brought back there. If the level adds it on each visit, it \
                 multiplies. Call WSRF.assign_id(node, id) before add_child.",
                engine::describe(node)
            ),
        );
    }
}

/// `None` where no script could have laid the actor out.
fn start_values(actor: &Actor) -> Option<(Gd<Node>, Changes)> {
    let node = actor.node()?;
    let parent = node.get_parent()?;
    let is_spawner = |sibling: InstanceId| !markers::has_component(sibling) && may_await(sibling);
    if above(&node).all(|above| ffi::get_script(above).is_nil())
        && !(is_starting() && ffi::children(parent.instance_id()).any(is_spawner))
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
        (STEP, Value::Int(steps_since_start().cast_signed())),
    ];
    values
        .entry(".".to_owned())
        .or_default()
        .extend(own.map(|(label, value)| (label.to_owned(), value)));
    Some((node, values))
}

/// The nodes above this one, up to the root of its world.
pub fn above(node: &Gd<Node>) -> impl Iterator<Item = InstanceId> {
    let top = worlds::world_of(node).and_then(|world| ffi::get_parent(world.root));
    ffi::lineage(node.instance_id())
        .skip(1)
        .take_while(move |above| Some(*above) != top)
}

pub fn may_await(node: InstanceId) -> bool {
    ffi::object(node).is_some_and(|node| Layout::of(&node).may_have_pending_work)
}

/// Gives two texts: one that pickups with equal values share, and one that those of the same scene,
/// parent and physics step share. Neither is ever saved.
fn likenesses(id: &ScopedId, values: &Changes) -> [String; 2] {
    let mut values = values.clone();
    let own = values.entry(".".to_owned()).or_default();
    let timing = format!(
        "{:?}",
        (&id.world, own.remove(STEP), own.get(SCENE), own.get(PARENT))
    );
    [format!("{:?}", (&id.world, values)), timing]
}

fn find_earlier(actor: &Actor, node: &Gd<Node>, values: &Changes) -> Option<ScopedId> {
    let mut earlier = state(|state| state.visit.earlier.take()).unwrap_or_else(index_earlier);
    // A level may roll the places anew, but its `await` then ends in the same step each time.
    let ways = if above(node).any(may_await) { 2 } else { 1 };
    let is_left =
        |id: &ScopedId| super::is_known(id) && !state(|state| state.visit.added.contains_key(id));
    let found = likenesses(&actor.id, values)
        .iter()
        .take(ways)
        .find_map(|likeness| {
            let ids = earlier.get_mut(likeness)?;
            while ids.pop_if(|id| !is_left(id)).is_some() {}
            ids.last().cloned()
        });
    state(|state| state.visit.earlier = Some(earlier));
    found
}

fn index_earlier() -> FxHashMap<String, Vec<ScopedId>> {
    let mut pickups: Vec<_> = state(|state| {
        let spawns = state.core.ledger.spawns();
        spawns
            .filter_map(|(id, record)| Some((id, record.spawn.as_ref()?.laid_out.clone()?)))
            .collect()
    });
    for copy in registry::select(Actors::holders) {
        pickups.extend(copy.extra(|extras| Some((copy.id.clone(), extras.laid_out.clone()?))));
    }
    let mut index = FxHashMap::<_, Vec<_>>::default();
    for (id, values) in pickups {
        for likeness in likenesses(&id, &values) {
            index.entry(likeness).or_default().push(id.clone());
        }
    }
    index
}
