//! A phone or a browser may end a suspended game without a word, so that game is saved at once.
//!
//! No frame may follow, and the pump can't run inside the engine's notification. So the save is made
//! here, and its operation only reports it.

use std::future::ready;
use std::task::{Context, Poll, Waker};

use godot::classes::Os;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::tasks::saves;
use crate::ops::machine;
use crate::project::SaveMode;
use crate::requests::{self, Work};
use crate::saving;

/// Only a node hears that the game is suspended.
#[derive(GodotClass)]
#[class(init, internal, base = Node, rename = WSRFQuitWatch)]
pub struct Listener {
    base: Base<Node>,
}

#[godot_api]
impl INode for Listener {
    fn on_notification(&mut self, what: NodeNotification) {
        // A player who turns from a page may not come back to it.
        let is_suspended = what == NodeNotification::APPLICATION_PAUSED
            || (what == NodeNotification::WM_WINDOW_FOCUS_OUT
                && Os::singleton().has_feature("web"));
        if is_suspended {
            let _allows_reentry = self.base_mut();
            save();
        }
    }
}

pub fn save() {
    engine::panics::contain(save_if_wanted);
}

fn save_if_wanted() {
    let Some(slot) = requests::autosave::slot_on_quit() else {
        return;
    };
    // A rest or a trip that is half done is saved when it has ended, if the game gets that far.
    if machine(|machine| machine.is_half_way()) {
        return requests::autosave::save_to(&slot);
    }
    machine(|machine| machine.autosave.note_save());
    requests::autosave::report(save_at_once(slot));
}

/// Returns what is left to wait for, which is a hook that awaits or the browser's answer.
fn save_at_once(slot: String) -> Work {
    let save_data = saves::capture_for(&slot, None);
    let routes = SaveMode::current().routes();
    let mut write = Box::pin(saves::write_to(slot, routes, save_data));
    let mut poll = || write.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    let mut outcome = poll();
    if outcome.is_pending() {
        outcome = saving::wait_for_writes().map_or_else(|why| Poll::Ready(Err(why)), |()| poll());
    }
    match outcome {
        Poll::Ready(outcome) => Box::pin(ready(outcome)),
        Poll::Pending => write,
    }
}
