//! A `TileMapLayer` makes each scene tile at its cell's centre plus the scene's own position, and
//! makes it anew whenever the cell is written. A `TileMap` keeps its layers as its first internal
//! children, and is itself the parent of their tiles.
//!
//! The test is `progress/test_scene_tiles`.

use godot::classes::{
    Control, PackedScene, TileMap, TileMapLayer, TileSetAtlasSource, TileSetScenesCollectionSource,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::ffi;

/// These bits of an alternative tile's ID say how it is turned.
const TURNS: i32 = TileSetAtlasSource::TRANSFORM_FLIP_H
    | TileSetAtlasSource::TRANSFORM_FLIP_V
    | TileSetAtlasSource::TRANSFORM_TRANSPOSE;

/// The scenes of one tile set. The key is the `scene_file_path` of their instances.
pub type Scenes = FxHashMap<GString, Scene>;

#[derive(Default)]
pub struct Scene {
    /// Each source and alternative tile that stands for it.
    tiles: Vec<(i32, i32)>,
    /// The position of its root in its own file.
    offset: Vector2,
}

/// Gives the node under which a layer puts its tiles, and the layer's index in its `TileMap`.
pub fn parent_of_tiles(layer: &Gd<TileMapLayer>) -> (InstanceId, i32) {
    let map = ffi::get_parent(layer.instance_id()).and_then(ffi::node::<TileMap>);
    let index = layer.get_index_ex().include_internal(true).done();
    match map {
        Some(map) if index < map.get_layers_count() => (map.instance_id(), index),
        _ => (layer.instance_id(), 0),
    }
}

/// Whether the layer has its tiles, once it is up to date.
pub fn has_tiles(layer: &Gd<TileMapLayer>) -> bool {
    layer.is_inside_tree() && layer.is_enabled() && layer.get_tile_set().is_some()
}

pub fn scenes_of(layer: &Gd<TileMapLayer>) -> Scenes {
    let mut scenes = Scenes::default();
    let Some(set) = layer.get_tile_set() else {
        return scenes;
    };
    for source_id in (0..set.get_source_count()).map(|at| set.get_source_id(at)) {
        let source = set.get_source(source_id).map(Gd::try_cast);
        let Some(Ok::<Gd<TileSetScenesCollectionSource>, _>(source)) = source else {
            continue;
        };
        for id in (0..source.get_scene_tiles_count()).map(|at| source.get_scene_tile_id(at)) {
            if let Some(packed) = source.get_scene_tile_scene(id) {
                let path = (!packed.is_built_in()).then(|| packed.get_path());
                let scene = scenes.entry(path.unwrap_or_default()).or_default();
                scene.tiles.push((source_id, id));
                scene.offset = position_in(&packed);
            }
        }
    }
    scenes
}

fn position_in(scene: &Gd<PackedScene>) -> Vector2 {
    let stored = |name: &str| {
        let states = std::iter::successors(scene.get_state(), |state| state.get_base_scene_state());
        let mut states = states.filter(|state| state.get_node_count() > 0);
        states.find_map(|state| {
            let mut properties = 0..state.get_node_property_count(0);
            let at = properties.find(|at| state.get_node_property_name(0, *at) == name)?;
            Some(state.get_node_property_value(0, at))
        })
    };
    let side = |name| stored(name).and_then(|side| side.try_to().ok());
    let of_control = || {
        let [x, y] = ["offset_left", "offset_top"].map(|name| side(name).unwrap_or_default());
        Vector2::new(x, y)
    };
    stored("position")
        .and_then(|position| position.try_to().ok())
        .unwrap_or_else(of_control)
}

impl Scene {
    pub fn is_painted_at(&self, layer: &Gd<TileMapLayer>, cell: Vector2i) -> bool {
        let alternative = layer.get_cell_alternative_tile(cell) & !TURNS;
        self.tiles
            .contains(&(layer.get_cell_source_id(cell), alternative))
    }

    /// The cells that a new instance of this scene may have been made for. Each comes with whether
    /// the node stands just where the layer would have put it.
    pub fn cells_for(&self, layer: &Gd<TileMapLayer>, node: InstanceId) -> Vec<(Vector2i, bool)> {
        let position = ffi::node::<Node2D>(node)
            .map(|node| node.get_position())
            .or_else(|| Some(ffi::node::<Control>(node)?.get_position()));
        let mut cells: Vec<_> = match position {
            Some(position) => self.cells_at(layer, position),
            // The layer makes its tiles in the order of its cells.
            None => {
                let used = layer.get_used_cells();
                used.iter_shared().map(|cell| (cell, true)).collect()
            }
        };
        cells.retain(|(cell, _)| self.is_painted_at(layer, *cell));
        cells
    }

    /// Since Godot 4.6, a turned tile has its offset turned too.
    fn cells_at(&self, layer: &Gd<TileMapLayer>, position: Vector2) -> Vec<(Vector2i, bool)> {
        let Vector2 { x, y } = self.offset;
        let mut offsets: Vec<_> = [(x, y), (y, x)]
            .into_iter()
            .flat_map(|(x, y)| [(x, y), (-x, y), (x, -y), (-x, -y)])
            .map(|(x, y)| Vector2::new(x, y))
            .collect();
        offsets.dedup();
        let with_cell = |offset: Vector2| {
            let cell = layer.local_to_map(position - offset);
            let is_possible =
                offset == self.offset || layer.get_cell_alternative_tile(cell) & TURNS != 0;
            is_possible.then(|| (cell, layer.map_to_local(cell) + offset == position))
        };
        offsets.into_iter().filter_map(with_cell).collect()
    }
}

/// Has the layer make a cell's tile anew, at once.
pub fn remake(layer: &mut Gd<TileMapLayer>, cell: Vector2i) {
    let source = layer.get_cell_source_id(cell);
    let coords = layer.get_cell_atlas_coords(cell);
    let alternative = layer.get_cell_alternative_tile(cell);
    layer.erase_cell(cell);
    layer
        .set_cell_ex(cell)
        .source_id(source)
        .atlas_coords(coords)
        .alternative_tile(alternative)
        .done();
    layer.update_internals();
}
