//! State that scenes don't store, offered as if it were properties.

mod clocks;
mod lists;
mod nodes;
mod skeleton;
mod uniforms;

use godot::prelude::*;

use super::animation;
use super::classes::is_any;

/// Values come from saves too, so `set` ignores one of the wrong type.
pub struct Live {
    pub get: fn(&Gd<Object>, &StringName) -> Variant,
    pub set: fn(&mut Gd<Object>, &StringName, &Variant),
}

/// The labels of what a scene file could hold, and a node therefore needs before it enters the tree.
pub const STORED: [&str; 5] = ["@groups", "@metadata", "@bones", "@pose", "@items"];

/// The live state of an object that has these properties.
pub fn of<'a>(
    object: &Gd<Object>,
    properties: impl Iterator<Item = &'a str>,
) -> Vec<(&'a str, &'static Live)> {
    let players = [
        "AudioStreamPlayer",
        "AudioStreamPlayer2D",
        "AudioStreamPlayer3D",
    ];
    let by_class: [(&[&str], &str, &'static Live); 12] = [
        (&["Object"], "metadata", &nodes::METADATA),
        (&["Node"], "groups", &nodes::GROUPS),
        (&["Timer"], "time_left", &clocks::TIME_LEFT),
        (&players, "sound", &clocks::SOUND),
        (&players, "sound_paused", &clocks::SOUND_PAUSED),
        (
            &["CanvasItem", "GeometryInstance3D"],
            "instance_uniforms",
            &uniforms::INSTANCE_UNIFORMS,
        ),
        (
            &[
                "ItemList",
                "OptionButton",
                "MenuButton",
                "PopupMenu",
                "TabBar",
            ],
            "items",
            &lists::ITEMS,
        ),
        (&["ItemList"], "selection", &lists::SELECTION),
        (&["Skeleton3D"], "bones", &skeleton::BONES),
        (&["Skeleton3D"], "pose", &skeleton::POSE),
        (&["AnimationPlayer"], "animation", &animation::PLAYER),
        (
            &["AnimatedSprite2D", "AnimatedSprite3D"],
            "playing",
            &animation::SPRITE,
        ),
    ];
    let mut found: Vec<_> = (by_class.into_iter())
        .filter(|(classes, ..)| is_any(object, classes))
        .map(|(_, name, live)| (name, live))
        .collect();
    if object.is_class("Node") && object.get_script().is_some() {
        found.push(("processing", &nodes::PROCESSING));
    }
    if object.is_class("AnimationTree") {
        found.extend(
            properties.filter_map(|name| Some((name, animation::tree_state(object, name)?))),
        );
    }
    found
}

fn node(object: &Gd<Object>) -> Gd<Node> {
    object.clone().cast()
}
