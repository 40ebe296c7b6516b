//! Scene tiles: the nodes that a `TileMapLayer` or a `TileMap` makes for its cells.
//!
//! A layer frees its tiles with `queue_free`, as a game does for a kill, and makes them again when
//! it likes. This file finds each tile's cell, tells the layer's clean-up from a kill, and has the
//! layer make a dead tile anew, since a layer looks after no node that it did not make.

use std::rc::Rc;

use engine::ffi;
use engine::quirks::is_auto_name;
use engine::quirks::scene_tiles::{self, Scenes, has_tiles};
use godot::classes::TileMapLayer;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::Persistence;

use super::actor::Actor;
use super::config::{Origin, Settings};
use super::state::state;
use super::{entry, identity, registry};
use crate::project::markers;

#[derive(Default)]
pub struct Tiles {
    layers: FxHashMap<InstanceId, Layer>,
    /// The layers whose tiles each node holds: itself, or those of a `TileMap`.
    layers_of: FxHashMap<InstanceId, Vec<InstanceId>>,
    /// A freed tile stays here until its cell gets another.
    tiles: FxHashMap<InstanceId, Tile>,
    /// The last tile that had each name, by its parent.
    names: FxHashMap<(InstanceId, StringName), InstanceId>,
    /// While this is not zero, a new tile comes with its layer or from WSRF, and not from play.
    fills: u32,
    /// The dead actor whose tile is being made anew.
    remaking: Option<Rc<Actor>>,
    prune_at: usize,
}

#[derive(Default)]
struct Layer {
    /// Its index in its `TileMap`.
    index: i32,
    had_tiles: bool,
    scenes: Option<Rc<Scenes>>,
    /// The last tile that was made for each cell and scene.
    cells: FxHashMap<(Vector2i, GString), InstanceId>,
}

#[derive(Clone)]
struct Tile {
    parent: InstanceId,
    layer: InstanceId,
    cell: Vector2i,
    scene: GString,
    /// Whether it entered just where the layer puts it. Its `_enter_tree` may have moved it.
    is_exact: bool,
    /// Whether it is the first that this layer has made for its cell.
    is_first: bool,
    is_painted_in_play: bool,
    /// Why it is queued for deletion, once that is certain.
    fate: Option<Fate>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Killed,
    /// The layer has freed it.
    Cleared,
    /// The game has erased its cell, which may be how it takes a one shot.
    PerhapsTaken,
}

/// What tells a tile from its siblings.
pub struct Place {
    /// The cell as `x,y`. In a `TileMap`, the index of any layer but the first follows.
    pub cell: String,
    /// Whether it is the first tile that the layer has made for this cell.
    pub is_first: bool,
}

fn tiles<R>(borrow: impl FnOnce(&mut Tiles) -> R) -> R {
    state(|state| borrow(&mut state.tiles))
}

fn tile(node: InstanceId) -> Option<Tile> {
    tiles(|tiles| tiles.tiles.get(&node).cloned())
}

pub fn is_tile(node: InstanceId) -> bool {
    tiles(|tiles| tiles.tiles.contains_key(&node))
}

/// Whether a layer has made both nodes for one cell. It does so if the game has moved the first.
pub fn are_of_one_cell(one: InstanceId, other: InstanceId) -> bool {
    let tiles = tile(one).zip(tile(other));
    tiles.is_some_and(|(one, other)| one.shares_cell_with(&other))
}

/// Call this for every node that enters the tree.
pub fn node_added(id: InstanceId) {
    let Some(mut layer) = ffi::node::<TileMapLayer>(id) else {
        return;
    };
    let (parent, index) = scene_tiles::parent_of_tiles(&layer);
    let had_tiles = has_tiles(&layer);
    let is_new = tiles(|tiles| {
        let siblings = tiles.layers_of.entry(parent).or_default();
        let is_new = !siblings.contains(&id);
        siblings.extend(is_new.then_some(id));
        let known = tiles.layers.entry(id).or_default();
        (known.index, known.had_tiles, known.scenes) = (index, had_tiles, None);
        is_new
    });
    if is_new {
        let on_changed = Callable::from_fn("wsrf_layer_changed", move |_| changed(id));
        layer.connect("changed", &on_changed);
        let on_exiting = Callable::from_fn("wsrf_layer_exiting", move |_| exiting(id));
        layer.connect("tree_exiting", &on_exiting);
    }
    begin_fill();
}

