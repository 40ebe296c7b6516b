//! The live state of animation players, trees and sprites, and what their loops drive.

use engine::shared;
use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::animation_node_state_machine::StateMachineType;
use godot::classes::{
    Animation, AnimationMixer, AnimationNodeStateMachine,
    AnimationNodeStateMachinePlayback as Playback, AnimationPlayer, AnimationTree, SpriteFrames,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::classes::{Kind, TRANSFORM};
use super::layout::Layout;
use super::live::Live;
use super::values;

/// `[name, position, speed, queue…]`, with a speed of zero while paused; or null when stopped.
pub static PLAYER: Live = Live {
    get: |object, _| {
        let player = object.clone().cast::<AnimationPlayer>();
        if !player.clone().call("is_playing", &[]).booleanize() && !has_position(&player) {
            return Variant::nil();
        }
        let scale = player.get_speed_scale();
        let speed = if scale == 0.0 {
            f32::from(player.is_playing())
        } else {
            player.get_playing_speed() / scale
        };
        let name = StringName::from(&player.get("assigned_animation").to_string());
        let mut fields = varray![&name, player.get_current_animation_position(), speed];
        let queue = player.clone().call("get_queue", &[]);
        // Its type depends on the engine's version.
        let queue = godot::global::type_convert(&queue, VariantType::ARRAY.ord().into());
        for next in values::items(&queue) {
            fields.push(&next);
        }
        fields.to_variant()
    },
    set: |object, _, value| {
        let mut player = object.clone().cast::<AnimationPlayer>();
        player.stop_ex().keep_state(true).done();
        let Some((name, position, speed)) = played(value) else {
            return;
        };
        if !player.has_animation(&name) {
            return;
        }
        // Seeking comes before playing, which would set off the keys at the start once more.
        player.set("assigned_animation", &name.to_variant());
        if position > 0.0 {
            player.seek(position);
        }
        if speed == 0.0 {
            return;
        }
        let play = player.play_ex().name(&name).custom_blend(0.0);
        play.custom_speed(speed)
            .from_end(speed < 0.0 && position > 0.0)
            .done();
        // Autoplay takes its first keys at once, and so is a frame ahead of `play`.
        if position == 0.0 && player.get("autoplay").to_string() == name.to_string() {
            player.seek(0.0);
        }
        for next in values::items(value).iter().skip(3) {
            let next = StringName::from(&next.to_string());
            if player.has_animation(&next) {
                player.queue(&next);
            }
        }
    },
};

/// Asking a stopped player for its position is an error. Godot 4.5 can't be asked beforehand.
fn has_position(player: &Gd<AnimationPlayer>) -> bool {
    player.has_method("is_animation_active")
        && player.clone().call("is_animation_active", &[]).booleanize()
}

pub fn played(value: &Variant) -> Option<(StringName, f64, f32)> {
    let fields = value.try_to::<VarArray>().ok()?;
    Some((
        fields.get(0)?.try_to().ok()?,
        fields.get(1)?.try_to().ok()?,
        fields.get(2)?.try_to().ok()?,
    ))
}

/// The speed, or null when stopped.
pub static SPRITE: Live = Live {
    get: |object, _| match object.clone().call("is_playing", &[]).booleanize() {
        true => {
            let number = |value: Variant| value.try_to::<f64>().unwrap_or(1.0);
            let scale = number(object.get("speed_scale"));
            let speed = number(object.clone().call("get_playing_speed", &[]));
            (if scale == 0.0 { 1.0 } else { speed / scale }).to_variant()
        }
        false => Variant::nil(),
    },
    set: |object, _, value| {
        let animation = object.get("animation");
        let place = [object.get("frame"), object.get("frame_progress")];
        if value.get_type() == VariantType::FLOAT && sprite_frames(object).is_some() {
            object.call("play", &[animation, value.clone()]);
            object.call("set_frame_and_progress", &place);
        } else {
            object.call("pause", &[]);
        }
    },
};

/// A sprite's frames, if they have its animation.
fn sprite_frames(sprite: &Gd<Object>) -> Option<Gd<SpriteFrames>> {
    let frames = sprite
        .get("sprite_frames")
        .try_to::<Gd<SpriteFrames>>()
        .ok()?;
    frames
        .has_animation(&sprite.get("animation").to_string())
        .then_some(frames)
}

/// The live state behind one of a tree's read-only parameters.
pub fn tree_state(tree: &Gd<Object>, parameter: &str) -> Option<&'static Live> {
    let (path, leaf) = parameter.strip_prefix("parameters")?.rsplit_once('/')?;
    match leaf {
        "playback" if !is_grouped(tree, path) => Some(&MACHINE),
        "current_state" => Some(&TRANSITION),
        "internal_active" => Some(&ONE_SHOT),
        _ => None,
    }
}

