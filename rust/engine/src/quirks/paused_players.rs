//! An `AnimationPlayer` has a position while it is paused, and none once it is stopped. Godot 4.5
//! tells them apart only by an error, and by a length of zero.
//!
//! That error can be kept out of the log, but not out of the editor's debugger. So a player that is
//! known to be stopped is not asked again. The mark is a pair of connections, each of which ends
//! when the player is given an animation.
//!
//! The tests are in `quirks/test_older_engine`.

use godot::classes::AnimationPlayer;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::messages::muted;
use crate::{cache, name, version};

const SIGNALS: [&str; 2] = ["animation_started", "current_animation_changed"];

/// Whether the player can be asked for its position.
pub fn has_position(player: &Gd<AnimationPlayer>) -> bool {
    if !version::is_4_5() {
        let is_active = player.clone().call(&name!("is_animation_active"), &[]);
        return is_active.booleanize();
    }
    let is_marked = |signal: &&str| player.is_connected(*signal, &mark());
    if player.get("assigned_animation").stringify().is_empty() || SIGNALS.iter().all(is_marked) {
        return false;
    }
    let has_length = muted(|| player.get_current_animation_length()) > 0.0;
    if !has_length {
        note_stopped(player);
    }
    has_length
}

/// Call this after stopping a player.
pub fn note_stopped(player: &Gd<AnimationPlayer>) {
    if version::is_4_5() {
        let once = ConnectFlags::ONE_SHOT.ord() as u32;
        for signal in SIGNALS {
            crate::connect_once(&player.clone().upcast(), &signal.into(), &mark(), once);
        }
    }
}

fn mark() -> Callable {
    let make = || Callable::from_fn("stopped", |_| ());
    cache::stopped_mark(|mark| mark.get_or_insert_with(make).clone())
}
