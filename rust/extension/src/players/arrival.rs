//! This file moves a player, through the bridge if that has `_place_player`, and tells the game.

use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::ops::{Code, Pose, Problem};
use wsrf_core::world::ScopedId;

use super::pose::Transform;
use super::{distance, placing, pose_of, state};
use crate::ops::bridge;

pub const PLACE_HOOK: &str = "_place_player";

/// An area reports a new body within this many physics steps.
const STEPS_TO_NOTICE: u64 = 4;

pub struct Arrival {
    site: Option<ScopedId>,
    pose: Pose,
    /// This is the physics step in which the player arrived, or the game was last seen paused.
    step: u64,
}

/// A player who has just been placed at a site does not count as touching it.
pub fn has_just_arrived(player: u32, site: &ScopedId) -> bool {
    let is_here = |arrival: &Arrival| arrival.site.as_ref() == Some(site);
    state(|state| state.arrivals.get(&player).is_some_and(is_here))
}

pub fn note(player: u32, pose: Pose, site: Option<ScopedId>) {
    let step = Engine::singleton().get_physics_frames();
    state(|state| state.arrivals.insert(player, Arrival { site, pose, step }));
}

/// Call this when areas are about to see a player for the first time where it stands, although
/// nothing has placed it just now.
pub fn note_appearing(index: u32, player: &Gd<Node>) {
    if let Some(pose) = pose_of(player) {
        let site = state(|state| state.arrivals.get(&index)?.site.clone());
        note(index, pose, site);
    }
}

/// Tells whether areas may not have noticed yet that the player was placed.
pub fn is_recent(player: u32) -> bool {
    state(|state| state.arrivals.contains_key(&player))
}

/// Tells whether a player who has just arrived is within a stride of that place, and so has not
/// been moved again by the game.
pub fn is_still_there(player: u32) -> bool {
    let then = state(|state| Some(state.arrivals.get(&player)?.pose));
    let now = super::last_seen(player).as_ref().and_then(pose_of);
    then.zip(now).is_some_and(|(then, now)| {
        let stride = match then {
            Pose::Flat(_) => 32.0,
            Pose::Spatial(_) => 1.0,
        };
        distance(then, now).is_some_and(|gap| gap <= stride)
    })
}

pub fn end_frame() {
    if state(|state| state.arrivals.is_empty()) {
        return;
    }
    let now = Engine::singleton().get_physics_frames();
    let is_paused = engine::tree().is_some_and(|tree| tree.is_paused());
    state(|state| {
        state.arrivals.retain(|_, arrival| {
            if is_paused {
                arrival.step = now;
            }
            now < arrival.step + STEPS_TO_NOTICE
        });
    });
}

/// Moves one player for an operation, and waits for the bridge if that does the moving.
pub async fn move_to(
    index: u32,
    player: InstanceId,
    pose: Pose,
    site: Option<ScopedId>,
    has_changed_world: bool,
) -> Result<(), Problem> {
    if bridge::has(PLACE_HOOK) {
        bridge::run(PLACE_HOOK, &arguments(player, pose), Code::HookFailed).await?;
    } else {
        placing::put(player, pose);
    }
    super::late_starts::close(index);
    if has_changed_world {
        super::note_arrival(index, player, pose);
    }
    note(index, pose, site);
    super::ground::note_placed(index, pose);
    announce(player, pose);
    Ok(())
}

/// Carries out `WSRF.place_player`, which does not wait for the hook.
pub fn place(index: u32, pose: Pose) {
    let Some(player) = super::find(index).map(|player| player.instance_id()) else {
        return;
    };
    if let Some(node) = engine::node(player) {
        super::cameras::note_view(&node);
    }
    if bridge::ask(PLACE_HOOK, &arguments(player, pose)).is_none() {
        placing::put(player, pose);
    }
    announce(player, pose);
}

/// Places a player whom a hazard has caught. A second hazard there must not catch it as well.
pub fn put_back(index: u32, pose: Pose) {
    note(index, pose, None);
    place(index, pose);
}

fn announce(player: InstanceId, pose: Pose) {
    if let Some(node) = engine::node(player) {
        super::settling::begin(&node);
        engine::announce("player_placed", &arguments(player, pose));
    }
}

/// The hook and the signal take the same arguments.
fn arguments(player: InstanceId, pose: Pose) -> [Variant; 2] {
    let transform = Transform::from(pose).to_variant();
    [engine::node(player).to_variant(), transform]
}

pub fn check_pose(player: &Gd<Node>, pose: Pose) -> Result<Pose, Problem> {
    let suits = pose_of(player).is_some_and(|now| distance(now, pose).is_some());
    if pose.is_finite() && (suits || bridge::has(PLACE_HOOK)) {
        return Ok(pose);
    }
    let message = format!(
        "The player {} can't stand at {}. Both must be 2D or both 3D, or else the bridge needs {PLACE_HOOK}.",
        engine::describe(player),
        Transform::from(pose).to_variant(),
    );
    Err(Problem::new(Code::NoPlace, message))
}