/// A grouped machine is run by the one above it, and must not be started.
fn is_grouped(tree: &Gd<Object>, path: &str) -> bool {
    let root = tree.clone().cast::<AnimationTree>().get_tree_root();
    let root = root.map(Gd::upcast::<Object>);
    let machine = path.split('/').skip(1).fold(root, |node, name| {
        let mut node = node.filter(|node| node.has_method("get_node"))?;
        node.call("get_node", &[name.to_variant()]).try_to().ok()
    });
    (machine.and_then(|machine| machine.try_cast::<AnimationNodeStateMachine>().ok()))
        .is_some_and(|machine| machine.get_state_machine_type() == StateMachineType::GROUPED)
}

#[derive(Default)]
struct FirstStates {
    known: FxHashMap<InstanceId, StringName>,
    /// Each with the number of frames for which it has been watched.
    unstarted: FxHashMap<InstanceId, u8>,
}

shared! {
    /// A machine has no state until its first frame, and what `_ready` asked of it can't be read.
    /// So the state that it then takes stands in for the baseline's "none".
    fn first_states() -> FirstStates
}

pub fn learn_first_states() {
    /// A level may enter after the frame's animations have run.
    const PATIENCE: u8 = 3;
    first_states(|FirstStates { known, unstarted }| {
        if !unstarted.is_empty() {
            known.retain(|id, _| id.lookup_validity());
        }
        unstarted.retain(|id, frames| {
            let playback = Gd::<Playback>::try_from_instance_id(*id).ok();
            let started = playback.filter(|playback| playback.is_playing());
            if let Some(playback) = &started {
                known.entry(*id).or_insert(playback.get_current_node());
            }
            *frames += 1;
            started.is_none() && *frames < PATIENCE
        });
    });
}

fn playback(tree: &Gd<Object>, parameter: &StringName) -> Option<Gd<Playback>> {
    tree.get(parameter).try_to().ok()
}

/// The state that it is in or travels to, or null for the first one.
static MACHINE: Live = Live {
    get: |tree, parameter| {
        let Some(playback) = playback(tree, parameter) else {
            return Variant::nil();
        };
        let id = playback.instance_id();
        let state = (playback.get_travel_path().back()).unwrap_or(playback.get_current_node());
        first_states(|states| match states.known.get(&id) {
            None if !playback.is_playing() => {
                states.unstarted.entry(id).or_default();
                Variant::nil()
            }
            Some(first) if *first == state => Variant::nil(),
            _ => state.to_variant(),
        })
    },
    set: |tree, parameter, value| {
        let Some(mut playback) = playback(tree, parameter) else {
            return;
        };
        // A machine that is told where to start can no longer show where it would have.
        let first = first_states(|states| {
            let first = states.known.entry(playback.instance_id());
            first.or_insert_with(|| "Start".into()).clone()
        });
        playback.start(&value.try_to::<StringName>().unwrap_or(first));
    },
};

/// Ends the fades and travels of a tree's machines, those just asked for too.
pub fn restart_machines(tree: &mut Gd<Object>) {
    let layout = Layout::of(tree);
    for slot in (layout.slots.iter()).filter(|slot| slot.label.ends_with("/playback")) {
        if playback(tree, &slot.name).is_some_and(|playback| playback.is_playing()) {
            let state = slot.get(tree);
            slot.set(tree, &state);
        }
    }
}

/// Another parameter of the same node. What is read-only changes only on request, in the next frame.
fn beside(parameter: &StringName, leaf: &str) -> String {
    let parameter = parameter.to_string();
    let node = parameter.rsplit_once('/').unwrap_or_default().0;
    format!("{node}/{leaf}")
}

/// The input's name.
static TRANSITION: Live = Live {
    get: |tree, parameter| tree.get(parameter),
    set: |tree, parameter, value| {
        if value.get_type() == VariantType::STRING {
            tree.set(&beside(parameter, "transition_request"), value);
        }
    },
};

