//! Finding the tweens that are bound to an actor's nodes.

mod preview;

use engine::ffi;
use engine::quirks::is_auto_name;
use engine::quirks::tweens::{bound_name, rename};
use godot::classes::Tween;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Snapshot;

pub use preview::{Preview, moved_by};

/// The tweens of a batch of actors, by the node that each is bound to.
#[derive(Default)]
pub struct Tweens {
    seen: FxHashSet<InstanceId>,
    by_node: FxHashMap<InstanceId, Vec<Gd<Tween>>>,
}

impl Tweens {
    pub fn of(nodes: impl Iterator<Item = InstanceId>) -> Self {
        let mut tweens = Self::default();
        tweens.look_again(nodes);
        tweens
    }

    /// Looks only among the given tweens.
    pub fn among(tweens: Vec<Gd<Tween>>, nodes: impl Iterator<Item = InstanceId>) -> Self {
        let mut found = Self::default();
        found.add(tweens, nodes);
        found
    }

    /// Adds the tweens made since the last look.
    pub fn look_again(&mut self, nodes: impl Iterator<Item = InstanceId>) {
        let Some(tree) = engine::tree() else { return };
        let tweens: Vec<Gd<Tween>> = tree
            .get_processed_tweens()
            .iter_shared()
            .filter(|tween| self.seen.insert(tween.instance_id()) && tween.is_valid())
            .collect();
        self.add(tweens, nodes);
    }

    /// A tween reveals only the name of its node, and names repeat. So the nodes that could be
    /// meant get unique names for a moment.
    fn add(&mut self, tweens: Vec<Gd<Tween>>, nodes: impl Iterator<Item = InstanceId>) {
        let names: FxHashSet<StringName> = tweens.iter().filter_map(bound_name).collect();
        if names.is_empty() {
            return;
        }
        let candidates: Vec<_> = nodes
            .map(|node| (ffi::get_name(node), node))
            .filter(|(name, _)| names.contains(name))
            .filter_map(|(name, node)| Some((name, engine::node(node)?)))
            .collect();
        let mut by_name = FxHashMap::default();
        for (name, node) in &candidates {
            if !is_auto_name(name) {
                rename(node, &(&format!("wsrf{}", node.instance_id())).into());
            }
            by_name.insert(node.get_name(), node.instance_id());
        }
        for tween in tweens {
            if let Some(node) = bound_name(&tween).and_then(|name| by_name.get(&name)) {
                self.by_node.entry(*node).or_default().push(tween);
            }
        }
        for (name, node) in candidates.iter().filter(|(name, _)| !is_auto_name(name)) {
            rename(node, name);
        }
    }

    pub fn of_node(&self, node: InstanceId) -> &[Gd<Tween>] {
        self.by_node.get(&node).map_or(&[], Vec::as_slice)
    }

    fn within<'a>(&'a self, snapshot: &'a Snapshot) -> impl Iterator<Item = &'a Gd<Tween>> {
        let lists = snapshot.node_ids().filter_map(|id| self.by_node.get(&id));
        lists.flatten()
    }

    /// Notes in a new snapshot which tweens its nodes already have.
    pub fn note_in(&self, snapshot: &mut Snapshot) {
        snapshot.tweens = self.within(snapshot).map(Gd::instance_id).collect();
    }

    /// Kills an actor's tweens, except those that it had at the baseline.
    pub fn stop(&self, baseline: &Snapshot) {
        for tween in self.within(baseline) {
            if !baseline.tweens.contains(&tween.instance_id()) {
                tween.clone().kill();
            }
        }
    }
}

/// Lists the tweens that are running and will come to an end.
pub fn finite() -> Vec<Gd<Tween>> {
    let all = engine::tree().map(|tree| tree.get_processed_tweens());
    let mut all: Vec<_> = all.iter().flat_map(Array::iter_shared).collect();
    all.retain(|tween| tween.is_valid() && tween.is_running() && tween.get_loops_left() > 0);
    all
}

pub fn is_bound(tween: &Gd<Tween>) -> bool {
    bound_name(tween).is_some()
}

impl Snapshot {
    /// Whether the tween was there at the baseline, so that `_ready` will start it again.
    pub fn had_tween(&self, tween: &Gd<Tween>) -> bool {
        self.tweens.contains(&tween.instance_id())
    }
}
