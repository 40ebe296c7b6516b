//! Safe ground is where a player has stood for a moment on something that does not move, clear of
//! hazards and edges. This module keeps the last few such spots of each player.

mod probe;

use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::ops::{Death, Place, Pose};

use super::pose::Transform;
use super::{is_dead, places, pose_of, state};
use crate::actors::{self, World};
use crate::ops;
pub use probe::bounds_of_body;
use probe::{Footing, Ground, Probe, flatten, lift};

const STEPS_PER_LOOK: u64 = 3;
const STEPS_PER_ROLL_CALL: u64 = 30;
/// A player must stand for this many seconds, which is two looks at the usual physics rate.
const MOMENT: f32 = 0.09;
/// Earlier spots serve when the ground has crumbled, or a hazard has come.
const MOST_SPOTS: usize = 32;

/// This is what WSRF has seen of one player in one level.
pub struct Track {
    level: World,
    first: Pose,
    /// An operation last placed the player here.
    placed: Option<Pose>,
    spots: Vec<Spot>,
    last_position: Vector3,
    last_ground: Option<Ground>,
    /// The player has stood on still ground for this many seconds.
    standing: f32,
    /// The seconds for which the player has kept its height with no ground, less those for which it
    /// has stood. Above zero, this is a game with no gravity, where any place will do as ground.
    hovering: f32,
}

struct Spot {
    position: Vector3,
    footing: Footing,
    /// There is none in a game with no gravity.
    ground: Option<Ground>,
}

pub fn start() {
    if let Some(mut tree) = engine::tree() {
        let on_step = Callable::from_fn("wsrf_safe_ground", |_| physics_step());
        tree.connect("physics_frame", &on_step);
    }
}

fn physics_step() {
    let engine = Engine::singleton();
    let step = engine.get_physics_frames();
    if step.is_multiple_of(STEPS_PER_ROLL_CALL) {
        places::notice_newcomers();
    }
    if !step.is_multiple_of(STEPS_PER_LOOK) || ops::is_busy() {
        return;
    }
    let seconds = STEPS_PER_LOOK as f32 / engine.get_physics_ticks_per_second() as f32;
    for (index, player) in places::watched() {
        if player.is_inside_tree() && player.can_process() && !is_dead(index) {
            with_track(index, |track| {
                track.follow_start(index);
                track.look(&player, seconds)
            });
        }
    }
}

/// Returns a `Vector2` or `Vector3`, at which the player's own position was safe.
pub fn safe_position(index: u32) -> Option<Variant> {
    with_track(index, |track| {
        let spot = track.spots.last();
        let position = spot.map_or(track.entrance(), |spot| spot.position);
        match track.first {
            Pose::Flat(_) => flatten(position).to_variant(),
            Pose::Spatial(_) => position.to_variant(),
        }
    })
}

/// Forgets the spots that have just become unsafe, if the physics server can be asked now.
pub fn check_spots(index: u32) {
    let player = places::last_seen(index).filter(|_| Engine::singleton().is_in_physics_frame());
    if let Some(probe) = player.as_ref().and_then(probe_for) {
        with_track(index, |track| track.drop_unsafe(&probe));
    }
}

/// Says where a player who dies now leaves its drop, and where its level starts.
pub fn death_here(index: u32) -> Death {
    check_spots(index);
    let death = with_track(index, |track| {
        track.follow_start(index);
        let ground = track.spots.last().map_or(track.entrance(), |spot| {
            let ground = spot.ground.as_ref();
            ground.map_or(spot.position, |ground| ground.point)
        });
        let place = |pose| {
            let world = track.level.id.clone();
            Some(Place { world, pose })
        };
        Death {
            ground: place(upright_at(ground, track.first)),
            start: place(track.first),
            has_dropped: false,
        }
    });
    death.unwrap_or_default()
}

/// Call this when a player is seen in a level, so that its first place there is known.
pub fn begin_track(index: u32) {
    with_track(index, |_| ());
}

/// An operation has placed the player, so the ground that it knew may be far away.
pub fn note_placed(index: u32, pose: Pose) {
    places::notice_new_world();
    with_track(index, |track| {
        track.spots.clear();
        (track.placed, track.standing) = (Some(pose), 0.0);
    });
}

/// Lends the player's track, which begins anew in each level. The engine's queries that `borrow`
/// makes run no game code.
fn with_track<R>(index: u32, borrow: impl FnOnce(&mut Track) -> R) -> Option<R> {
    let level = places::level_of(index)?;
    let known = state(|state| state.tracks.remove(&index));
    let mut track = match known.filter(|track| track.level.root == level.root) {
        Some(track) => track,
        None => Track::new(level, pose_of(&places::last_seen(index)?)?),
    };
    let answer = borrow(&mut track);
    state(|state| state.tracks.insert(index, track));
    Some(answer)
}

impl Track {
    fn new(level: World, pose: Pose) -> Self {
        Self {
            level,
            first: pose,
            placed: None,
            spots: Vec::new(),
            last_position: position_of(pose),
            last_ground: None,
            standing: 0.0,
            hovering: 0.0,
        }
    }

