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
    /// Whether the bridge's `_get_tags` is running. It may itself call `WSRF.has_tag`.
    pub is_asking_for_tags: bool,
    /// The value of `actors::consumptions` at the end of the last frame.
    pub consumptions: usize,
}

engine::shared!(pub fn state() -> State);
