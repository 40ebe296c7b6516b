//! A drop is a record in the progress, so no reset or unload can touch it. This file leaves and
//! collects drops, and keeps a scene in the tree for each one whose level is there.

use godot::prelude::*;
use wsrf_core::ops::{Amount, DropRecord, Pose};
use wsrf_core::world::FileRef;

use super::drop::DropNode;
use super::{amounts, state};
use crate::actors::{self, StateComponent};
use crate::ops::machine;
use crate::players::{self, Transform, triggers};
use crate::project::{files, resources};

pub struct Shown {
    record: DropRecord,
    level: InstanceId,
    /// This is `None` if no scene could be made, which is reported only once.
    root: Option<InstanceId>,
}

/// Moves a dead player's amounts into its drop, unless it is gone for now. This runs game code.
pub fn leave_drop(index: u32) {
    let Some(player) = players::find(index).map(|player| player.instance_id()) else {
        return;
    };
    let settings = players::death_settings(index);
    let amounts = amounts::read(player, &settings.dropped);
    let scene = scene_file(&settings.drop_scene.to_string());
    if machine(|machine| machine.sites.leave_drop(index, amounts.clone(), scene)) {
        amounts::write(player, &amounts, |now, _| now.zero());
    }
    show_drops();
}

/// This runs game code.
pub fn clear_dropped(index: u32) {
    if let Some(player) = players::find(index).map(|player| player.instance_id()) {
        let amounts = amounts::read(player, &players::death_settings(index).dropped);
        amounts::write(player, &amounts, |now, _| now.zero());
    }
}

/// Reads what each player carries now, and returns a function that gives it that again. A roll back
/// leaves the drops alone, so changing these amounts would double a drop, or lose a collected one.
/// Both run game code.
pub fn keep_carried() -> impl FnOnce() {
    let read = |index| {
        let player = players::find(index)?.instance_id();
        let entries = players::death_settings(index).dropped;
        Some((index, amounts::read(player, &entries)))
    };
    let carried: Vec<_> = players::all().into_keys().filter_map(read).collect();
    move || {
        for (index, amounts) in carried {
            if let Some(player) = players::find(index).map(|player| player.instance_id()) {
                amounts::write(player, &amounts, |_, kept| kept);
            }
        }
    }
}

/// This runs game code.
pub fn collect(drop: InstanceId, index: u32) {
    let player = players::find(index).map(|player| player.instance_id());
    let Some((player, node)) = player.zip(Gd::<DropNode>::try_from_instance_id(drop).ok()) else {
        return;
    };
    let amounts = amounts::from_dictionary(&node.bind().amounts);
    let shown = state(|state| Some(state.shown.get(&index)?.record.clone()));
    // A load may have replaced the drop since its scene was last looked at.
    if shown.is_some_and(|record| machine(|machine| machine.sites.take_drop(index, &record))) {
        amounts::write(player, &amounts, Amount::plus);
        if let Some((mut drop, player)) = engine::node(drop).zip(engine::node(player)) {
            drop.emit_signal("collected", vslice![player]);
        }
    }
    show_drops();
}

/// Adds and frees scenes until the tree shows the drops that there are. This runs game code.
pub fn show_drops() {
    let records: Vec<_> = machine(|machine| {
        let players = machine.sites.progress().players.iter();
        let drops = players.filter_map(|(&index, player)| Some((index, player.drop.clone()?)));
        drops.filter(|(_, it)| it.place.pose.is_finite()).collect()
    });
    let wanted: Vec<_> = records
        .into_iter()
        .filter_map(|(index, it)| Some((index, actors::find_world(&it.place.world)?.root, it)))
        .collect();
    let is_outdated = |index: &u32, shown: &mut Shown| {
        let is_it = |(at, level, record): &(u32, InstanceId, DropRecord)| {
            (at, *level, record) == (index, shown.level, &shown.record)
        };
        !wanted.iter().any(is_it) || shown.root.is_some_and(|root| !root.lookup_validity())
    };
    let outdated: Vec<_> = state(|state| state.shown.extract_if(.., is_outdated).collect());
    for (_, shown) in outdated {
        if let Some(mut root) = shown.root.and_then(engine::node) {
            root.queue_free();
        }
    }
    for (index, level, record) in wanted {
        if !state(|state| state.shown.contains_key(&index)) {
            show(index, level, record);
        }
    }
}

