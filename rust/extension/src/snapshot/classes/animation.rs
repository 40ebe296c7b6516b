//! Animation players and animated sprites, and the fields that their loops drive.

use engine::ffi::classes::Animation as Tracks;
use engine::quirks::paused_players;
use engine::{ffi, name};
use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::{Animation, AnimationMixer, AnimationPlayer, SpriteFrames};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::filters::labels_of;
use super::{Entries, Family, Live, Nature, ask};
use crate::snapshot::digest::digest_of;
use crate::snapshot::values;

pub const PLAYER: Family = Family {
    live: &[("animation", ANIMATION)],
    variety: Some(|player| digest_of((libraries(player), with_next(player)))),
    entries: Some(ENTRIES),
    driven: Some(|player| tracks(&player.clone().cast(), looping(player))),
    ..Family::of(&["AnimationPlayer"])
};

pub const SPRITE: Family = Family {
    live: &[("playing", PLAYING)],
    // A sprite with no frames starts with the animation `default`, but refuses to be given it.
    before_write: Some(|sprite, field| {
        (field.label == "animation" && !sprite.get("sprite_frames").booleanize()).then(|| {
            sprite.set("sprite_frames", &SpriteFrames::new_gd().to_variant());
            ("sprite_frames", Variant::nil())
        })
    }),
    driven: Some(|sprite| {
        let loops = |frames| frames_loop(frames, &sprite.get("animation").to_string());
        if !ask(sprite, "is_playing").booleanize() || !sprite_frames(sprite).is_some_and(loops) {
            return Vec::new();
        }
        let id = sprite.instance_id();
        vec![(id, "frame".into()), (id, "frame_progress".into())]
    }),
    ..Family::of(&["AnimatedSprite2D", "AnimatedSprite3D"])
};

/// A mixer's libraries, and the animation that a player plays after each.
pub const ENTRIES: Entries = Entries {
    includes: |name| name.starts_with("libraries/") || name.starts_with("next/"),
    get: |mixer, name| match mixer.get(name) {
        next if next.get_type() != VariantType::OBJECT && !next.booleanize() => Variant::nil(),
        entry => entry,
    },
    remove: |mixer, name| match name.split_once('/') {
        Some(("libraries", library)) => {
            mixer.call("remove_animation_library", vslice![library]);
        }
        Some((_, animation)) if mixer.call("has_animation", vslice![animation]).booleanize() => {
            mixer.set(name, &"".to_variant());
        }
        _ => {}
    },
};

/// Lists the animations that another one follows, each of which has a property for that.
fn with_next(player: &Gd<Object>) -> Vec<StringName> {
    let player = player.clone().cast::<AnimationPlayer>();
    let names = player.get_animation_list();
    let names = names.as_slice().iter().map(StringName::from);
    names
        .filter(|name| !player.animation_get_next(name).is_empty())
        .collect()
}

/// Hashes the names of a mixer's libraries, each of which may be a property.
pub fn libraries(mixer: &Gd<Object>) -> u64 {
    let mixer = mixer.clone().cast::<AnimationMixer>();
    mixer.get_animation_library_list().hash_u32().into()
}

/// The value is `[name, position, speed, queue…]`, or null when stopped. A pause has speed zero.
const ANIMATION: Live = Live {
    nature: Nature::Progress(|player, before, now| {
        let name = |value: &Variant| played(value).map(|(name, ..)| name);
        looping(player).is_some() && name(now) == name(before)
    }),
    get: |object, _| {
        let player = ffi::node::<AnimationPlayer>(object.instance_id_unchecked());
        let Some(player) = player.filter(|it| it.is_playing() || paused_players::has_position(it))
        else {
            return Variant::nil();
        };
        let scale = player.get_speed_scale();
        let speed = if scale == 0.0 {
            f32::from(player.is_playing())
        } else {
            player.get_playing_speed() / scale
        };
        let name = StringName::from(&player.get(&name!("assigned_animation")).stringify());
        let mut items = varray![&name, player.get_current_animation_position(), speed];
        let queue = ask(object, "get_queue");
        // The queue's type depends on the engine's version.
        let queue = godot::global::type_convert(&queue, VariantType::ARRAY.ord().into());
        items.extend(values::items(&queue));
        items.to_variant()
    },
    set: |object, _, value| {
        let mut player = object.clone().cast::<AnimationPlayer>();
        player.stop_ex().keep_state(true).done();
        let known = played(value).filter(|(name, ..)| player.has_animation(name));
        let Some((name, position, speed)) = known else {
            return paused_players::note_stopped(&player);
        };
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

fn played(value: &Variant) -> Option<(StringName, f64, f32)> {
    let items = value.try_to::<VarArray>().ok()?;
    let (name, position) = (items.get(0)?.try_to().ok()?, items.get(1)?.try_to().ok()?);
    Some((name, position, items.get(2)?.try_to().ok()?))
}

/// The value is the speed, or null when stopped.
const PLAYING: Live = Live {
    nature: Nature::Runtime,
    get: |object, _| {
        if !ask(object, "is_playing").booleanize() {
            return Variant::nil();
        }
        let number = |value: Variant| value.try_to::<f64>().unwrap_or(1.0);
        let scale = number(object.get("speed_scale"));
        let speed = number(ask(object, "get_playing_speed"));
        (if scale == 0.0 { 1.0 } else { speed / scale }).to_variant()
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

/// Gives a sprite's frames, if they include its animation.
fn sprite_frames(sprite: &Gd<Object>) -> Option<Gd<SpriteFrames>> {
    let frames: Gd<SpriteFrames> = sprite.get("sprite_frames").try_to().ok()?;
    let animation = sprite.get("animation").to_string();
    frames.has_animation(&animation).then_some(frames)
}

/// Godot 4.7 has a ping-pong loop, which the older method reports as no loop.
fn frames_loop(mut frames: Gd<SpriteFrames>, animation: &str) -> bool {
    const LOOP_MODE: &str = "get_animation_loop_mode";
    frames.get_animation_loop(animation)
        || (frames.has_method(LOOP_MODE) && frames.call(LOOP_MODE, vslice![animation]).booleanize())
}

/// Gives the animation that an `AnimationPlayer` is playing, if it loops.
fn looping(player: &Gd<Object>) -> Option<Gd<Animation>> {
    let name = player.get("current_animation").to_string();
    let player = player.clone().try_cast::<AnimationPlayer>().ok()?;
    let animation = player
        .has_animation(&name)
        .then(|| player.get_animation(&name))??;
    (animation.get_loop_mode() != LoopMode::NONE).then_some(animation)
}

/// Lists the fields that some animations write, each by object and label.
pub fn tracks(
    mixer: &Gd<AnimationMixer>,
    animations: impl IntoIterator<Item = Gd<Animation>>,
) -> Vec<(InstanceId, String)> {
    let Some(root) = mixer.get_node_or_null(&mixer.get_root_node()) else {
        return Vec::new();
    };
    // The animations of one model have mostly the same tracks, and following a path is slow.
    let mut tracks = FxHashSet::default();
    for animation in animations {
        let id = animation.instance_id();
        for track in 0..animation.get_track_count().into() {
            tracks.insert((
                Tracks::track_get_path(id, track),
                Tracks::track_get_type(id, track),
            ));
        }
    }
    let mut driven = Vec::new();
    for (path, kind) in tracks {
        let path = path.to_string();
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
        let labels = match TrackType::try_from_ord(kind as i32).unwrap_or(TrackType::VALUE) {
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
        let id = object.instance_id();
        driven.extend(labels.into_iter().map(|label| (id, label)));
    }
    driven
}
