//! What an actor may still have to do, apart from its tweens.

use engine::ffi;
use godot::classes::animation::LoopMode;
use godot::classes::{AnimationPlayer, Timer};
use godot::prelude::*;
use wsrf_core::world::Finale;

use super::classes::is_any;
use super::{Snapshot, scripts};

impl Snapshot {
    /// Whether anything could still act on the actor by itself: a script that awaits or processes,
    /// a callback that is due, or something that plays and will come to an end.
    pub fn may_be_busy(&self) -> bool {
        let mut nodes = self.nodes().filter_map(|(_, part)| part.node());
        // A level's script may play the death of its boss.
        let mut above = ffi::lineage(self.parts[0].id)
            .skip(1)
            .filter_map(ffi::object);
        let awaits = |object: Gd<Object>| super::Layout::of(&object).may_have_pending_work;
        self.parts.iter().any(|it| it.layout.may_have_pending_work)
            || nodes.any(|node| is_processing(&node) || is_playing_once(&node))
            || self.has_callbacks()
            || above.any(|node| node.get_script().is_some() && awaits(node))
    }

    /// Whether a `SceneTreeTimer` or a tween is connected to one of the actor's nodes.
    pub fn has_callbacks(&self) -> bool {
        let nodes = self.nodes().filter_map(|(_, part)| part.node());
        let lists: Vec<_> = nodes.map(|node| node.get_incoming_connections()).collect();
        lists.iter().flat_map(Array::iter_shared).any(|entry| {
            let signal = entry.get_or_nil("signal").try_to::<Signal>().ok();
            let source = signal.and_then(|signal| signal.object());
            source.is_some_and(|it| is_any(&it, &["SceneTreeTimer", "Tween", "Tweener"]))
        })
    }

    /// How the actor's own script brings it to its end.
    pub fn finale(&self) -> Finale {
        let script = self.parts[0].layout.script.as_ref();
        script.map(scripts::finale).unwrap_or_default()
    }
}

fn is_processing(node: &Gd<Node>) -> bool {
    node.get_script().is_some() && (node.is_processing() || node.is_physics_processing())
}

fn is_playing_once(node: &Gd<Node>) -> bool {
    if let Ok(timer) = node.clone().try_cast::<Timer>() {
        return !timer.is_stopped();
    }
    if let Ok(player) = node.clone().try_cast::<AnimationPlayer>() {
        let name = player.get("current_animation").to_string();
        let animation = player
            .has_animation(&name)
            .then(|| player.get_animation(&name));
        return animation
            .flatten()
            .is_some_and(|it| it.get_loop_mode() == LoopMode::NONE);
    }
    // A sound, a sprite, an animation tree or particles matter only if something waits for them.
    let id = node.instance_id();
    let is_awaited = ["finished", "animation_finished"]
        .into_iter()
        .any(|signal| {
            node.has_signal(signal) && ffi::has_connections(id, &StringName::from(signal))
        });
    let is_playing = node.clone().try_call("is_playing", &[]);
    let is_on = |switch| node.get(switch).booleanize();
    is_awaited
        && (is_playing.is_ok_and(|it| it.booleanize()) || is_on("emitting") || is_on("active"))
}
