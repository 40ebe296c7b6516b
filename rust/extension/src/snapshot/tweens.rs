//! Finding the tweens that are bound to an actor's nodes.

use engine::quirks::is_auto_name;
use engine::quirks::tweens::{bound_name, rename};
use godot::classes::Tween;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Snapshot;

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

    /// Adds the tweens made since the last look.
    ///
    /// A tween reveals only the name of its node, and names repeat. So the nodes that could be
    /// meant get unique names for a moment.
    pub fn look_again(&mut self, nodes: impl Iterator<Item = InstanceId>) {
        let Some(tree) = engine::tree() else { return };
        let tweens: Vec<Gd<Tween>> = tree
            .get_processed_tweens()
            .iter_shared()
            .filter(|tween| self.seen.insert(tween.instance_id()) && tween.is_valid())
            .collect();
        let names: FxHashSet<StringName> = tweens.iter().filter_map(bound_name).collect();
        if names.is_empty() {
            return;
        }
        let candidates: Vec<_> = nodes
            .filter_map(engine::node)
            .map(|node| (node.get_name(), node))
            .filter(|(name, _)| names.contains(name))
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

/// Runs an actor's finite tweens to their end, so that a gate is not remembered half open.
pub fn finish(baseline: &Snapshot) {
    const LONGER_THAN_ANY: f64 = 1e6;
    let Some(root) = engine::root() else { return };
    for tween in Tweens::of(baseline.node_ids()).within(baseline) {
        if tween.is_running() && tween.get_loops_left() >= 0 {
            let mut tween = tween.clone();
            // The tween's own node may have left the tree already, which would pause the tween.
            tween.bind_node(&root);
            tween.custom_step(LONGER_THAN_ANY);
        }
    }
}
