//! What the menu and the prompt show now, and who shows it.

use std::collections::BTreeSet;

use godot::prelude::*;
use wsrf_core::tag::Tag;

use super::presenter::{Made, Presenter};
use super::prompt::Prompt;
use super::session::Session;

#[derive(Default)]
pub struct State {
    pub session: Option<Session>,
    pub prompt: Option<Prompt>,
    /// The `WSRFInteraction` node, which hears the interact input.
    pub listener: Option<InstanceId>,
    /// The value of `WSRF.presenter`.
    pub assigned: Variant,
    pub made: Option<Made>,
    /// The presenter that has faded out, and has yet to fade in.
    pub faded: Option<Presenter>,
    /// The tags that `WSRF.add_tag` added.
    pub tags: BTreeSet<Tag>,
}

engine::shared!(pub fn state() -> State);
