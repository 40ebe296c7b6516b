//! An area connects to `tree_exiting` and `tree_entered` of each body or area in it. Calling those
//! callables makes it report that one alone as leaving or entering, at once, also in a paused game.
//! It reports no second exit when the physics server later finds the body gone.
//!
//! The test is `quirks/test_quirks::test_overlaps`.

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;

use super::callables;
use crate::{Connection, ffi, name};

/// One area's connection to a body or area in it.
struct Overlap {
    area: InstanceId,
    part: InstanceId,
    connection: Connection,
}

impl Overlap {
    fn all(part: InstanceId, signal: &StringName) -> Vec<Self> {
        let read = |connection: Connection| {
            let area = connection.callable.object()?;
            let is_area = area.is_class("Area2D") || area.is_class("Area3D");
            (is_area && !callables::is_the_games(&connection.callable)).then(|| Self {
                area: area.instance_id(),
                part,
                connection,
            })
        };
        let all = Connection::all_from(part, signal).into_iter();
        all.filter_map(read).collect()
    }

    /// Lists the overlaps of a branch with the areas outside it.
    fn around(root: InstanceId) -> Vec<Self> {
        let parts = ffi::branch(root).into_iter();
        let mut all: Vec<_> = parts
            .flat_map(|part| Self::all(part, &name!("tree_exiting")))
            .collect();
        all.retain(|overlap| ffi::lineage(overlap.area).all(|above| above != root));
        all
    }

    /// Whether the area counts the part as inside. Gives `None` once the overlap is over.
    fn is_inside(&self) -> Option<bool> {
        let (mut area, part) = (crate::node(self.area)?, crate::node(self.part)?);
        let is_area = part.is_class("Area2D") || part.is_class("Area3D");
        let question = if is_area {
            "overlaps_area"
        } else {
            "overlaps_body"
        };
        let Connection {
            signal, callable, ..
        } = &self.connection;
        (part.is_inside_tree() && signal.is_connected(callable))
            .then(|| area.call(question, vslice![part]).booleanize())
    }

    fn report(&self) {
        self.connection.callable.call(&[]);
    }
}

/// Areas have seen this part leave, though the physics server may still have it in them.
pub struct Left {
    part: InstanceId,
    guards: [Callable; 2],
}

/// Has every area outside the branch report that it has left, and notes its parts in `left`.
/// Runs game code.
pub fn leave(root: &Gd<Node>, left: &mut Vec<Left>) {
    let overlaps = Overlap::around(root.instance_id());
    let mut parts: Vec<_> = overlaps.iter().map(|overlap| overlap.part).collect();
    parts.dedup();
    for earlier in left.extract_if(.., |it| parts.contains(&it.part)) {
        earlier.remove_guards();
    }
    left.extend(parts.into_iter().filter_map(Left::guard));
    for overlap in overlaps.iter().filter(|it| it.is_inside() == Some(true)) {
        overlap.report();
    }
}

/// Keeps the areas around a branch silent while `work` takes it out of the tree and puts it back.
pub fn unnoticed(root: &Gd<Node>, work: impl FnOnce()) {
    let silenced = silence(&Overlap::around(root.instance_id()));
    work();
    release(silenced);
}

impl Left {
    /// If the part left the tree now, the areas would log an error for its second exit. So two
    /// handlers around theirs have it enter and leave in silence.
    fn guard(part: InstanceId) -> Option<Self> {
        let (mut node, exiting) = (crate::node(part)?, name!("tree_exiting"));
        let silenced = Rc::new(Cell::new(Vec::new()));
        let handed_on = silenced.clone();
        let before = Callable::from_fn("wsrf_before_areas", move |_| {
            let overlaps = unreported(part);
            silenced.set(silence(&overlaps));
            overlaps.iter().for_each(Overlap::report);
        });
        let after = Callable::from_fn("wsrf_after_areas", move |_| release(handed_on.take()));
        node.connect(&exiting, &before);
        for overlap in Overlap::all(part, &exiting) {
            overlap.connection.disconnect();
            overlap.connection.connect_from(&node.clone().upcast());
        }
        node.connect(&exiting, &after);
        let guards = [before, after];
        Some(Self { part, guards })
    }

    /// Has the areas that the part is still in report it as entering. Call it once they have heard
    /// of a physics step with the part at its new place. Runs game code.
    pub fn enter_again(self) {
        for overlap in unreported(self.part) {
            // The handlers of one area may have changed the next.
            if overlap.is_inside() == Some(false) {
                overlap.report();
            }
        }
        self.remove_guards();
    }

    fn remove_guards(self) {
        if let Some(mut node) = crate::node(self.part) {
            for guard in &self.guards {
                node.disconnect(&name!("tree_exiting"), guard);
            }
        }
    }
}

fn unreported(part: InstanceId) -> Vec<Overlap> {
    let mut overlaps = Overlap::all(part, &name!("tree_entered"));
    overlaps.retain(|overlap| overlap.is_inside() == Some(false));
    overlaps
}

fn silence(overlaps: &[Overlap]) -> Vec<InstanceId> {
    let mut silenced = Vec::new();
    for mut area in overlaps.iter().filter_map(|it| crate::node(it.area)) {
        if !area.is_blocking_signals() {
            area.set_block_signals(true);
            silenced.push(area.instance_id());
        }
    }
    silenced
}

fn release(silenced: Vec<InstanceId>) {
    for mut area in silenced.into_iter().filter_map(crate::node) {
        area.set_block_signals(false);
    }
}
