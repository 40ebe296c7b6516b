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
use wsrf_core::ops::Kind;

pub use model::MenuModel;
pub use presentation::{Presentation, present_activation, present_discovery};
pub use presenter::{assign_presenter, assigned_presenter, fade_in, fade_out};
pub use session::{open, refresh_soon};

pub fn end_frame() {
    session::keep_up();
    prompt::keep_up();
}

/// An operation is about to begin. Runs game code.
pub fn make_way_for(kind: Kind) {
    if matches!(
        kind,
        Kind::Respawn | Kind::Travel | Kind::Load | Kind::NewGame
    ) {
        session::close();
    }
    // It must exist in order to show a save or a failure. A game that only resets gets no UI.
    if !matches!(kind, Kind::Reset | Kind::NewGame) {
        presenter::Presenter::current();
    }
}

fn translate(text: &str) -> GString {
    let translated = godot::classes::TranslationServer::singleton().translate(text);
    GString::from(&translated)
}
