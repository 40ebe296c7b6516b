//! The game's side of the editor's debugger tab. Without a debugger, none of it runs.
//!
//! The editor sends `wsrf:look` while its tab shows, and gets `wsrf:view`. Each operation is sent as
//! `wsrf:operation` in every frame in which it moved on.

mod operations;
mod view;

use std::sync::atomic::{AtomicBool, Ordering};

use engine::shared;
use godot::classes::EngineDebugger;
use godot::prelude::*;

use crate::ops::Wsrf;

pub use operations::{note_outcome, note_phase, note_request};

const PREFIX: &str = "wsrf";
/// The methods of `WSRF` that the tab has buttons for.
const BUTTONS: [&str; 4] = ["reset_region", "reset_actor", "rest", "fast_travel"];

static ATTACHED: AtomicBool = AtomicBool::new(false);

shared! {
    /// Messages can arrive between any two lines of a script, so they wait for the end of the frame.
    fn inbox() -> Vec<(String, Vec<Variant>)>
}

pub fn start() {
    let mut debugger = EngineDebugger::singleton();
    if !debugger.is_active() {
        return;
    }
    ATTACHED.store(true, Ordering::Relaxed);
    let receive = Callable::from_fn("wsrf_debugger", |message| {
        if let [name, arguments] = message {
            let arguments = arguments.try_to::<VarArray>().unwrap_or_default();
            inbox(|inbox| inbox.push((name.to_string(), arguments.iter_shared().collect())));
        }
        true
    });
    debugger.register_message_capture(PREFIX, &receive);
}

pub fn end_frame() {
    if !is_attached() {
        return;
    }
    view::end_frame();
    let mut picked = None;
    for (name, arguments) in inbox(std::mem::take) {
        if name == "look" {
            picked = arguments.first().map(Variant::to_string);
        } else if BUTTONS.contains(&&*name) {
            _ = (Wsrf::singleton().upcast::<Object>()).try_call(&name, &arguments);
        }
    }
    for operation in operations::take_news() {
        send("operation", operation);
    }
    if let Some(picked) = picked {
        send("view", view::describe(&picked));
    }
}

pub fn stop() {
    if ATTACHED.swap(false, Ordering::Relaxed) {
        EngineDebugger::singleton().unregister_message_capture(PREFIX);
    }
}

fn is_attached() -> bool {
    ATTACHED.load(Ordering::Relaxed)
}

fn send(name: &str, content: VarDictionary) {
    EngineDebugger::singleton().send_message(&format!("{PREFIX}:{name}"), &varray![&content]);
}
