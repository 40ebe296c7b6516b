//! Takes players to their spots, by the bridge's hand or WSRF's own.

use std::collections::BTreeMap;

use engine::shared;
use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::ops::{Code, Pose, Problem, Spot};
use wsrf_core::world::ScopedId;

use super::pose::Transform;
use super::{Ghosts, distance, placing, pose_of};
use crate::ops::{bridge, sites};

const HOOK: &str = "_place_player";

/// An area reports a body within this many physics steps of its coming.
const STEPS_TO_NOTICE: u64 = 4;

struct Arrival {
    site: ScopedId,
    /// The engine's count of physics steps when it arrived, or when the game was last seen paused.
    step: u64,
}

shared!(fn arrivals() -> BTreeMap<u32, Arrival>);

/// Arriving at a site is not touching it.
pub fn has_just_arrived(player: u32, site: &ScopedId) -> bool {
    arrivals(|arrivals| {
        arrivals
            .get(&player)
            .is_some_and(|arrival| arrival.site == *site)
    })
}

pub fn end_frame() {
    arrivals(|arrivals| {
        arrivals.retain(|_, arrival| {
            let now = Engine::singleton().get_physics_frames();
            if engine::tree().is_some_and(|tree| tree.is_paused()) {
                arrival.step = now;
            }
            now < arrival.step + STEPS_TO_NOTICE
        });
    });
}

/// The players stay ghosts until the last of them has been moved.
pub async fn place_all(
    spots: BTreeMap<u32, Spot>,
    others: Option<Spot>,
    ghosts: Option<Ghosts>,
) -> Result<(), Problem> {
    let has_changed_world = ghosts.is_some();
    let mut ghosts = ghosts.unwrap_or_default();
    let mut moves = Vec::new();
    for (index, player) in super::all() {
        if let Some(spot) = spots.get(&index).or(others.as_ref()) {
            let pose = check(&player, sites::locate(spot)?)?;
            if bridge::has(HOOK) {
                ghosts.hand_over(&player);
            }
            moves.push((index, player.instance_id(), pose, spot.site().cloned()));
        }
    }
    for (index, player, pose, site) in moves {
        match bridge::has(HOOK) {
            true => bridge::run(HOOK, &arguments(player, pose), Code::HookFailed).await?,
            false => placing::put(player, pose),
        }
        if has_changed_world {
            super::note_arrival(index, player, pose);
        }
        if let Some(site) = site {
            let step = Engine::singleton().get_physics_frames();
            arrivals(|arrivals| arrivals.insert(index, Arrival { site, step }));
        }
        announce(player, pose);
    }
    Ok(())
}

/// `WSRF.place_player`, which waits for no hook.
pub fn place(index: u32, pose: Pose) {
    let Some(player) = super::find(index).map(|player| player.instance_id()) else {
        return;
    };
    if bridge::ask(HOOK, &arguments(player, pose)).is_none() {
        placing::put(player, pose);
    }
    announce(player, pose);
}

fn announce(player: InstanceId, pose: Pose) {
    if player.lookup_validity() {
        engine::announce("player_placed", &arguments(player, pose));
    }
}

/// Those of the hook, and of the signal.
fn arguments(player: InstanceId, pose: Pose) -> [Variant; 2] {
    let transform = Transform::from(pose).to_variant();
    [engine::node(player).to_variant(), transform]
}

fn check(player: &Gd<Node>, pose: Pose) -> Result<Pose, Problem> {
    let suits = pose_of(player).is_some_and(|now| distance(now, pose).is_some());
    if pose.is_finite() && (suits || bridge::has(HOOK)) {
        return Ok(pose);
    }
    let message = format!(
        "The player {} can't stand at {}. Both must be 2D or both 3D, or else the bridge needs {HOOK}.",
        engine::describe(player),
        Transform::from(pose).to_variant(),
    );
    Err(Problem::new(Code::NoPlace, message))
}
