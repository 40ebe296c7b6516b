//! A phone or a browser may end a suspended game without a word, so that game is saved at once.
//!
//! No frame may follow, and the pump can't run inside the engine's notification. So the save is made
//! here, and its operation only reports it.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use godot::classes::Os;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wsrf_core::ops::Problem;

use super::tasks::saves;
use crate::ops::machine;
use crate::project::SaveMode;
use crate::{requests, saving};

/// Only a node hears that the game is suspended.
#[derive(GodotClass)]
#[class(init, internal, base = Node, rename = WSRFQuitWatch)]
pub struct Listener {
    base: Base<Node>,
}

#[godot_api]
impl INode for Listener {
    fn on_notification(&mut self, what: NodeNotification) {
        // A browser stops a hidden page with no other sign than the loss of its focus.
        let is_suspended = what == NodeNotification::APPLICATION_PAUSED
            || (what == NodeNotification::WM_WINDOW_FOCUS_OUT
                && Os::singleton().has_feature("web"));
        if is_suspended {
            let _allows_reentry = self.base_mut();
            engine::panics::contain(save);
        }
    }
}

fn save() {
    let Some(slot) = requests::autosave::slot_on_quit() else {
        return;
    };
    // A rest or a trip that is half done is saved when it has ended, if the game gets that far.
    if machine(|machine| machine.is_half_way()) {
        return requests::autosave::save_to(&slot);
    }
    machine(|machine| machine.autosave.note_save());
    requests::autosave::report(save_at_once(&slot));
}

fn save_at_once(slot: &str) -> Result<(), Problem> {
    let save_data = saves::capture_for(slot, None);
    let mut write = pin!(saves::write_to(
        slot,
        SaveMode::current().routes(),
        save_data
    ));
    let mut poll = || write.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    let mut outcome = poll();
    if outcome.is_pending() {
        saving::wait_for_writes()?;
        outcome = poll();
    }
    match outcome {
        Poll::Ready(outcome) => outcome,
        // The bridge's hook awaits, and goes on if the game does.
        Poll::Pending => Ok(()),
    }
}
