//! What is worked out once and used for many actors. Each has its own cell, since one is filled
//! while another is in use.

use std::rc::{Rc, Weak};

use engine::shared;
use godot::classes::Expression;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::authored::AuthoredScene;
use super::config::ActorConfig;
use super::rebuild::{Holders, LoadedScene};
use crate::snapshot::Snapshot;

shared!(pub fn recent_configs() -> Vec<Weak<ActorConfig>>);
shared!(pub fn loaded_scenes() -> FxHashMap<GString, LoadedScene>);
shared!(pub fn parsed_expressions() -> FxHashMap<GString, Gd<Expression>>);
shared!(pub fn authored_scenes() -> FxHashMap<String, Rc<AuthoredScene>>);
shared!(pub fn holders() -> Holders);
shared! {
    /// The scene of each spawned actor, as its file has it.
    pub fn untouched_scenes() -> FxHashMap<GString, Rc<Snapshot>>
}