/// A layer makes its tiles in a deferred call, which comes before the second one here.
fn begin_fill() {
    tiles(|tiles| tiles.fills += 1);
    engine::defer(|| engine::defer(|| tiles(|tiles| tiles.fills -= 1)));
}

fn changed(id: InstanceId) {
    let has_tiles = ffi::node(id).is_some_and(|layer| has_tiles(&layer));
    let is_switched = tiles(|tiles| {
        tiles.layers.get_mut(&id).is_some_and(|layer| {
            layer.scenes = None;
            layer.had_tiles != has_tiles
        })
    });
    if is_switched {
        switch(id, has_tiles);
        begin_fill();
    }
}

fn exiting(id: InstanceId) {
    switch(id, false);
    let is_in_doubt = |tile: &Tile| tile.fate == Some(Fate::PerhapsTaken);
    if let Some(tile) = tiles_of(id).into_iter().filter_map(tile).find(is_in_doubt)
        && let Some(parent) = engine::node(tile.parent)
    {
        let parent = engine::describe(&parent);
        engine::note_once(
            format!("erased tile {parent}"),
            format!(
                "The cell {} of {parent} was erased, and WSRF can't tell whether its tile was \
                 taken, so it will return. Call mark_consumed() on its StateComponent first.",
                tile.cell
            ),
        );
    }
}

/// The layer is about to free all its tiles, or to make them.
fn switch(id: InstanceId, has_tiles: bool) {
    settle_fates(id);
    tiles(|tiles| {
        if let Some(layer) = tiles.layers.get_mut(&id) {
            layer.had_tiles = has_tiles;
        }
    });
}

/// Call this before a reset or a load, which may write cells.
pub fn before_writing() {
    let layers: Vec<_> = tiles(|tiles| tiles.layers.keys().copied().collect());
    if !layers.is_empty() {
        layers.into_iter().for_each(settle_fates);
        engine::defer(|| engine::defer(free_cleared));
        begin_fill();
    }
}

/// A reset ends with no tile twice, so it can't wait until the engine frees the old ones.
fn free_cleared() {
    let nodes: Vec<_> = tiles(|tiles| tiles.tiles.keys().copied().collect());
    for node in nodes {
        if ffi::is_queued_for_deletion(node)
            && is_cleared(node)
            && let Some(node) = engine::node(node)
        {
            super::unload(&node);
        }
    }
}

fn tiles_of(layer: InstanceId) -> Vec<InstanceId> {
    tiles(|tiles| {
        let layer = tiles.layers.get(&layer).into_iter();
        layer
            .flat_map(|layer| layer.cells.values().copied())
            .collect()
    })
}

/// Notes which tiles the game has killed, while they can still be told from the others.
fn settle_fates(layer: InstanceId) {
    for node in tiles_of(layer) {
        if ffi::is_queued_for_deletion(node) && !is_cleared(node) {
            set_fate(node, Fate::Killed);
        }
    }
}

fn set_fate(node: InstanceId, fate: Fate) {
    tiles(|tiles| {
        if let Some(tile) = tiles.tiles.get_mut(&node) {
            tile.fate.get_or_insert(fate);
        }
    });
}

/// Whether the node is a tile that its layer has queued for deletion, which is no kill.
pub fn is_cleared(node: InstanceId) -> bool {
    let undecided = tile(node).filter(|tile| tile.fate.is_none());
    if let Some(fate) = undecided.and_then(|tile| fate_of(node, &tile)) {
        set_fate(node, fate);
    }
    tile(node)
        .and_then(|tile| tile.fate)
        .is_some_and(|fate| fate != Fate::Killed)
}

