//! `WSRFStreamCell`: a room that is loaded while a player is near.

use std::collections::BTreeMap;
use std::rc::Rc;

use engine::shared;
use godot::classes::{INode, PackedScene};
use godot::prelude::*;
use wsrf_core::ops::{Code, Pose, Problem};

use crate::actors;
use crate::ops::players::{self, distance, pose_of};
use crate::ops::pump;
use crate::project::loading::Loading;

/// Loads a scene under its 2D or 3D parent while a player is near that parent.
///
/// The actors in the scene are remembered while it is unloaded. A respawn, travel or load into its
/// range waits until it is there.
#[derive(GodotClass)]
#[class(init, tool, base = Node, rename = WSRFStreamCell)]
pub struct StreamCell {
    /// The scene to load.
    #[export(file = "*.tscn,*.scn")]
    scene_path: GString,
    /// It loads when a player is this near to the parent, in metres or pixels.
    #[export(range = (0.0, 1000.0, or_greater))]
    #[init(val = 50.0)]
    load_distance: f32,
    /// It unloads when every player is farther than this. Never counts as less than [member load_distance].
    #[export(range = (0.0, 1000.0, or_greater))]
    #[init(val = 70.0)]
    unload_distance: f32,
    /// Names the room in saves, so that the cell can be renamed or moved. While it is empty, the
    /// cell's path in its scene serves.
    #[export]
    room_id: GString,
    base: Base<Node>,
}

#[godot_api]
impl INode for StreamCell {
    fn enter_tree(&mut self) {
        if engine::is_playing() {
            let id = self.base().instance_id();
            rooms(|rooms| _ = rooms.entry(id).or_default());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.mistake().map(GString::from).into_iter().collect()
    }
}

#[godot_api]
impl StreamCell {
    /// The scene's root while it is loaded, or else null.
    #[func]
    fn get_room(&self) -> Option<Gd<Node>> {
        room_of(self.base().instance_id())
    }
}

impl StreamCell {
    fn centre(&self) -> Option<Pose> {
        pose_of(&self.base().get_parent()?)
    }

    fn is_within(&self, reach: f32, point: Pose) -> bool {
        (self.centre().and_then(|centre| distance(centre, point))).is_some_and(|gap| gap <= reach)
    }

    fn mistake(&self) -> Option<&'static str> {
        if self.base().is_inside_tree() && self.centre().is_none() {
            return Some(
                "A WSRFStreamCell needs a Node2D or Node3D as its parent, which says where it is.",
            );
        }
        (self.scene_path.is_empty()).then_some("A WSRFStreamCell needs a scene_path to load.")
    }

    fn key(&self) -> String {
        if !self.room_id.is_empty() {
            return self.room_id.to_string();
        }
        let cell = self.to_gd().upcast::<Node>();
        let level = || engine::node(actors::world_of(&cell)?.root);
        match cell.get_owner().or_else(level) {
            Some(top) => top.get_path_to(&cell).to_string(),
            None => engine::describe(&cell),
        }
    }
}

#[derive(Default)]
enum Stage {
    #[default]
    Unloaded,
    Loading(Loading),
    Loaded(InstanceId),
    /// Reported once, and not tried again until somebody has left and come back.
    Failed(Problem),
}

#[derive(Default)]
struct Room {
    stage: Stage,
    /// Each [`Hold`] has a clone.
    holders: Rc<()>,
}

shared!(fn rooms() -> BTreeMap<InstanceId, Room>);

/// Keeps a cell loaded for as long as it lives.
#[derive(Clone)]
pub struct Hold {
    cell: InstanceId,
    _token: Option<Rc<()>>,
}

impl Hold {
    pub fn on(cell: InstanceId) -> Self {
        let _token = rooms(|rooms| Some(rooms.get(&cell)?.holders.clone()));
        Self { cell, _token }
    }

    /// `None` until the cell has loaded, failed or gone.
    pub fn state(&self) -> Option<Result<(), Problem>> {
        if find(self.cell).is_none() || room_of(self.cell).is_some() {
            return Some(Ok(()));
        }
        rooms(|rooms| match &rooms.get(&self.cell)?.stage {
            Stage::Failed(problem) => Some(Err(problem.clone())),
            _ => None,
        })
    }
}

fn find(cell: InstanceId) -> Option<Gd<StreamCell>> {
    Gd::<StreamCell>::try_from_instance_id(cell)
        .ok()
        .filter(|cell| cell.is_inside_tree())
}