    /// Returns where the player was last placed or else began, which serves when no spot is left.
    fn entrance(&self) -> Vector3 {
        position_of(self.placed.unwrap_or(self.first))
    }

    /// The game may put its player at the start some frames late. The track keeps that place, since
    /// the level may be gone by the time of the death.
    fn follow_start(&mut self, index: u32) {
        let is_current = || actors::current_world().is_some_and(|now| now.root == self.level.root);
        if let Some(start) = super::start(index).filter(|it| *it != self.first && is_current()) {
            self.first = start;
        }
    }

    fn look(&mut self, player: &Gd<Node>, seconds: f32) -> Option<()> {
        let position = position_of(pose_of(player)?);
        let motion = position - std::mem::replace(&mut self.last_position, position);
        if self.spots.last().map(|spot| spot.position) == Some(position) {
            return None;
        }
        let probe = probe_for(player)?;
        let ground = (!probe.floats)
            .then(|| probe.ground(position, probe.is_on_floor))
            .flatten();
        if ground.is_some() {
            self.hovering -= seconds;
        } else if probe.is_level(motion) && (motion != Vector3::ZERO || self.hovering >= 0.0) {
            self.hovering += seconds;
        }
        let last_ground = std::mem::replace(&mut self.last_ground, ground.clone());
        let has_moved = |now: &Ground| {
            last_ground.is_some_and(|last| last.body == now.body && last.transform != now.transform)
        };
        let floats = self.floats(&probe);
        let ground = ground.filter(|_| !floats);
        let stands = floats
            || ground
                .as_ref()
                .is_some_and(|it| it.is_static && !has_moved(it));
        let has_jumped = !floats && motion.length() > 2.0 * probe.size();
        self.standing = if stands && !has_jumped {
            self.standing + seconds
        } else {
            0.0
        };
        let footing = match ground {
            _ if self.standing < MOMENT => Footing::AtEdge,
            Some(_) => probe.footing(position),
            None => Footing::Wide,
        };
        // Narrow ground serves only until there is better, since some levels have no other.
        let least = self.spots.last().map_or(Footing::Narrow, |it| it.footing);
        if footing >= least && is_harmless(&probe, position) {
            let spot = Spot {
                position,
                footing,
                ground,
            };
            self.keep(spot, 2.0 * probe.half_width());
        } else {
            self.drop_unsafe(&probe);
        }
        Some(())
    }

    fn floats(&self, probe: &Probe) -> bool {
        probe.floats || self.hovering > 0.0
    }

    /// The newest spot follows the player, and leaves one behind after each `spacing`.
    fn keep(&mut self, spot: Spot, spacing: f32) {
        if let [.., before, newest] = &self.spots[..]
            && [before, &spot]
                .iter()
                .all(|it| it.position.distance_to(newest.position) < spacing)
        {
            self.spots.pop();
        }
        if self.spots.len() == MOST_SPOTS {
            self.spots.remove(0);
        }
        self.spots.push(spot);
    }

    fn drop_unsafe(&mut self, probe: &Probe) {
        let floats = self.floats(probe);
        let is_held = |spot: &Spot| {
            let Some(then) = &spot.ground else {
                return floats;
            };
            // A tile map makes its bodies anew when a cell changes.
            probe.cast(then.ray).is_some_and(|now| {
                now.is_static && (now.body != then.body || now.transform == then.transform)
            })
        };
        let is_safe = |spot: &Spot| is_held(spot) && is_harmless(probe, spot.position);
        let newest_safe = self.spots.iter().rposition(is_safe);
        self.spots.truncate(newest_safe.map_or(0, |at| at + 1));
    }
}

fn probe_for(player: &Gd<Node>) -> Option<Probe> {
    Probe::of(&body_of(player), position_of(pose_of(player)?))
}

/// Returns the player or, if that does not collide, its child that does.
pub fn body_of(player: &Gd<Node>) -> Gd<Node> {
    let collides = player.is_class("CollisionObject2D") || player.is_class("CollisionObject3D");
    let parts = (!collides).then(|| engine::children(player));
    let body = parts.into_iter().flatten().find(probe::is_body);
    body.unwrap_or_else(|| player.clone())
}

fn is_harmless(probe: &Probe, position: Vector3) -> bool {
    let is_hazard = |area: &Gd<Node>| {
        let mut children = engine::children(area).into_iter();
        area.get("monitoring").booleanize() && children.any(|child| child.is_class("WSRFHazard"))
    };
    !probe.areas_near(position).iter().any(is_hazard)
}

fn position_of(pose: Pose) -> Vector3 {
    match pose.into() {
        Transform::Flat(transform) => lift(transform.origin),
        Transform::Spatial(transform) => transform.origin,
    }
}

/// Returns an unturned pose that is 2D or 3D, as `like` is.
fn upright_at(Vector3 { x, y, z }: Vector3, like: Pose) -> Pose {
    match like {
        Pose::Flat(_) => Pose::Flat([1.0, 0.0, 0.0, 1.0, x, y]),
        Pose::Spatial(_) => Pose::Spatial([1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, x, y, z]),
    }
}
