//! Timers and sounds that are running.

use engine::ffi;
use godot::classes::Timer;
use godot::prelude::*;

use super::{Live, node};

/// Null while the timer is stopped.
pub static TIME_LEFT: Live = Live {
    get: |object, _| {
        let timer = ffi::node::<Timer>(object.instance_id_unchecked());
        match timer.map(|timer| timer.get_time_left()) {
            Some(left) if left > 0.0 => left.to_variant(),
            _ => Variant::nil(),
        }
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

/// The position in seconds, or null in silence.
pub static SOUND: Live = Live {
    get: |object, _| match object.clone().call("has_stream_playback", &[]).booleanize() {
        true => object.clone().call("get_playback_position", &[]),
        false => Variant::nil(),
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

/// True if the game paused the sound, and not the engine along with the node. Else null.
pub static SOUND_PAUSED: Live = Live {
    get: |object, _| match object.get("stream_paused") {
        paused if paused.booleanize() && can_process(object) => paused,
        _ => Variant::nil(),
    },
    set: |object, _, value| {
        let paused = value.booleanize() || !can_process(object);
        object.set("stream_paused", &paused.to_variant());
    },
};
