//! Timers and sounds that are running.

use engine::{ffi, name};
use godot::classes::Timer;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::{Family, Live, Nature, ask, node};
use crate::snapshot::digest::digest_of;

pub const TIMER: Family = Family {
    captures: |_, name, _| (name == "paused").then_some(true),
    live: &[("time_left", TIME_LEFT)],
    ..Family::of(&["Timer"])
};

pub const AUDIO_PLAYER: Family = Family {
    // The parameters, such as `looping`, are those of the stream's class.
    variety: Some(|player| {
        let stream =
            ffi::get(player.instance_id_unchecked(), &name!("stream")).object_id_unchecked();
        let kind = stream.map(|id| {
            (
                ffi::get_class(id),
                ffi::get_script(id).object_id_unchecked(),
            )
        });
        digest_of(kind)
    }),
    live: &[("sound", SOUND), ("sound_paused", SOUND_PAUSED)],
    ..Family::of(&[
        "AudioStreamPlayer",
        "AudioStreamPlayer2D",
        "AudioStreamPlayer3D",
    ])
};

/// The value is in seconds, or null while the timer is stopped.
const TIME_LEFT: Live = Live {
    nature: Nature::Progress(|timer, _, _| !timer.get("one_shot").booleanize()),
    get: |object, _| match ffi::classes::Timer::get_time_left(object.instance_id_unchecked()) {
        left if left > 0.0 => left.to_variant(),
        _ => Variant::nil(),
    },
    set: |object, _, value| {
        let mut timer = object.clone().cast::<Timer>();
        let (wait_time, autostart) = (timer.get_wait_time(), timer.has_autostart());
        match value.try_to::<f64>() {
            Ok(left) if timer.is_inside_tree() => timer.start_ex().time_sec(left).done(),
            _ => timer.stop(),
        }
        timer.set_wait_time(wait_time);
        timer.set_autostart(autostart);
    },
};

/// The value is the position in seconds, or null while nothing plays.
const SOUND: Live = Live {
    nature: Nature::Progress(|_, _, _| true),
    get: |object, _| {
        if !object
            .clone()
            .call(&name!("has_stream_playback"), &[])
            .booleanize()
        {
            return Variant::nil();
        }
        ask(object, "get_playback_position")
    },
    set: |object, name, value| {
        object.call("stop", &[]);
        if value.get_type() == VariantType::FLOAT && node(object).is_inside_tree() {
            object.call("play", std::slice::from_ref(value));
            (SOUND_PAUSED.set)(object, name, &Variant::nil());
        }
    },
};

fn can_process(object: &Gd<Object>) -> bool {
    let node = node(object);
    node.is_inside_tree() && node.can_process()
}

/// The value is true if the game paused the sound. It is null if the engine did, or nobody.
const SOUND_PAUSED: Live = Live {
    nature: Nature::Runtime,
    get: |object, _| match object.get(&name!("stream_paused")) {
        paused if paused.booleanize() && can_process(object) => paused,
        _ => Variant::nil(),
    },
    set: |object, _, value| {
        let paused = value.booleanize() || !can_process(object);
        object.set("stream_paused", &paused.to_variant());
        if let Some(playback) = playback_of(object).filter(|_| value.booleanize()) {
            pause_once_started(object.instance_id(), playback);
        }
    },
};

fn playback_of(player: &Gd<Object>) -> Option<InstanceId> {
    let has_playback = ask(player, "has_stream_playback").booleanize();
    has_playback.then(|| ask(player, "get_stream_playback").object_id_unchecked())?
}

/// A 2D or 3D player starts its sound in its next physics step, and ignores a pause until then.
fn pause_once_started(id: InstanceId, playback: InstanceId) {
    let Some(mut player) = ffi::object(id).filter(|it| playback_of(it) == Some(playback)) else {
        return;
    };
    player.set("stream_paused", &true.to_variant());
    if let Some(mut tree) = engine::tree().filter(|_| !player.get("stream_paused").booleanize()) {
        let again = Callable::from_fn("wsrf_pause", move |_| pause_once_started(id, playback));
        let after_the_step = ConnectFlags::ONE_SHOT | ConnectFlags::DEFERRED;
        tree.connect_flags("physics_frame", &again, after_the_step);
    }
}
