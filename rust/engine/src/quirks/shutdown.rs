//! On a desktop, a game's nodes have left the tree by the time an extension is told to stop. On the
//! web the order is reversed, since the engine takes the tree apart only as it frees it.
//!
//! The tests are those that quit, such as `saves/test_modes`, when they run on the web.

use godot::prelude::*;

/// Runs `stop` now if the tree is gone, and otherwise once every node has left it.
pub fn after_tree(stop: fn()) {
    match crate::root().filter(|root| root.is_inside_tree()) {
        Some(mut root) => {
            let on_exited = Callable::from_fn("wsrf_stop", move |_| stop());
            root.connect("tree_exited", &on_exited);
        }
        None => stop(),
    }
}