/// It is `None` where the layer has no reason to free the tile.
fn fate_of(node: InstanceId, tile: &Tile) -> Option<Fate> {
    if !ffi::is_queued_for_deletion(node) || ffi::get_parent(node) != Some(tile.parent) {
        return None;
    }
    let had_tiles = tiles(|tiles| Some(tiles.layers.get(&tile.layer)?.had_tiles));
    let Some(layer) = ffi::node(tile.layer).filter(|_| had_tiles == Some(true)) else {
        return Some(Fate::Cleared);
    };
    if is_painted(&layer, tile) {
        return None;
    }
    let is_by_the_game = tiles(|tiles| tiles.fills == 0);
    let is_one_shot = |actor: &Rc<Actor>| actor.config().policy.persistence == Persistence::OneShot;
    // An actor above the tile has the erased cell as a part of its own state.
    let has_actor_above = || ffi::lineage(tile.parent).any(markers::has_component);
    Some(match registry::of_node(node).filter(is_one_shot) {
        Some(actor) if actor.is_consumed() => Fate::Killed,
        Some(_) if is_by_the_game && !has_actor_above() => Fate::PerhapsTaken,
        _ => Fate::Cleared,
    })
}

fn is_painted(layer: &Gd<TileMapLayer>, tile: &Tile) -> bool {
    let scenes = scenes_of(layer);
    let scene = scenes.get(&tile.scene);
    scene.is_some_and(|scene| scene.is_painted_at(layer, tile.cell))
}

fn scenes_of(layer: &Gd<TileMapLayer>) -> Rc<Scenes> {
    let id = layer.instance_id();
    tiles(|tiles| tiles.layers.get(&id)?.scenes.clone()).unwrap_or_else(|| {
        let scenes = Rc::new(scene_tiles::scenes_of(layer));
        tiles(|tiles| tiles.layers.entry(id).or_default().scenes = Some(scenes.clone()));
        scenes
    })
}

/// Finds out whether a node is a scene tile. Call it as the node enters, before it can move.
pub fn recognize(node: InstanceId) -> Option<Place> {
    if tiles(|tiles| tiles.layers.is_empty()) {
        return None;
    }
    let tile = tile(node).or_else(|| Some(adopt(node, find_cell(node)?)))?;
    let Vector2i { x, y } = tile.cell;
    let cell = match tiles(|tiles| Some(tiles.layers.get(&tile.layer)?.index))? {
        0 => format!("{x},{y}"),
        index => format!("{x},{y},{index}"),
    };
    let is_first = tile.is_first;
    Some(Place { cell, is_first })
}

fn find_cell(node: InstanceId) -> Option<Tile> {
    let parent = ffi::get_parent(node)?;
    let layers = tiles(|tiles| tiles.layers_of.get(&parent).cloned())?;
    // A node that WSRF brings back, such as dropped loot, may lie on a cell of its own scene.
    let is_expected = state(|state| state.expected.contains_key(&node));
    if is_expected || ffi::get_owner(node).is_some() {
        return None;
    }
    let scene = ffi::get_scene_file_path(node);
    let is_fill = tiles(|tiles| tiles.fills > 0) || identity::is_fresh(parent);
    let remade = tiles(|tiles| tiles.remaking.clone()).and_then(|dead| tile(dead.node));
    let mut candidates = Vec::new();
    for layer in layers.into_iter().filter_map(ffi::node).filter(has_tiles) {
        let scenes = scenes_of(&layer);
        let cells = scenes.get(&scene).map(|own| own.cells_for(&layer, node));
        for (cell, is_exact) in cells.unwrap_or_default() {
            let new = Tile {
                parent,
                layer: layer.instance_id(),
                cell,
                scene: scene.clone(),
                is_exact,
                is_first: true,
                is_painted_in_play: !is_fill,
                fate: None,
            };
            candidates.extend(as_next_in_its_cell(new));
        }
    }
    candidates.into_iter().min_by_key(|new| {
        let is_remade = remade.as_ref().is_some_and(|old| old.shares_cell_with(new));
        (!is_remade, !new.is_exact)
    })
}

impl Tile {
    fn shares_cell_with(&self, other: &Tile) -> bool {
        (self.layer, self.cell) == (other.layer, other.cell)
    }
}

