//! The cells of tile maps and grid maps. The engine offers them as one value, but they are compared,
//! recorded and written one by one.

use godot::classes::{GridMap, TileMap, TileMapLayer};
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// A record holds the changed cells under this label. A `TileMap` adds `/` and the layer's number.
pub const CELLS: &str = "@cells";

/// A property that holds cells.
#[derive(Clone, Copy, PartialEq)]
pub enum Cells {
    TileMapLayer,
    TileMap { layer: i32 },
    GridMap,
}

/// The engine stores each cell as six 16-bit numbers. A tile has x, y, source, atlas x, atlas y and
/// alternative. A grid cell has x, y, z, padding, item and orientation.
type Cell = [i16; 6];

const ROW: usize = size_of::<Cell>();
/// Equal cells are skipped this many bytes at a time, without being read.
const BLOCK: usize = 64 * ROW;
/// The source or item of a cell that was erased.
const EMPTY: i16 = -1;
/// `tile_map_data` starts with the version of its format.
const HEADER: [u8; 2] = [0, 0];
const ORIENTATIONS: i16 = 24;

impl Cells {
    pub fn label(self) -> String {
        match self {
            Self::TileMap { layer } => format!("{CELLS}/{layer}"),
            _ => CELLS.to_owned(),
        }
    }

    /// Whether two values of the property have the same cells, in whatever order.
    pub fn are_same(self, one: &Variant, other: &Variant) -> bool {
        self.changed(one, other).is_empty()
    }

    /// Gives the cells that differ, as a record holds them.
    pub fn changes(self, before: &Variant, now: &Variant) -> Variant {
        let changed = self.changed(before, now);
        let numbers = changed
            .iter()
            .flat_map(|cell| self.columns().iter().map(|at| i32::from(cell[*at])));
        numbers.collect::<PackedInt32Array>().to_variant()
    }

    /// Gives the property's value with a record's changes, or `None` if those are no list of cells.
    pub fn with_changes(self, before: &Variant, changes: &Variant) -> Option<Variant> {
        let numbers = changes.try_to::<PackedInt32Array>().ok()?;
        let mut changed = Vec::new();
        for row in numbers.as_slice().chunks(self.columns().len()) {
            let mut cell = Cell::default();
            for (index, at) in self.columns().iter().enumerate() {
                cell[*at] = i16::try_from(*row.get(index)?).ok()?;
            }
            changed.push(cell);
        }
        let mut new = self.by_place(&changed);
        let mut cells: Vec<_> = self.in_use(self.rows(&self.bytes(before))).collect();
        for cell in &mut cells {
            *cell = new.remove(&self.place(cell)).unwrap_or(*cell);
        }
        cells.extend(changed.iter().filter_map(|it| new.remove(&self.place(it))));
        cells.retain(|cell| !self.is_empty(cell));
        Some(self.pack(&cells))
    }

    /// Writes only the cells that differ, so that the engine leaves the others and their scenes alone.
    pub fn write(self, object: &Gd<Object>, present: &Variant, wanted: &Variant) {
        let changed = self.changed(present, wanted);
        let tiles = changed.iter().map(|cell| {
            let [x, y, source, atlas_x, atlas_y, alternative] = cell.map(i32::from);
            let (place, atlas) = (Vector2i::new(x, y), Vector2i::new(atlas_x, atlas_y));
            (place, source, atlas, alternative)
        });
        match self {
            Self::TileMapLayer => {
                let mut map = object.clone().cast::<TileMapLayer>();
                for (place, source, atlas, alternative) in tiles {
                    let cell = map.set_cell_ex(place).source_id(source);
                    cell.atlas_coords(atlas)
                        .alternative_tile(alternative)
                        .done();
                }
            }
            Self::TileMap { layer } => {
                let mut map = object.clone().cast::<TileMap>();
                while map.get_layers_count() <= layer {
                    map.add_layer(-1);
                }
                for (place, source, atlas, alternative) in tiles {
                    let cell = map.set_cell_ex(layer, place).source_id(source);
                    cell.atlas_coords(atlas)
                        .alternative_tile(alternative)
                        .done();
                }
            }
            Self::GridMap => {
                let mut map = object.clone().cast::<GridMap>();
                for cell in changed {
                    let [x, y, z, _, item, turn] = cell.map(i32::from);
                    let item = if self.is_empty(&cell) {
                        GridMap::INVALID_CELL_ITEM
                    } else {
                        item & 0xffff
                    };
                    let cell = map.set_cell_item_ex(Vector3i::new(x, y, z), item);
                    cell.orientation(turn).done();
                }
            }
        }
    }