/// True while the shot plays and is not fading out. A restarted tree ends a fade by itself.
static ONE_SHOT: Live = Live {
    get: |tree, parameter| tree.get(parameter),
    set: |tree, parameter, value| {
        let request = match value.booleanize() {
            true => OneShotRequest::FIRE,
            false => OneShotRequest::ABORT,
        };
        tree.set(&beside(parameter, "request"), &request.to_variant());
    },
};

/// The values that a node's looping animation keeps changing, each as its object and label.
pub fn driven_by(kind: Kind, object: &Gd<Object>) -> Vec<(InstanceId, String)> {
    match kind {
        Kind::AnimatedSprite => {
            let is_playing = object.clone().call("is_playing", &[]).booleanize();
            let loops = |frames: Gd<SpriteFrames>| {
                frames.get_animation_loop(&object.get("animation").to_string())
            };
            let labels =
                ["frame", "frame_progress"].map(|label| (object.instance_id(), label.to_owned()));
            if is_playing && sprite_frames(object).is_some_and(loops) {
                labels.into()
            } else {
                Vec::new()
            }
        }
        Kind::AnimationPlayer => {
            let mixer = object.clone().cast::<AnimationMixer>();
            looping(object)
                .iter()
                .flat_map(|animation| tracks(&mixer, animation))
                .collect()
        }
        // Whatever it has played, a tree sets all of its tracks anew in every frame.
        Kind::AnimationTree if object.get("active").booleanize() => {
            let mixer = object.clone().cast::<AnimationMixer>();
            let names = mixer.get_animation_list();
            (names.as_slice().iter())
                .filter_map(|name| mixer.get_animation(&StringName::from(name)))
                .flat_map(|animation| tracks(&mixer, &animation))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// What an `AnimationPlayer` is playing, if that loops.
pub fn looping(player: &Gd<Object>) -> Option<Gd<Animation>> {
    let name = player.get("current_animation").to_string();
    let player = player.clone().try_cast::<AnimationPlayer>().ok()?;
    let animation = player
        .has_animation(&name)
        .then(|| player.get_animation(&name))??;
    (animation.get_loop_mode() != LoopMode::NONE).then_some(animation)
}

fn tracks(mixer: &Gd<AnimationMixer>, animation: &Gd<Animation>) -> Vec<(InstanceId, String)> {
    let Some(root) = mixer.get_node_or_null(&mixer.get_root_node()) else {
        return Vec::new();
    };
    let mut driven = Vec::new();
    for track in 0..animation.get_track_count() {
        let path = animation.track_get_path(track).to_string();
        let (names, property) = path.split_once(':').unwrap_or((&path, ""));
        let Some(node) = root.get_node_or_null(if names.is_empty() { "." } else { names }) else {
            continue;
        };
        let mut object = node.upcast::<Object>();
        let mut steps = property.split(':');
        let mut label = steps.next().unwrap_or_default();
        // `material:albedo_color` leads into a resource, `position:y` only into a value.
        for step in steps {
            let Ok(inner) = object.get(label).try_to::<Gd<Object>>() else {
                break;
            };
            (object, label) = (inner, step);
        }
        let labels = match animation.track_get_type(track) {
            TrackType::POSITION_3D | TrackType::ROTATION_3D | TrackType::SCALE_3D
                if !label.is_empty() =>
            {
                vec!["@pose".to_owned()]
            }
            TrackType::POSITION_3D => vec!["position".to_owned()],
            TrackType::ROTATION_3D | TrackType::SCALE_3D => labels_of("basis"),
            TrackType::BLEND_SHAPE => vec![format!("blend_shapes/{label}")],
            TrackType::AUDIO => vec!["@sound".to_owned(), "stream".to_owned()],
            _ => labels_of(label),
        };
        driven.extend(
            labels
                .into_iter()
                .map(|label| (object.instance_id(), label)),
        );
    }
    driven
}

/// The slots behind a property. A transform has many names, and each touches several.
pub fn labels_of(property: &str) -> Vec<String> {
    let labels = match property.strip_prefix("global_").unwrap_or(property) {
        "transform" => &TRANSFORM[..5],
        "position" => &TRANSFORM[..1],
        "basis" | "rotation" | "rotation_degrees" | "quaternion" | "scale" => &TRANSFORM[1..4],
        "frame_coords" => &["frame"],
        _ => &[property],
    };
    labels.iter().map(|label| (*label).to_owned()).collect()
}
