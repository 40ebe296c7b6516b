//! What particular engine classes need from a snapshot. The manual lists the exceptions made here.
//!
//! To describe another class, write a [`Family`] in the file of its topic and add it to the table.

mod animation;
mod animation_tree;
mod clocks;
mod controls;
pub mod filters;
mod nodes;
mod physics;
mod ragdolls;
mod skeleton;
mod tiles;
mod visuals;

use godot::prelude::*;

use super::Parts;
use super::cells::Cells;
use super::layout::Field;
use super::{Part, Snapshot};

pub use animation_tree::learn_first_states;

/// Every row that matches an object applies to it. Live state is written in the order of the rows.
static FAMILIES: &[Family] = &[
    nodes::OBJECT,
    nodes::NODE,
    nodes::COMPONENT,
    nodes::LISTS_ITS_OWN,
    nodes::MAKES_INTERNAL_CHILDREN,
    nodes::RANDOM_NUMBERS,
    nodes::REMOTE_TRANSFORM,
    nodes::ENABLER,
    physics::AREA,
    physics::CHARACTER,
    physics::RIGID_BODY,
    physics::CAST,
    physics::NAVIGATION_AGENT,
    physics::PLATFORM,
    physics::SOFT_BODY,
    nodes::NODE_3D,
    tiles::TILE_MAP,
    tiles::TILE_MAP_LAYER,
    tiles::GRID_MAP,
    clocks::TIMER,
    clocks::AUDIO_PLAYER,
    visuals::DRAWN,
    visuals::MESH,
    visuals::SHADER_MATERIAL,
    visuals::PARTICLES,
    visuals::GPU_PARTICLES_3D,
    controls::CONTROL,
    controls::WINDOW,
    controls::THEME,
    controls::CONTAINER,
    controls::WITH_ITEMS,
    controls::ITEM_LIST,
    skeleton::SKELETON,
    skeleton::MODIFIER,
    skeleton::BONE_2D,
    ragdolls::SIMULATOR,
    ragdolls::BONE_3D,
    ragdolls::BONE_2D,
    animation::PLAYER,
    animation::SPRITE,
    nodes::SCRIPTED,
    animation_tree::TREE,
];

/// Some engine classes, with their subclasses, and what they need beyond their stored properties.
pub struct Family {
    classes: &'static [&'static str],
    /// Whether the row is only for objects that have a script, or a class that WSRF doesn't know.
    needs_own_code: bool,
    kind: Option<Kind>,
    makes_internal_children: bool,
    /// Overrules whether a property is captured, given whether scenes store it.
    pub captures: fn(&Gd<Object>, &str, bool) -> Option<bool>,
    /// The live state that every instance has, by name.
    pub live: &'static [(&'static str, Live)],
    /// Gives the live state behind a property that only some instances have.
    pub live_behind: fn(&Gd<Object>, &str) -> Option<&'static Live>,
    /// Says whether a property holds the cells of a map.
    pub cells: fn(&str) -> Option<Cells>,
    pub variety: Option<Variety>,
    entries: Option<Entries>,
    before_write: Option<BeforeWrite>,
    rewind: Option<Rewind>,
    /// This is like `rewind`, but runs once the whole actor is restored and in its place.
    after_restore: Option<Rewind>,
    ignore_driven: Option<IgnoreDriven>,
    driven: Option<Driven>,
    needs_rebuild: Option<NeedsRebuild>,
}