    /// Lists the cells that turn `before` into `now`.
    fn changed(self, before: &Variant, now: &Variant) -> Vec<Cell> {
        let (before, now) = (self.bytes(before), self.bytes(now));
        let (mut before, mut now) = (self.rows(&before), self.rows(&now));
        // The engine keeps its cells in order and adds new ones last, so one pass pairs off most.
        let (mut changed, mut unpaired) = (Vec::new(), Vec::new());
        while let Some(row) = before.get(..ROW) {
            if before.len() >= BLOCK && before.get(..BLOCK) == now.get(..BLOCK) {
                (before, now) = (&before[BLOCK..], &now[BLOCK..]);
                continue;
            }
            let (old, new) = (self.cell(row), now.get(..ROW).map(|row| self.cell(row)));
            before = &before[ROW..];
            if let Some(new) = new.filter(|new| self.place(new) == self.place(&old)) {
                now = &now[ROW..];
                changed.extend((new != old).then_some(new));
            } else if !self.is_empty(&old) {
                unpaired.push(old);
            }
        }
        let now = self.in_use(now);
        let mut left = self.by_place(&unpaired);
        changed.extend(now.filter(|new| left.remove(&self.place(new)) != Some(*new)));
        unpaired.retain(|old| left.contains_key(&self.place(old)));
        changed.extend(unpaired.iter().map(|old| self.erased(old)));
        changed
    }

    fn by_place(self, cells: &[Cell]) -> FxHashMap<[i16; 3], Cell> {
        cells.iter().map(|cell| (self.place(cell), *cell)).collect()
    }

    fn place(self, &[x, y, z, ..]: &Cell) -> [i16; 3] {
        [x, y, if self == Self::GridMap { z } else { 0 }]
    }

    fn erased(self, &[x, y, z, ..]: &Cell) -> Cell {
        match self {
            Self::GridMap => [x, y, z, 0, EMPTY, 0],
            _ => [x, y, EMPTY, EMPTY, EMPTY, EMPTY],
        }
    }

    fn is_empty(self, cell: &Cell) -> bool {
        cell[if self == Self::GridMap { 4 } else { 2 }] == EMPTY
    }

    /// Lists the numbers of a cell that a record holds.
    fn columns(self) -> &'static [usize] {
        match self {
            Self::GridMap => &[0, 1, 2, 4, 5],
            _ => &[0, 1, 2, 3, 4, 5],
        }
    }

    /// A value of the wrong type has no bytes.
    fn bytes(self, value: &Variant) -> PackedByteArray {
        let words = match self {
            Self::TileMapLayer => return value.try_to().unwrap_or_default(),
            Self::TileMap { .. } => value.clone(),
            Self::GridMap => value
                .try_to::<VarDictionary>()
                .unwrap_or_default()
                .get_or_nil("cells"),
        };
        words
            .try_to::<PackedInt32Array>()
            .unwrap_or_default()
            .to_byte_array()
    }

    fn rows(self, bytes: &PackedByteArray) -> &[u8] {
        let start = if self == Self::TileMapLayer {
            HEADER.len()
        } else {
            0
        };
        bytes.as_slice().get(start..).unwrap_or_default()
    }

    /// A layer lists an erased cell until its next update.
    fn in_use(self, rows: &[u8]) -> impl Iterator<Item = Cell> {
        let cells = rows.chunks_exact(ROW).map(move |row| self.cell(row));
        cells.filter(move |cell| !self.is_empty(cell))
    }

    fn cell(self, row: &[u8]) -> Cell {
        let number = |at: usize| i16::from_le_bytes([row[2 * at], row[2 * at + 1]]);
        let mut cell: Cell = std::array::from_fn(number);
        if self == Self::GridMap {
            // The orientation has five bits, and the engine doesn't clear the rest.
            (cell[3], cell[5]) = (0, (cell[5] & 0x1f) % ORIENTATIONS);
        }
        cell
    }

    fn pack(self, cells: &[Cell]) -> Variant {
        let bytes = cells.as_flattened().iter().flat_map(|it| it.to_le_bytes());
        if self == Self::TileMapLayer {
            let bytes: Vec<u8> = HEADER.into_iter().chain(bytes).collect();
            return PackedByteArray::from(bytes).to_variant();
        }
        let words = PackedByteArray::from(bytes.collect::<Vec<u8>>()).to_int32_array();
        match self {
            Self::GridMap => vdict! { "cells" => &words }.to_variant(),
            _ => words.to_variant(),
        }
    }
}
