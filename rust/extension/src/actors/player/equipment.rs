//! Readies a player whose weapon, or any other of its first nodes, the game has swapped or moved.

use std::rc::Rc;

use crate::actors::actor::Actor;
use crate::snapshot::{Extent, Overlay, Snapshot};

/// Gives the player the nodes of its baseline again. Returns that baseline, with the overlay that
/// must follow a reset, so that the setters of the persistent variables equip it anew.
pub fn undo(
    actor: &Actor,
    mut baseline: Rc<Snapshot>,
    losses: &Overlay,
    extent: Extent,
) -> (Rc<Snapshot>, Overlay) {
    // A setter may need the lost nodes, and may free them once more.
    let lost = baseline.lost_nodes();
    baseline = actor.with_lost_nodes_remade(baseline, losses);
    let undone = baseline.undo_setters(&lost, extent);
    baseline = actor.with_lost_nodes_remade(baseline, losses);
    baseline.undo_swaps(&undone);
    let redo = Some(undone.redo).filter(|_| extent == Extent::Resettable);
    (baseline, redo.unwrap_or_default())
}
