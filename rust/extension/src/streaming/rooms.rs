//! This file loads and unloads the room of each stream cell as the players move.

use std::rc::Rc;

use godot::prelude::*;
use wsrf_core::ops::{Code, Pose, Problem};

use super::cell::StreamCell;
use super::state::state;
use crate::players::{self, pose_of};
use crate::project::loading::Loading;
use crate::{actors, ops};

#[derive(Default)]
enum Stage {
    #[default]
    Unloaded,
    Loading(Loading),
    Loaded(InstanceId),
    /// The failure is reported once. The cell tries again after the players have left and come back.
    Failed(Problem),
}

#[derive(Default)]
pub struct Room {
    stage: Stage,
    /// Each [`KeepLoaded`] has a clone of this pointer.
    holders: Rc<()>,
}

/// The cell stays loaded for as long as this lives.
#[derive(Clone)]
pub struct KeepLoaded {
    cell: InstanceId,
    _token: Option<Rc<()>>,
}

impl KeepLoaded {
    pub fn on(cell: InstanceId) -> Self {
        let _token = state(|state| Some(state.rooms.get(&cell)?.holders.clone()));
        Self { cell, _token }
    }

    /// Returns `None` until the cell has loaded, failed or gone.
    pub fn outcome(&self) -> Option<Result<(), Problem>> {
        if find(self.cell).is_none() || room_of(self.cell).is_some() {
            return Some(Ok(()));
        }
        state(|state| match &state.rooms.get(&self.cell)?.stage {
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
    state(|state| state.rooms.keys().copied().collect::<Vec<_>>())
        .into_iter()
        .filter_map(find)
}

pub fn room_of(cell: InstanceId) -> Option<Gd<Node>> {
    engine::node(state(|state| match state.rooms.get(&cell)?.stage {
        Stage::Loaded(room) => Some(room),
        _ => None,
    })?)
}

pub fn cells_in_range_of(point: Pose) -> Vec<InstanceId> {
    let is_near = |cell: &StreamCell| cell.is_within(cell.load_distance, point);
    cells()
        .filter(|cell| is_near(&cell.bind()))
        .map(|cell| cell.instance_id())
        .collect()
}

/// Lists the cells whose room is not loaded, each with the path of its scene.
pub fn closed_cells() -> Vec<(Gd<Node>, String)> {
    cells()
        .filter(|cell| room_of(cell.instance_id()).is_none())
        .map(|cell| (cell.clone().upcast(), cell.bind().scene_path.to_string()))
        .collect()
}

/// Lists the cells whose room is a node of `path`, or that would load it under the last node.
pub fn cells_along(path: &[InstanceId]) -> Vec<InstanceId> {
    let is_on_path = |cell: &Gd<StreamCell>| match room_of(cell.instance_id()) {
        Some(room) => path.contains(&room.instance_id()),
        None => cell.get_parent().map(|parent| parent.instance_id()) == path.last().copied(),
    };
    cells()
        .filter(is_on_path)
        .map(|cell| cell.instance_id())
        .collect()
}

pub fn end_frame() {
    state(|state| state.rooms.retain(|cell, _| cell.lookup_validity()));
    if state(|state| !state.rooms.is_empty()) {
        ops::later(stream);
    }
}

fn stream() {
    let players: Vec<_> = players::all().values().filter_map(pose_of).collect();
    for cell in cells() {
        let id = cell.instance_id();
        let Some((stage, is_held)) = state(|state| {
            let room = state.rooms.get_mut(&id)?;
            Some((
                std::mem::take(&mut room.stage),
                Rc::strong_count(&room.holders) > 1,
            ))
        }) else {
            continue;
        };
        let is_wanted = is_held || wants(&cell.bind(), &stage, &players);
        let stage = advance(cell, stage, is_wanted);
        state(|state| state.rooms.entry(id).or_default().stage = stage);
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
            Some(node) => {
                actors::unload(&node);
                Stage::Unloaded
            }
            None => Stage::Unloaded,
        },
        (stage @ Stage::Failed(_), true) => stage,
        (_, false) => Stage::Unloaded,
    }
}

fn carries_a_player(room: &Gd<Node>) -> bool {
    let room = room.instance_id();
    players::all()
        .values()
        .flat_map(engine::lineage)
        .any(|node| node.instance_id() == room)
}

fn add_room(cell: &Gd<StreamCell>, scene: &Gd<PackedScene>) -> Stage {
    let (key, parent) = (actors::room_id(&cell.clone().upcast()), cell.get_parent());
    let Some((mut parent, room)) = parent.and_then(|parent| Some((parent, scene.instantiate()?)))
    else {
        return Stage::Unloaded;
    };
    let id = room.instance_id();
    actors::assign_id(&room, &key);
    parent.add_child_ex(&room).force_readable_name(true).done();
    Stage::Loaded(id)
}