/// Tells apart the instances of a class whose lists of properties differ.
pub type Variety = fn(&Gd<Object>) -> u64;
/// Prepares for the writing of an engine property. It may name another one to write afterwards.
pub type BeforeWrite = fn(&mut Gd<Object>, &Field) -> Option<(&'static str, Variant)>;
/// Puts an object's hidden progress back to the start, before its properties are restored.
pub type Rewind = fn(&mut Gd<Object>);
/// Leaves out of a new snapshot the fields that the part at this index always controls.
type IgnoreDriven = fn(&mut Snapshot, usize);
/// Lists the fields that a node's looping animation is changing now, each by object and label.
type Driven = fn(&Gd<Object>) -> Vec<(InstanceId, String)>;
/// Describes hidden state that only re-creating a node can clear, and says whether a node has it.
type NeedsRebuild = (&'static str, fn(&Gd<Object>, &Part, &Parts) -> bool);

/// Properties that an instance gains by being written to, as a dictionary gains its entries.
#[derive(Clone, Copy)]
pub struct Entries {
    includes: fn(&str) -> bool,
    /// Gives null for an entry that is not there.
    pub get: fn(&Gd<Object>, &str) -> Variant,
    pub remove: fn(&mut Gd<Object>, &str),
}

/// The classes that change which nodes belong to a snapshot.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A tile map makes and frees its scene tiles by itself.
    TileMap,
    /// WSRF's own nodes hold settings and no state.
    Component,
}

impl Family {
    const fn of(classes: &'static [&'static str]) -> Self {
        Self {
            classes,
            needs_own_code: false,
            kind: None,
            makes_internal_children: false,
            captures: |_, _, _| None,
            live: &[],
            live_behind: |_, _| None,
            cells: |_| None,
            variety: None,
            entries: None,
            before_write: None,
            rewind: None,
            after_restore: None,
            ignore_driven: None,
            driven: None,
            needs_rebuild: None,
        }
    }

    pub fn matching(object: &Gd<Object>) -> Vec<&'static Self> {
        let has_own_code = object.get_script().is_some() || filters::foreign_code(object).is_some();
        let applies =
            |row: &&Self| (has_own_code || !row.needs_own_code) && is_any(object, row.classes);
        FAMILIES.iter().filter(applies).collect()
    }
}

/// The hooks of an object's families. A layout keeps them, so that no reset has to test a class.
pub struct Hooks {
    pub kind: Option<Kind>,
    pub makes_internal_children: bool,
    pub entries: Option<Entries>,
    pub before_write: Vec<BeforeWrite>,
    pub rewind: Vec<Rewind>,
    pub after_restore: Vec<Rewind>,
    pub ignore_driven: Vec<IgnoreDriven>,
    pub driven: Vec<Driven>,
    pub needs_rebuild: Vec<NeedsRebuild>,
}

impl Hooks {
    pub fn of(rows: &[&Family]) -> Self {
        Self {
            kind: rows.iter().find_map(|row| row.kind),
            makes_internal_children: rows.iter().any(|row| row.makes_internal_children),
            entries: rows.iter().find_map(|row| row.entries),
            before_write: rows.iter().filter_map(|row| row.before_write).collect(),
            rewind: rows.iter().filter_map(|row| row.rewind).collect(),
            after_restore: rows.iter().filter_map(|row| row.after_restore).collect(),
            ignore_driven: rows.iter().filter_map(|row| row.ignore_driven).collect(),
            driven: rows.iter().filter_map(|row| row.driven).collect(),
            needs_rebuild: rows.iter().filter_map(|row| row.needs_rebuild).collect(),
        }
    }

    pub fn entries_with(&self, property: &str) -> Option<Entries> {
        self.entries.filter(|entries| (entries.includes)(property))
    }
}

/// State that the engine has no property for, offered as if it were one.
pub struct Live {
    pub get: fn(&Gd<Object>, &StringName) -> Variant,
    /// Values come from saves too, so this must ignore one of the wrong type.
    pub set: fn(&mut Gd<Object>, &StringName, &Variant),
    pub nature: Nature,
}

pub enum Nature {
    /// A scene file could hold the value, so a new node needs it before it enters the tree.
    Stored,
    /// The value holds objects that the node made, and that scripts may point at. A lost node that
    /// is made again takes them over, before it enters the tree.
    HandedOut,
    /// Only a running game has the value.
    Runtime,
    /// The value is progress, or null at rest. The function gets the captured and the present
    /// value, and says whether both are in the same endless loop.
    Progress(fn(&Gd<Object>, &Variant, &Variant) -> bool),
}

pub fn is_any(object: &Gd<Object>, classes: &[&str]) -> bool {
    classes.iter().any(|class| object.is_class(*class))
}

fn node(object: &Gd<Object>) -> Gd<Node> {
    object.clone().cast()
}

/// Calls a method by name, for classes that have it in common but share no base class with it.
fn ask(object: &Gd<Object>, method: &str) -> Variant {
    object.clone().call(method, &[])
}

fn count(object: &Gd<Object>, method: &str) -> u64 {
    ask(object, method).try_to::<i64>().unwrap_or_default() as u64
}

fn id_or_zero<T: GodotClass>(resource: Option<Gd<T>>) -> u64 {
    resource.map_or(0, |resource| resource.instance_id().to_i64() as u64)
}

/// Switches a property off and on again, without the signals that this would send.
fn toggle_silently(object: &mut Gd<Object>, property: &str) {
    let was_blocking = object.is_blocking_signals();
    object.set_block_signals(true);
    object.set(property, &false.to_variant());
    object.set(property, &true.to_variant());
    object.set_block_signals(was_blocking);
}
