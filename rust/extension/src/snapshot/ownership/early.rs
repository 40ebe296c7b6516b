//! Notes what an actor alone holds, before the level has wired it up. A HUD that is given the
//! actor's data afterwards does not take it over.

use engine::quirks::DataId;
use engine::{Link, ffi};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::Held;
use super::graph::{Graph, all_children, spread};
use super::held::Claim;
use crate::project::markers::has_component;
use crate::snapshot::classes::filters;
use crate::snapshot::state::state;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Entering,
    Ready,
}

/// What is noted about the actors that have no baseline yet.
#[derive(Default)]
pub struct Notes {
    /// The claims are on the data, and last while it is held.
    claimed: Vec<Held>,
    /// The shared data that each actor had as its `_ready` ended.
    shared_when_ready: FxHashSet<(InstanceId, DataId)>,
}

/// Returns false if no variable of the actor can hold data.
pub fn note_early(actor: InstanceId, moment: Moment) -> bool {
    let mut graph = Graph::early();
    for node in own_nodes(actor)
        .into_iter()
        .filter(|node| !ffi::get_script(*node).is_nil())
    {
        graph.add_node(node);
    }
    // What another actor has claimed is not read again, or each would read a whole shared table.
    graph.explore(|held| {
        let is_anothers = held.is_claimed() && held.claim_of(actor).is_none();
        !held.is_known_as_shared(actor) && (!is_anothers || held.holders() == 1) && is_ownable(held)
    });
    if graph.entries.iter().all(|entry| entry.held.is_none()) {
        return graph.has_variables;
    }
    let mut references = vec![0; graph.entries.len()];
    for inner in (0..graph.entries.len()).flat_map(|entry| graph.held_by(entry)) {
        references[inner] += 1;
    }
    let mut is_shared: Vec<_> = std::iter::zip(&graph.entries, references)
        .map(|(entry, count)| entry.held.as_ref().is_some_and(|it| it.holders() > count))
        .collect();
    spread(&mut is_shared, |entry| graph.held_by(entry));
    let link = Link::to(actor);
    for (entry, is_shared) in graph.entries.into_iter().zip(is_shared) {
        let Some(held) = entry.held else { continue };
        let claim = match (is_shared, moment) {
            (false, Moment::Entering) => Claim::Made,
            (false, Moment::Ready) => Claim::Own,
            (true, Moment::Entering) => Claim::Brought,
            (true, Moment::Ready) => Claim::Acquired,
        };
        if !held.is_claimed() || (!is_shared && !held.is_owned_by(actor)) {
            held.set_claim(Some((link.clone(), claim)));
        }
        state(|state| {
            if claim == Claim::Acquired {
                state.early.shared_when_ready.insert((actor, held.id));
            }
            state.early.claimed.push(held);
        });
    }
    true
}

/// Whether the actor got this shared data only after its `_ready`. A successor can't get it by itself.
pub fn was_given(actor: InstanceId, data: &Held) -> bool {
    !state(|state| state.early.shared_when_ready.contains(&(actor, data.id)))
}

/// Call this once the actors that entered have their baselines.
pub fn forget_early_notes() {
    let _forgotten = state(|state| std::mem::take(&mut state.early));
}

fn own_nodes(actor: InstanceId) -> Vec<InstanceId> {
    let (mut nodes, mut read) = (Vec::with_capacity(16), 0);
    nodes.push(actor);
    while let Some(node) = nodes.get(read).copied() {
        nodes.extend(all_children(node).filter(|child| !has_component(*child)));
        read += 1;
    }
    nodes
}

fn is_ownable(held: &Held) -> bool {
    match held.id {
        DataId::Collection(_) => true,
        DataId::Object(id) => ffi::object(id).is_some_and(|object| filters::is_own(&object)),
    }
}