/// It is `None` if the node can't be the cell's tile, and so is one that the game has added there.
fn as_next_in_its_cell(new: Tile) -> Option<Tile> {
    let last = tiles(|tiles| {
        let cells = &tiles.layers.get(&new.layer)?.cells;
        let node = *cells.get(&(new.cell, new.scene.clone()))?;
        Some((node, tiles.tiles.get(&node)?.clone()))
    });
    let Some((node, last)) = last else {
        return Some(new);
    };
    // The last tile was freed, or the game has moved it to where the layer can't find it.
    let is_vacant = ffi::get_parent(node) != Some(new.parent) || ffi::is_queued_for_deletion(node);
    (is_vacant && (new.is_exact || !last.is_exact)).then_some(Tile {
        is_first: false,
        is_painted_in_play: last.is_painted_in_play,
        ..new
    })
}

fn adopt(node: InstanceId, new: Tile) -> Tile {
    let last = tiles(|tiles| {
        tiles.tiles.insert(node, new.clone());
        let cells = &mut tiles.layers.get_mut(&new.layer)?.cells;
        cells.insert((new.cell, new.scene.clone()), node)
    });
    if let Some(last) = last {
        set_fate(last, Fate::Cleared);
    }
    let is_remade =
        |dead: &Rc<Actor>| tile(dead.node).is_some_and(|old| old.shares_cell_with(&new));
    if let Some(dead) = tiles(|tiles| tiles.remaking.clone()).filter(is_remade)
        && let Some(identity) = dead.identity()
    {
        entry::expect(node, identity, dead.config().policy.spawned);
    }
    keep_name_apart(node, &new);
    new
}

/// A layer frees whichever child has the name that a cell's tile had. So a new tile must not take
/// the name of a dead one, or it would be freed when that other cell is written.
fn keep_name_apart(id: InstanceId, new: &Tile) {
    let name = ffi::get_name(id);
    if is_auto_name(&name) {
        return;
    }
    let key = (new.parent, name.clone());
    let is_reserved = tiles(|tiles| tiles.tiles.get(tiles.names.get(&key)?).cloned())
        .is_some_and(|other| !other.shares_cell_with(new) && other.fate != Some(Fate::Cleared));
    match engine::node(id) {
        Some(mut node) if is_reserved => node.set_name(&format!("{name}{}", new.cell)),
        _ => _ = tiles(|tiles| tiles.names.insert(key, id)),
    }
}

/// Whether the actor is resettable, and is or lies in a tile that the game has painted in play.
/// Such a thing, a bomb say, is a new one each time that its cell is painted.
pub fn counts_as_spawned(node: InstanceId, settings: &Settings) -> bool {
    settings.origin == Origin::Auto
        && settings.persistence == Persistence::Resettable
        && tiles(|tiles| !tiles.tiles.is_empty())
        && ffi::lineage(node).any(|above| tile(above).is_some_and(|tile| tile.is_painted_in_play))
}

/// Has the layer make a dead actor's tile anew, and gives the new node. If the layer is off or the
/// cell is erased, the actor returns only with its tile. Runs game code.
pub fn remake(dead: &Rc<Actor>) -> Option<Gd<Node>> {
    let tile = tile(dead.node)?;
    tiles(|tiles| tiles.remaking = Some(dead.clone()));
    // The layer may be about to make the tile by itself.
    if let Some(mut layer) = ffi::node(tile.layer).filter(has_tiles) {
        layer.update_internals();
    }
    if let Some(mut layer) = ffi::node(tile.layer).filter(has_tiles)
        && dead.is_dead()
        && is_painted(&layer, &tile)
    {
        scene_tiles::remake(&mut layer, tile.cell);
    }
    tiles(|tiles| tiles.remaking = None);
    registry::find_registered(&dead.id)?.node()
}

impl Tiles {
    /// Forgets the freed layers, and the freed tiles whose cells have got others.
    pub fn end_frame(&mut self) {
        if self.layers.len() + self.tiles.len() <= self.prune_at {
            return;
        }
        self.layers.retain(|id, _| id.lookup_validity());
        self.layers_of.retain(|id, _| id.lookup_validity());
        self.tiles.retain(|node, tile| {
            let layer = self.layers.get(&tile.layer);
            let last = layer.and_then(|layer| layer.cells.get(&(tile.cell, tile.scene.clone())));
            last == Some(node) || node.lookup_validity()
        });
        self.names.retain(|_, node| self.tiles.contains_key(node));
        self.prune_at = (self.layers.len() + self.tiles.len()) * 2;
    }
}