fn cells() -> impl Iterator<Item = Gd<StreamCell>> {
    rooms(|rooms| rooms.keys().copied().collect::<Vec<_>>())
        .into_iter()
        .filter_map(find)
}

fn room_of(cell: InstanceId) -> Option<Gd<Node>> {
    rooms(|rooms| match rooms.get(&cell)?.stage {
        Stage::Loaded(room) => engine::node(room),
        _ => None,
    })
}

pub fn in_range_of(point: Pose) -> Vec<InstanceId> {
    let is_near = |cell: &StreamCell| cell.is_within(cell.load_distance, point);
    cells()
        .filter(|cell| is_near(&cell.bind()))
        .map(|cell| cell.instance_id())
        .collect()
}

/// The cells whose room is one of `way`, or that would load it under the last of them.
pub fn along(way: &[InstanceId]) -> Vec<InstanceId> {
    let is_on_way = |cell: &Gd<StreamCell>| match room_of(cell.instance_id()) {
        Some(room) => way.contains(&room.instance_id()),
        None => cell.get_parent().map(|parent| parent.instance_id()) == way.last().copied(),
    };
    cells()
        .filter(is_on_way)
        .map(|cell| cell.instance_id())
        .collect()
}

pub fn end_frame() {
    let gone: Vec<_> = rooms(|rooms| {
        rooms
            .extract_if(.., |cell, _| !cell.lookup_validity())
            .collect()
    });
    drop(gone);
    if rooms(|rooms| !rooms.is_empty()) {
        pump::later(stream);
    }
}

fn stream() {
    let players: Vec<_> = players::all().values().filter_map(pose_of).collect();
    for cell in cells() {
        let id = cell.instance_id();
        let Some((stage, is_held)) = rooms(|rooms| {
            let room = rooms.get_mut(&id)?;
            Some((
                std::mem::take(&mut room.stage),
                Rc::strong_count(&room.holders) > 1,
            ))
        }) else {
            continue;
        };
        let is_wanted = is_held || wants(&cell.bind(), &stage, &players);
        let stage = advance(cell, stage, is_wanted);
        rooms(|rooms| rooms.entry(id).or_default().stage = stage);
    }
}

/// With no player, as between a death and the respawn, everything stays as it is.
fn wants(cell: &StreamCell, stage: &Stage, players: &[Pose]) -> bool {
    let is_near = |reach| players.iter().any(|&player| cell.is_within(reach, player));
    match stage {
        _ if cell.centre().is_none() => true,
        Stage::Unloaded => is_near(cell.load_distance),
        _ => players.is_empty() || is_near(cell.unload_distance.max(cell.load_distance)),
    }
}

fn advance(cell: Gd<StreamCell>, stage: Stage, is_wanted: bool) -> Stage {
    let fail = |problem: Problem| {
        engine::error(format!(
            "{}: {problem}",
            engine::describe(&cell.clone().upcast())
        ));
        Stage::Failed(problem)
    };
    match (stage, is_wanted) {
        (Stage::Unloaded, true) => match cell.bind().mistake() {
            Some(mistake) => fail(Problem::new(Code::WorldMissing, mistake)),
            None => Stage::Loading(Loading::begin(cell.bind().scene_path.to_string())),
        },
        (Stage::Loading(mut loading), true) => match loading.poll() {
            None => Stage::Loading(loading),
            Some(Ok(scene)) => add_room(&cell, &scene),
            Some(Err(problem)) => fail(problem),
        },
        (Stage::Loaded(room), _) => match engine::node(room) {
            Some(node) if is_wanted || carries_a_player(&node) => Stage::Loaded(room),
            _ => {
                engine::node(room).inspect(actors::unload);
                Stage::Unloaded
            }
        },
        (stage @ Stage::Failed(_), true) => stage,
        (_, false) => Stage::Unloaded,
    }
}

fn carries_a_player(room: &Gd<Node>) -> bool {
    let room = room.instance_id();
    (players::all().values().flat_map(engine::lineage)).any(|node| node.instance_id() == room)
}

fn add_room(cell: &Gd<StreamCell>, scene: &Gd<PackedScene>) -> Stage {
    let (key, parent) = (cell.bind().key(), cell.get_parent());
    let Some((mut parent, room)) = parent.and_then(|parent| Some((parent, scene.instantiate()?)))
    else {
        return Stage::Unloaded;
    };
    let id = room.instance_id();
    actors::assign_id(&room, &key);
    parent.add_child_ex(&room).force_readable_name(true).done();
    Stage::Loaded(id)
}
