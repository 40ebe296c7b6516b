//! Keeps nodes out of one physics step.
//!
//! The nodes are switched off only within that step, so no baseline, record or save sees it.

use godot::prelude::*;

use crate::state::switched_off;

/// This selects among a node's two kinds of physics processing.
#[derive(Clone, Copy)]
pub struct Processing {
    /// This is the script's `_physics_process`.
    pub script: bool,
    /// This is what the node's engine class does in each step.
    pub engine: bool,
}

/// Call this at the start of a physics step. The node is switched on again when the step ends.
pub fn skip_physics_step(node: &Gd<Node>, skipped: Processing) {
    let was_on = Processing {
        script: skipped.script && node.is_physics_processing(),
        engine: skipped.engine && node.is_physics_processing_internal(),
    };
    if !was_on.script && !was_on.engine {
        return;
    }
    switch(node.clone(), was_on, false);
    let is_first = switched_off(|nodes| {
        nodes.push((node.instance_id(), was_on));
        nodes.len() == 1
    });
    if is_first {
        crate::defer(end_skipped_step);
    }
}

/// Switches the nodes on again. Deferred work that reads nodes calls this first, since that work may
/// run before the call that [`skip_physics_step`] deferred.
pub fn end_skipped_step() {
    for (id, was_on) in switched_off(std::mem::take) {
        if let Some(node) = crate::node(id) {
            switch(node, was_on, true);
        }
    }
}

fn switch(mut node: Gd<Node>, which: Processing, is_on: bool) {
    if which.script {
        node.set_physics_process(is_on);
    }
    if which.engine {
        node.set_physics_process_internal(is_on);
    }
}
