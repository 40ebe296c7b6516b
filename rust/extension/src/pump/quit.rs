//! Notices that the game quits while all of it is still in the tree.
//!
//! The engine has no signal for that. But the root's children leave newest first, so a node that
//! is kept as the newest is the first to know.

use godot::classes::node::InternalMode;
use godot::prelude::*;
use wsrf_core::ops::Progress;
use wsrf_core::world::Ledger;

use crate::project::settings;
use crate::{actors, ops};

#[derive(Default)]
struct Watch {
    is_wanted: bool,
    is_newest: bool,
    node: Option<InstanceId>,
}

engine::shared!(fn watch() -> Watch);

/// Makes sure that the saves not yet captured are, should the game quit first.
pub fn watch_quit() {
    watch(|watch| watch.is_wanted = true);
}

/// A game always finishes its frame before it quits, so this is soon enough.
pub fn end_frame() {
    let due = watch(|watch| (watch.is_wanted && !watch.is_newest).then_some(watch.node));
    let Some((known, mut root)) = due.and_then(|known| Some((known, engine::root()?))) else {
        return;
    };
    let mut node = known
        .and_then(engine::node)
        .unwrap_or_else(|| make_node(&mut root));
    if node.is_inside_tree() {
        node.set_block_signals(true);
        root.remove_child(&node);
        node.set_block_signals(false);
    }
    root.add_child_ex(&node).internal(InternalMode::BACK).done();
    let node = Some(node.instance_id());
    watch(|watch| (watch.node, watch.is_newest) = (node, true));
}

fn make_node(root: &mut Gd<Node>) -> Gd<Node> {
    let mut node = Node::new_alloc();
    node.set_name("WSRFQuitWatch");
    let overtaken = |_: &[&Variant]| watch(|watch| watch.is_newest = false);
    root.connect(
        "child_entered_tree",
        &Callable::from_fn("wsrf_overtaken", overtaken),
    );
    node.connect(
        "tree_exiting",
        &Callable::from_fn("wsrf_quitting", |_| quitting()),
    );
    node
}

fn quitting() {
    ops::flush_saves();
    if settings::save_on_quit() && has_been_played(&actors::capture(), &ops::progress()) {
        ops::save_before_quit();
    }
}

/// Closing the game on its title screen must not put an empty save in place of the real one.
fn has_been_played(ledger: &Ledger, progress: &Progress) -> bool {
    let mut levels = ledger.worlds.iter().filter(|(id, _)| !id.is_empty());
    !progress.players.is_empty()
        || !progress.sites.is_empty()
        || levels.any(|(_, level)| level.records.values().any(|record| !record.is_blank()))
}
