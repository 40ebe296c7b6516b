//! A preview shows where the current step of a tween leads, so that a gate is not recorded half open.
//!
//! A tween can only be run forward. So the step is run to its end at once, and the values on the way
//! are kept. Then the tween is held, and those values are played back at the tween's own pace. The
//! game sees the same movement, and the tween's signals and later steps come when they were due.

use std::rc::Rc;

use engine::quirks::tweens::{Hold, StepEnd, advance_within_step, speed_scale};
use engine::{Connection, ffi, name};
use godot::classes::Tween;
use godot::prelude::*;

use crate::snapshot::classes::Nature;
use crate::snapshot::layout::{Layout, Source};
use crate::snapshot::values::equal;
use crate::snapshot::{FieldMode, Snapshot};

/// Values are kept this many seconds apart, or a hundredth of the time so far if that is more.
const INTERVAL: f64 = 1.0 / 60.0;

/// A step that has changed nothing after this many seconds is left unfinished. It may be a delayed
/// callback, which must not run.
const TRIAL_SECONDS: f64 = 0.05;

/// A step that takes longer than this many seconds waits for something other than time.
const LONGER_THAN_ANY: f64 = 1e6;

/// No frame takes as few seconds as this.
const SHORTER_THAN_A_FRAME: f64 = 1e-5;

pub struct Preview {
    tween: Gd<Tween>,
    /// The values are played back while this node exists.
    node: InstanceId,
    speed_scale: f32,
    tracks: Vec<Track>,
    /// Each track has its values at these times, in seconds.
    times: Vec<f64>,
    hold: Option<Hold>,
    played: f64,
    end: Option<StepEnd>,
}

/// A track is one field with its values over time.
struct Track {
    object: InstanceId,
    layout: Rc<Layout>,
    field: usize,
    values: Vec<Variant>,
}

impl Preview {
    /// Leaves the actors as they are at the end of the step. `node` is the tween's own or, for a
    /// tween that has none, that of an actor which it moves.
    pub fn of(tween: &Gd<Tween>, node: InstanceId, actors: &[Rc<Snapshot>]) -> Option<Self> {
        let _runs = Steppable::new(tween, node, actors);
        let mut preview = Self {
            tween: tween.clone(),
            node,
            speed_scale: speed_scale(tween)?,
            tracks: Vec::new(),
            times: vec![0.0],
            hold: None,
            played: 0.0,
            end: None,
        };
        let mut still: Vec<_> = actors.iter().flat_map(|actor| tracks(actor)).collect();
        while preview.end.is_none() && preview.seconds() < TRIAL_SECONDS {
            preview.advance();
            preview.take_moved(&mut still);
        }
        while preview.end.is_none()
            && !preview.tracks.is_empty()
            && tween.is_running()
            && preview.seconds() < LONGER_THAN_ANY
        {
            preview.advance();
        }
        preview.take_moved(&mut still);
        // Tracks are written in the order of their fields, as a restore writes them.
        preview.tracks.sort_by_key(|track| track.field);
        preview.hold = Some(Hold::begin(tween));
        Some(preview)
    }

    pub fn is_of(&self, tween: &Gd<Tween>) -> bool {
        self.tween == *tween
    }

    /// Whether the tween has more to do than this preview shows: other steps, or listeners.
    pub fn leaves_work(&self) -> bool {
        let listeners = Connection::all_from(self.tween.instance_id(), &name!("finished"));
        !self.end.is_some_and(|end| end.is_last) || !listeners.is_empty()
    }

    pub fn show_end(&self) {
        self.show(self.seconds());
    }

    pub fn show_present(&self) {
        self.show(self.played);
    }

    /// Plays one frame back. Returns false once the tween runs by itself again, or has ended.
    pub fn play(&mut self) -> bool {
        let node = engine::node(self.node).filter(|_| self.tween.is_valid());
        if let Some(hold) = self.hold.as_ref().filter(|_| node.is_some()) {
            let due = hold.seconds(&self.tween);
            // The tween is paused. Another step back, such as one that measures, is far shorter.
            if due - self.played < SHORTER_THAN_A_FRAME {
                return true;
            }
            self.played = due;
            self.show_present();
            if self.played < self.seconds() - INTERVAL / 2.0 {
                return true;
            }
            self.show_end();
        }
        self.tween.set_speed_scale(self.speed_scale);
        if let Some(end) = self.end.filter(|_| node.is_some()) {
            end.announce(&self.tween);
            // The callbacks that follow a step are due in the frame in which it ends.
            if !end.is_last && self.tween.is_running() {
                self.tween.custom_step(f64::from(f32::EPSILON));
            }
        }
        false
    }

    fn seconds(&self) -> f64 {
        self.times.last().copied().unwrap_or_default()
    }

    fn advance(&mut self) {
        let interval = INTERVAL.max(self.seconds() / 100.0);
        self.end = advance_within_step(&self.tween, interval);
        self.times.push(self.seconds() + interval);
        for track in &mut self.tracks {
            track.values.push(track.read());
        }
    }

    /// Takes the tracks whose field has changed by now.
    fn take_moved(&mut self, still: &mut Vec<Track>) {
        for mut track in still.extract_if(.., |track| track.has_moved()) {
            let (first, now) = (track.values[0].clone(), track.read());
            track.values.resize(self.times.len() - 1, first);
            track.values.push(now);
            self.tracks.push(track);
        }
    }

