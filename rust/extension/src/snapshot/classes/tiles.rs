//! Tile maps and grid maps.

use godot::classes::{GridMap, TileMapLayer};

use super::{Family, Kind, count};

pub const TILE_MAP: Family = Family {
    kind: Some(Kind::TileMap),
    variety: Some(|map| count(map, "get_layers_count")),
    ..Family::of(&["TileMap"])
};

pub const TILE_MAP_LAYER: Family = Family {
    kind: Some(Kind::TileMap),
    // Cells that are still there would keep their order, and the data would never read the same.
    before_write: Some(|layer, field| {
        if field.label == "tile_map_data" {
            let mut layer = layer.clone().cast::<TileMapLayer>();
            layer.clear();
            layer.update_internals();
        }
        None
    }),
    ..Family::of(&["TileMapLayer"])
};

pub const GRID_MAP: Family = Family {
    variety: Some(|_| 0),
    // Writing `data` only ever adds to what is drawn.
    before_write: Some(|grid, field| {
        if field.label == "data" {
            grid.clone().cast::<GridMap>().clear();
        }
        None
    }),
    ..Family::of(&["GridMap"])
};
