//! This folder is the game's side of the editor's debugger tab. It is idle without a debugger.
//!
//! The editor sends `wsrf:look` while its tab shows, and gets `wsrf:view`. Each operation is sent
//! as `wsrf:operation` in every frame in which it moved on.

mod operations;
mod state;
mod view;

use godot::classes::EngineDebugger;
use godot::prelude::*;

use crate::ops;

use state::state;

const PREFIX: &str = "wsrf";
/// The tab has buttons for these methods of `WSRF`.
const BUTTONS: [&str; 4] = ["reset_region", "reset_actor", "rest", "fast_travel"];

pub fn start() {
    let mut debugger = EngineDebugger::singleton();
    if !debugger.is_active() {
        return;
    }
    state(|state| state.is_attached = true);
    ops::trace::start();
    let receive = Callable::from_fn("wsrf_debugger", |message| {
        if let [name, arguments] = message {
            let arguments = arguments.try_to::<VarArray>().unwrap_or_default();
            let message = (name.to_string(), arguments.iter_shared().collect());
            state(|state| state.inbox.push(message));
        }
        true
    });
    debugger.register_message_capture(PREFIX, &receive);
}

pub fn end_frame() {
    if !state(|state| state.is_attached) {
        return;
    }
    view::end_frame();
    let mut picked = None;
    for (name, arguments) in state(|state| std::mem::take(&mut state.inbox)) {
        if name == "look" {
            picked = arguments.first().map(Variant::to_string);
        } else if BUTTONS.contains(&&*name)
            && let Some(mut wsrf) = ops::singleton()
        {
            _ = wsrf.try_call(&name, &arguments);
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
    if state(|state| std::mem::take(&mut state.is_attached)) {
        EngineDebugger::singleton().unregister_message_capture(PREFIX);
    }
}

fn send(name: &str, content: VarDictionary) {
    EngineDebugger::singleton().send_message(&format!("{PREFIX}:{name}"), &varray![&content]);
}
