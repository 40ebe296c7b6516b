//! Tile maps and grid maps.

use super::{Family, Kind, count};
use crate::snapshot::cells::Cells;

pub const TILE_MAP: Family = Family {
    kind: Some(Kind::TileMap),
    variety: Some(|map| count(map, "get_layers_count")),
    // The engine says that a layer's property is stored only while it differs from its default.
    captures: |_, name, _| of_layer(name).map(|_| true),
    cells: |name| {
        let (layer, property) = of_layer(name)?;
        (property == "tile_data").then_some(Cells::TileMap { layer })
    },
    ..Family::of(&["TileMap"])
};

pub const TILE_MAP_LAYER: Family = Family {
    kind: Some(Kind::TileMap),
    cells: |name| (name == "tile_map_data").then_some(Cells::TileMapLayer),
    ..Family::of(&["TileMapLayer"])
};

pub const GRID_MAP: Family = Family {
    variety: Some(|_| 0),
    cells: |name| (name == "data").then_some(Cells::GridMap),
    ..Family::of(&["GridMap"])
};

/// Splits a name such as `layer_2/tile_data`.
fn of_layer(name: &str) -> Option<(i32, &str)> {
    let (layer, property) = name.strip_prefix("layer_")?.split_once('/')?;
    Some((layer.parse().ok()?, property))
}