    fn show(&self, seconds: f64) {
        let last = self.times.len() - 1;
        let from = self.times.partition_point(|time| *time <= seconds).max(1) - 1;
        let to = last.min(from + 1);
        let weight = (seconds - self.times[from]) / (self.times[to] - self.times[from]);
        for track in &self.tracks {
            let (from, to) = (&track.values[from], &track.values[to]);
            let blends = weight.is_normal() && from.get_type() == to.get_type() && is_smooth(from);
            if blends {
                track.write(&godot::global::lerp(from, to, &weight.to_variant()));
            } else {
                track.write(from);
            }
        }
    }
}

/// Tells which of the actors a tween moves, by running it for too short a time to be seen.
pub fn moved_by(tween: &Gd<Tween>, actors: &[Rc<Snapshot>]) -> Vec<bool> {
    const SECONDS: f64 = 0.001;
    if speed_scale(tween).is_none() {
        return Vec::new();
    }
    let _unsynced = Unsynced::new(actors);
    let before: Vec<_> = actors
        .iter()
        .map(|actor| actor.differences(false))
        .collect();
    if let Some(end) = advance_within_step(tween, SECONDS) {
        end.announce(tween);
    }
    let moved = actors.iter().zip(before).map(|(actor, before)| {
        let after = actor.differences(false);
        after.len() != before.len()
            || after.iter().zip(&before).any(|(after, before)| {
                // Live state, such as the position in a sound, goes on by itself.
                !after.label.starts_with('@') && !equal(&after.value, &before.value)
            })
    });
    moved.collect()
}

fn is_smooth(value: &Variant) -> bool {
    use VariantType as T;
    [T::FLOAT, T::VECTOR2, T::VECTOR3, T::COLOR].contains(&value.get_type())
}

/// Makes a track of each field that a tween could change, with the present value.
fn tracks(actor: &Snapshot) -> Vec<Track> {
    let mut tracks = Vec::new();
    for part in actor.parts.iter().filter(|part| !part.has_no_values()) {
        for (at, field) in part.layout.fields.iter().enumerate() {
            let goes_on_by_itself = matches!(field.source, Source::Live(live) if matches!(live.nature, Nature::Progress(_)));
            if !goes_on_by_itself && part.mode(at) != FieldMode::Ignored {
                tracks.extend(part.present_value(at).map(|value| Track {
                    object: part.id,
                    layout: part.layout.clone(),
                    field: at,
                    values: vec![value],
                }));
            }
        }
    }
    tracks
}

impl Track {
    fn read(&self) -> Variant {
        let object = ffi::object(self.object);
        object.map_or_else(Variant::nil, |it| self.layout.fields[self.field].get(&it))
    }

    fn has_moved(&self) -> bool {
        self.object.lookup_validity() && !equal(&self.read(), &self.values[0])
    }

    fn write(&self, value: &Variant) {
        if let Some(mut object) = ffi::object(self.object).filter(|_| !equal(&self.read(), value)) {
            let field = &self.layout.fields[self.field];
            self.layout.write(field, &mut object, value);
        }
    }
}

/// A tween stands still while its node is outside the tree, as that of a leaving actor may be
/// already. For as long as this exists, such a tween is bound to the tree's root.
struct Steppable {
    rebound: Option<(Gd<Tween>, InstanceId)>,
    _unsynced: Unsynced,
}

impl Steppable {
    fn new(tween: &Gd<Tween>, node: InstanceId, actors: &[Rc<Snapshot>]) -> Self {
        let is_outside = engine::node(node).is_some_and(|node| !node.is_inside_tree());
        let mut rebound = None;
        if let Some(root) = engine::root().filter(|_| is_outside) {
            rebound = tween.clone().bind_node(&root).map(|tween| (tween, node));
        }
        let _unsynced = Unsynced::new(actors);
        Self { rebound, _unsynced }
    }
}

impl Drop for Steppable {
    fn drop(&mut self) {
        if let Some((tween, node)) = &mut self.rebound
            && let Some(node) = engine::node(*node)
        {
            tween.bind_node(&node);
        }
    }
}

/// A platform that follows physics shows a move only after the next physics step. For as long as
/// this exists, those of the actors show it at once.
struct Unsynced(Vec<InstanceId>);

impl Unsynced {
    const SWITCH: &str = "sync_to_physics";

    fn new(actors: &[Rc<Snapshot>]) -> Self {
        let nodes = actors.iter().flat_map(|actor| actor.nodes());
        let synced = nodes.map(|(_, part)| part).filter(|part| {
            let switch = part.layout.field(Self::SWITCH);
            let value = switch.and_then(|switch| part.present_value(switch));
            value.is_some_and(|value| value.booleanize())
        });
        let unsynced = Self(synced.map(|part| part.id).collect());
        unsynced.switch(false);
        unsynced
    }

    fn switch(&self, is_on: bool) {
        for mut platform in self.0.iter().copied().filter_map(ffi::object) {
            platform.set(Self::SWITCH, &is_on.to_variant());
        }
    }
}

impl Drop for Unsynced {
    fn drop(&mut self) {
        self.switch(true);
    }
}
