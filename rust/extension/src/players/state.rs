//! What WSRF knows of the players.

use std::collections::BTreeMap;

use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::ops::Pose;

use super::areas::Visit;
use super::arrival::Arrival;
use super::cameras::Cameras;
use super::crowding::Pair;
use super::ground::Track;
use super::late_starts::Trail;
use super::places::Watch;
use super::roster::Roster;
use super::settling::Settling;
use super::triggers::Triggers;

#[derive(Default)]
pub struct State {
    pub roster: Roster,
    /// The spellings of the player group that were seen on nodes.
    pub group_spellings: FxHashSet<StringName>,
    /// Where each player first stood in the current world.
    pub starts: BTreeMap<u32, Pose>,
    pub watch: Watch,
    pub arrivals: BTreeMap<u32, Arrival>,
    pub cameras: Cameras,
    pub settling: Settling,
    /// How each player has moved of late, which shows where the game puts it in a new level.
    pub trails: BTreeMap<u32, Trail>,
    pub visits: Vec<Visit>,
    /// Where each player's node was first seen.
    pub first_poses: BTreeMap<InstanceId, Pose>,
    /// These bodies were placed inside each other, and have yet to part.
    pub overlapping: Vec<Pair>,
    pub triggers: Triggers,
    pub tracks: BTreeMap<u32, Track>,
}

engine::shared!(pub fn state() -> State);
