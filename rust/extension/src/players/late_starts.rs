//! A player that lives outside the levels starts where the game puts it, which may be some frames
//! after the level has come in. Being put somewhere shows as a jump that no speed explains.

use std::collections::BTreeMap;

use godot::prelude::*;

use super::pose::position_of;
use super::{pose_of, state};
use crate::actors;

/// A player who has moved by itself for this many frames is in play, and its start is final.
const FRAMES_OF_PLAY: u32 = 60;

#[derive(Clone)]
pub struct Trail {
    player: InstanceId,
    position: Vector3,
    speed: f32,
    /// A game may put the player in place one frame before it changes the level.
    has_just_jumped: bool,
    /// It is `None` once the start is final.
    open: Option<OpenStart>,
}

#[derive(Clone, Copy)]
struct OpenStart {
    position: Vector3,
    /// Whether someone has chosen that position: the game, or the author of the main scene.
    is_chosen: bool,
    frames_moved: u32,
}

pub fn begin_world(players: &BTreeMap<u32, Gd<Node>>) {
    let earlier = state(|state| std::mem::take(&mut state.trails));
    for (&index, player) in players {
        let Some(position) = position_of(player) else {
            continue;
        };
        let before = earlier
            .get(&index)
            .filter(|trail| trail.player == player.instance_id());
        let is_chosen = before.is_none_or(|it| it.has_just_jumped || it.is_jump(player, position));
        let open = OpenStart {
            position,
            is_chosen,
            frames_moved: 0,
        };
        // A main scene is a world itself until its first level is in.
        let is_outside = actors::world_of(player) != actors::current_world();
        let trail = Trail {
            player: player.instance_id(),
            position,
            speed: speed_of(player),
            has_just_jumped: false,
            open: Some(open).filter(|_| is_outside || before.is_some()),
        };
        state(|state| state.trails.insert(index, trail));
    }
}

/// Call this when an operation moves the player, since that is not the game choosing a start.
pub fn close(index: u32) {
    state(|state| state.trails.get_mut(&index).map(|trail| trail.open = None));
}

pub fn end_frame() {
    for (index, mut trail) in state(|state| state.trails.clone()) {
        let player = engine::node(trail.player);
        let Some((player, position)) = player.and_then(|it| Some((it.clone(), position_of(&it)?)))
        else {
            continue;
        };
        trail.has_just_jumped = trail.is_jump(&player, position);
        if let Some(mut open) = trail.open.take() {
            if !trail.has_just_jumped {
                open.frames_moved += u32::from(trail.has_moved(&player, position));
                trail.open = Some(open).filter(|open| open.frames_moved < FRAMES_OF_PLAY);
            } else if open.moves_to(&player, position)
                && let Some(pose) = pose_of(&player)
            {
                state(|state| state.starts.insert(index, pose));
            }
        }
        (trail.position, trail.speed) = (position, speed_of(&player));
        state(|state| state.trails.insert(index, trail));
    }
}

impl Trail {
    /// A body that stands on a floor trembles a little.
    fn has_moved(&self, player: &Gd<Node>, position: Vector3) -> bool {
        self.position.distance_to(position) > stride(player) / 200.0
    }

    fn is_jump(&self, player: &Gd<Node>, position: Vector3) -> bool {
        let seconds = player.get_process_delta_time() + player.get_physics_process_delta_time();
        let reach = self.speed.max(speed_of(player)) * seconds as f32;
        self.position.distance_to(position) > reach + stride(player)
    }
}

impl OpenStart {
    /// A start that was chosen gives way only to one of the level's markers.
    fn moves_to(self, player: &Gd<Node>, position: Vector3) -> bool {
        let is_marker = |node: &Gd<Node>| {
            let classes = ["Marker2D", "Marker3D", "Node2D", "Node3D"];
            node.get_child_count() == 0
                && classes.contains(&&*node.get_class().to_string())
                && node != player
                && !player.is_ancestor_of(node)
        };
        let level = actors::current_world().and_then(|world| engine::node(world.root));
        let markers = level.iter().flat_map(engine::branch).filter(is_marker);
        let markers: Vec<_> = markers.filter_map(|it| position_of(&it)).collect();
        let is_marked = |at: Vector3| markers.iter().any(|it| it.distance_to(at) < stride(player));
        is_marked(position) || !(self.is_chosen || is_marked(self.position))
    }
}

/// One metre, or its usual size in pixels.
fn stride(player: &Gd<Node>) -> f32 {
    if player.is_class("Node2D") { 32.0 } else { 1.0 }
}

fn speed_of(player: &Gd<Node>) -> f32 {
    let length = |velocity: Variant| {
        let flat = velocity.try_to().map(Vector2::length);
        flat.or_else(|_| velocity.try_to().map(Vector3::length))
            .ok()
    };
    let names = [engine::name!("velocity"), engine::name!("linear_velocity")];
    let mut speeds = names.iter().filter_map(|name| length(player.get(name)));
    speeds.next().unwrap_or_default()
}
