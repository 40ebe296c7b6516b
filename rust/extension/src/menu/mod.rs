//! The rest menu: its model, its actions and the presenter seam.

mod actions;
mod api;
mod model;
mod presentation;
mod presenter;
mod prompt;
mod session;
mod tags;

use godot::prelude::*;

pub use presentation::{Presentation, present_activation, present_discovery};
pub use presenter::{fade_in, fade_out};
pub use session::open;

pub fn end_frame() {
    session::keep_up();
    prompt::keep_up();
}

fn translate(text: &str) -> GString {
    let translated = godot::classes::TranslationServer::singleton().translate(text);
    GString::from(&translated)
}