fn show(index: u32, level: InstanceId, record: DropRecord) {
    let pose = record.place.pose;
    let ready_made = match pose {
        Pose::Flat(_) => "res://addons/wsrf/scenes/drop_2d.tscn",
        Pose::Spatial(_) => "res://addons/wsrf/scenes/drop_3d.tscn",
    };
    let own = record.scene.as_ref().and_then(files::locate);
    let made = own.and_then(|path| make(&path, pose));
    let made = made.or_else(|| make(ready_made, pose));
    let amounts = amounts::to_dictionary(&record.amounts);
    let root = made.as_ref().map(|(root, _)| root.instance_id());
    let shown = Shown {
        record,
        level,
        root,
    };
    state(|state| state.shown.insert(index, shown));
    let Some((root, mut drop)) = made else { return };
    let Some(mut parent) = parent_for(index, level) else {
        return root.free();
    };
    drop.bind_mut().amounts = amounts;
    drop.bind_mut().player = Some(index);
    put(&root, &parent, pose);
    parent.add_child_ex(&root).force_readable_name(true).done();
}

/// Returns a new scene's root and its `WSRFDrop`, or reports why the scene won't do.
fn make(path: &str, pose: Pose) -> Option<(Gd<Node>, Gd<DropNode>)> {
    let (class, area) = match pose {
        Pose::Flat(_) => ("Node2D", "Area2D"),
        Pose::Spatial(_) => ("Node3D", "Area3D"),
    };
    let scene = resources::load(path).and_then(|scene| scene.try_cast::<PackedScene>().ok());
    let root = scene.and_then(|scene| scene.instantiate());
    let nodes = root.iter().flat_map(engine::branch).collect::<Vec<_>>();
    let drop = nodes
        .iter()
        .filter(|node| triggers::area_of(node).is_some_and(|it| it.is_class(area)))
        .find_map(|node| node.clone().try_cast::<DropNode>().ok());
    // An actor would be remembered as loot, and return beside the drop.
    let is_actor = |node: &Gd<Node>| node.clone().try_cast::<StateComponent>().is_ok();
    let suits = |root: &Gd<Node>| root.is_class(class) && !nodes.iter().any(is_actor);
    if let Some(made) = root.clone().filter(suits).zip(drop) {
        return Some(made);
    }
    engine::error(format!(
        "{path} can't be the scene of a drop. It needs a {class} as its root, a WSRFDrop under an \
         {area}, and no StateComponent."
    ));
    root?.free();
    None
}

fn scene_file(name: &str) -> Option<FileRef> {
    let path = resources::find(name);
    if path.is_none() && !name.is_empty() {
        engine::error(format!(
            "a player's drop_scene is \"{name}\", but the game has no such scene. The ready-made \
             drop serves until that is mended or cleared."
        ));
    }
    Some(files::file_ref(&path?))
}

/// A level may be played inside a viewport or a canvas layer of its own.
fn parent_for(index: u32, level: InstanceId) -> Option<Gd<Node>> {
    let level = engine::node(level)?;
    let player = players::last_seen(index).filter(|player| level.is_ancestor_of(player));
    let mut above = player.iter().flat_map(engine::lineage);
    let is_stage = |node: &Gd<Node>| node.is_class("Viewport") || node.is_class("CanvasLayer");
    above
        .find(|node| is_stage(node) || *node == level)
        .or(Some(level.clone()))
}

/// Gives a node that is not in the tree yet its global position, so that its `_ready` sees that.
fn put(node: &Gd<Node>, parent: &Gd<Node>, pose: Pose) {
    let position = match Transform::from(pose) {
        Transform::Flat(Transform2D { origin, .. }) => {
            let parent = parent.clone().try_cast::<Node2D>();
            parent.map_or(origin, |it| it.to_local(origin)).to_variant()
        }
        Transform::Spatial(Transform3D { origin, .. }) => {
            let parent = parent.clone().try_cast::<Node3D>();
            parent.map_or(origin, |it| it.to_local(origin)).to_variant()
        }
    };
    node.clone().set("position", &position);
}
