//! Skips the `_physics_process` of a player that waits with no floor under it, whose script would
//! gather fall speed.
//!
//! The nodes are switched off only within each physics step, so no baseline, record or save sees it.

use engine::shared;
use godot::prelude::*;

const STEP: &str = "physics_frame";

shared!(fn switched_off() -> Vec<InstanceId>);

/// Lasts until it is dropped.
pub struct Stillness(Callable);

impl Stillness {
    pub fn of(nodes: Vec<InstanceId>) -> Self {
        let skip = Callable::from_fn("wsrf_skip_step", move |_| skip_step(&nodes));
        if let Some(mut tree) = engine::tree() {
            tree.connect(STEP, &skip);
        }
        Self(skip)
    }
}

impl Drop for Stillness {
    fn drop(&mut self) {
        if let Some(mut tree) = engine::tree().filter(|tree| tree.is_connected(STEP, &self.0)) {
            tree.disconnect(STEP, &self.0);
        }
    }
}

fn skip_step(nodes: &[InstanceId]) {
    for mut node in nodes.iter().copied().filter_map(engine::node) {
        if node.is_physics_processing() {
            node.set_physics_process(false);
            switched_off(|nodes| nodes.push(node.instance_id()));
        }
    }
    engine::defer(end_skipped_step);
}

/// The pump calls this too, since its own deferred call may come first.
pub fn end_skipped_step() {
    let nodes = switched_off(std::mem::take).into_iter();
    (nodes.filter_map(engine::node)).for_each(|mut node| node.set_physics_process(true));
}
