//! This folder holds the rest menu's model and actions, the prompt, and the calls to the presenter.

mod actions;
mod model;
mod presentation;
mod presenter;
mod prompt;
mod session;
mod state;
mod tags;

use godot::prelude::*;
use wsrf_core::ops::Kind;

pub use actions::run_action;
pub use model::MenuModel;
pub use presentation::{
    Presentation, present_activation, present_discovery, present_failed_save, present_recovery,
};
pub use presenter::{
    assign_presenter, assigned_presenter, fade_in, fade_out, presenter_node, set_fade_visible,
};
pub use session::{close, is_open, open, refresh_soon};
use state::state;
pub use tags::{add_tag, has_tag, holds, remove_tag};

pub fn end_frame() {
    tags::end_frame();
    session::end_frame();
    prompt::end_frame();
}

/// Prepares the menu for an operation that is about to begin. This runs game code.
pub fn make_way_for(kind: Kind) {
    if matches!(
        kind,
        Kind::Respawn | Kind::Travel | Kind::GoTo | Kind::Load | Kind::NewGame
    ) || kind.is_opening()
    {
        session::close();
    }
    // The presenter must exist to show a save or a failure. A game that only resets gets no UI.
    if !matches!(kind, Kind::Reset | Kind::NewGame | Kind::ForgetWorld) {
        presenter::Presenter::current();
    }
}

fn translate(text: &str) -> GString {
    let translated = godot::classes::TranslationServer::singleton().translate(text);
    GString::from(&translated)
}
