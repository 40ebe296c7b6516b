//! Taking a snapshot.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::global::is_same;
use godot::prelude::*;

use super::classes::{self, Kind};
use super::held::{self, Collection, Held};
use super::layout::{Layout, Source, Store};
use super::paths::{Path, PathLists};
use super::{Extra, Mark, Part, Role, Shared, Snapshot, is_made_up, wires};
use crate::engine;
use crate::world::link::Link;
use crate::world::marks::is_actor;

/// Collections nested deeper than this are only pointed at.
const DEPTH: usize = 64;

/// How much a snapshot takes in.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// An actor, down to but not into nested actors. Until it is `ready`, its getters aren't called.
    Actor {
        automatic: bool,
        hooks: bool,
        ready: bool,
        paths: &'a PathLists,
    },
    /// A branch that is not ready yet, with all that is needed to make it again.
    Blueprint,
}

impl Snapshot {
    pub fn capture(actor: &Gd<Node>, reach: Reach, shared: &Shared) -> Snapshot {
        let mut capture = Capture {
            snapshot: Snapshot {
                parts: Vec::new(),
                extras: Vec::new(),
                wires: Vec::new(),
                tweens: Vec::new(),
            },
            paths: match reach {
                Reach::Actor { paths, .. } => Path::all(actor, paths),
                Reach::Blueprint => Vec::new(),
            },
            reach,
            shared,
            open: Vec::new(),
            row: Vec::new(),
        };
        capture.add_node(actor, 0, actor.get_name(), 0);
        let filled = capture.fill_from(0);
        capture.add_extras();
        capture.fill_from(filled);
        capture.leave_out_driven();
        let mut snapshot = capture.snapshot;
        snapshot.parts.shrink_to_fit();
        snapshot.wires = wires::watched(&snapshot.parts);
        snapshot
    }
}

struct Capture<'a> {
    snapshot: Snapshot,
    reach: Reach<'a>,
    shared: &'a Shared,
    paths: Vec<Path>,
    /// The collections being copied, to notice one that contains itself.
    open: Vec<Variant>,
    row: Vec<u64>,
}

/// Where a value was found.
#[derive(Clone, Copy)]
struct Place<'a> {
    part: usize,
    label: &'a dyn Fn() -> String,
    /// A path names it, which makes it the actor's own even if an autoload holds it too.
    named: bool,
}

impl Capture<'_> {
    fn add_part(
        &mut self,
        object: &Gd<Object>,
        layout: Rc<Layout>,
        parent: usize,
        step: StringName,
        role: Role,
    ) -> usize {
        let (row, values) = (Rc::default(), Rc::default());
        let id = object.instance_id();
        self.snapshot.parts.push(Part {
            id,
            layout,
            parent,
            step,
            role,
            row,
            values,
            marks: None,
        });
        self.snapshot.parts.len() - 1
    }

    fn add_node(&mut self, node: &Gd<Node>, parent: usize, step: StringName, seat: i32) {
        let object = node.clone().upcast();
        let layout = Layout::of(&object);
        let kind = layout.kind;
        let automatic = match self.reach {
            Reach::Actor { .. } if self.is_setup(kind) => false,
            Reach::Actor { automatic, .. } => automatic,
            Reach::Blueprint => true,
        };
        let scene = Some(node.get_scene_file_path()).filter(|path| !path.is_empty());
        let role = Role::Node {
            scene,
            loose: !automatic,
            seat,
            owner: (node.get_owner()).map(|owner| {
                (
                    Link::to(owner.instance_id()),
                    node.is_unique_name_in_owner(),
                )
            }),
        };
        let index = self.add_part(&object, layout, parent, step, role);
        if self.is_setup(kind) {
            return;
        }
        if !self.paths.is_empty() {
            let address = self.snapshot.address(index);
            let path = self.paths.iter().rfind(|path| path.covers_branch(&address));
            if let (Some(path), Role::Node { loose, .. }) =
                (path, &mut self.snapshot.parts[index].role)
            {
                *loose = path.mark != Mark::Reset;
            }
        }
        let nested_too = matches!(self.reach, Reach::Blueprint);
        for (child, step) in own_children(node, kind, nested_too) {
            self.add_node(&child, index, step, child.get_index());
        }
    }

    /// WSRF's own nodes hold no state. They are parts only so that references and connections follow.
    fn is_setup(&self, kind: Kind) -> bool {
        kind == Kind::Component && matches!(self.reach, Reach::Actor { .. })
    }

    /// Reads the values of the parts from `first` on, and of the objects that those turn up.
    fn fill_from(&mut self, first: usize) -> usize {
        let mut index = first;
        while index < self.snapshot.parts.len() {
            self.fill(index);
            index += 1;
        }
        index
    }

    fn fill(&mut self, index: usize) {
        let layout = self.snapshot.parts[index].layout.clone();
        let named = self.mark(index, &layout);
        let object = self.snapshot.parts[index].read(&mut self.row);
        let Some(object) = object else {
            // A getter or a hook freed it, so nothing of it can be compared.
            (0..layout.slots.len())
                .for_each(|slot| self.snapshot.parts[index].set_mark(slot, Mark::Ignored));
            return;
        };
        let row = intern(&layout.recent_rows, &self.row, |one, other| one == other);
        let mut values = Vec::with_capacity(16);
        for (at, slot) in layout.slots.iter().enumerate() {
            if let Store::Value(_) = slot.store {
                let place = Place {
                    part: index,
                    label: &|| slot.label.clone(),
                    named: named.contains(&at),
                };
                values.push(match self.snapshot.parts[index].mark(at) {
                    Mark::Ignored => Held::Nil,
                    _ => self.hold(slot.get(&object), place),
                });
            }
        }
        let part = &mut self.snapshot.parts[index];
        part.values = intern(&layout.recent_values, &values, Held::is_same);
        part.row = row;
    }

    /// Marks a part's slots, and gives those that a path names.
    fn mark(&mut self, index: usize, layout: &Layout) -> Vec<usize> {
        if self.is_setup(layout.kind) {
            self.ignore(index, |_| true);
            return Vec::new();
        }
        let is_node = self.snapshot.parts[index].is_node();
        let left_out = |source| match self.reach {
            Reach::Actor {
                automatic: false, ..
            } if is_node => true,
            Reach::Actor { ready: true, .. } => false,
            _ => matches!(source, Source::Computed),
        };
        let address = (!self.paths.is_empty()).then(|| self.snapshot.address(index));
        let mut named = Vec::new();
        for (at, slot) in layout.slots.iter().enumerate() {
            let mut mark = if left_out(slot.source) {
                Mark::Ignored
            } else {
                Mark::Reset
            };
            if let Some(address) = &address {
                let name = format!("{address}:{}", slot.label);
                for path in self.paths.iter_mut().filter(|path| path.covers(&name)) {
                    path.matched = true;
                    mark = path.mark;
                    named.push(at);
                }
            }
            if mark != Mark::Reset {
                self.snapshot.parts[index].set_mark(at, mark);
            }
        }
        named
    }

    fn hold(&mut self, value: Variant, place: Place) -> Held {
        match value.get_type() {
            VariantType::NIL => Held::Nil,
            VariantType::OBJECT => self.hold_object(value, place),
            VariantType::ARRAY | VariantType::DICTIONARY => self.hold_collection(value, place),
            VariantType::CALLABLE => match value.try_to::<Callable>() {
                Ok(callable) if callable.is_custom() => {
                    Held::Lambda(Box::new(wires::Lambda::of(&callable)))
                }
                _ => Held::Value(value),
            },
            _ if held::is_packed(&value) => Held::Packed(held::own_copy(value)),
            _ => Held::Value(value),
        }
    }

    fn is_shared(&self, value: &Variant, place: Place) -> bool {
        !place.named && self.shared.contains(value, self.snapshot.parts[0].id)
    }

    fn hold_object(&mut self, value: Variant, place: Place) -> Held {
        let Ok(object) = value.try_to::<Gd<Object>>() else {
            return Held::Nil;
        };
        let id = object.instance_id();
        if let Some(index) = self.snapshot.index_of(id) {
            Held::Part(index)
        } else if !id.is_ref_counted() && engine::node(id).is_some() {
            Held::Node(Link::to(id))
        } else if classes::is_own(&object) && !self.is_shared(&value, place) {
            let step = StringName::from(&(place.label)());
            Held::Part(self.add_part(
                &object,
                Layout::of(&object),
                place.part,
                step,
                Role::Object(value),
            ))
        } else {
            Held::Value(value)
        }
    }

    fn hold_collection(&mut self, handle: Variant, place: Place) -> Held {
        let is_open =
            self.open.len() == DEPTH || self.open.iter().any(|open| is_same(open, &handle));
        if is_open || self.is_shared(&handle, place) {
            return Held::Value(handle);
        }
        let is_dictionary = handle.get_type() == VariantType::DICTIONARY;
        let values = held::items(&handle);
        self.open.push(handle.clone());
        let mut items = Vec::with_capacity(values.len());
        for (at, value) in values.iter().enumerate() {
            // An object's address must be the same in the next run, which its text is not.
            let label = || match at
                .checked_sub(1)
                .filter(|_| is_dictionary && at % 2 == 1)
                .map(|key| &values[key])
            {
                Some(key) if key.get_type() != VariantType::OBJECT => {
                    format!("{}#{key}", (place.label)())
                }
                _ => format!("{}#{at}", (place.label)()),
            };
            items.push(self.hold(
                value.clone(),
                Place {
                    label: &label,
                    ..place
                },
            ));
        }
        self.open.pop();
        Held::Collection(Box::new(Collection { handle, items }))
    }

    fn add_extras(&mut self) {
        let extra = |part, label: &str, path, mark| Extra {
            part,
            label: label.to_owned(),
            path,
            value: Held::Nil,
            mark,
        };
        let mut extras: Vec<Extra> = (self.paths.iter())
            .filter(|path| !path.matched && path.mark != Mark::Ignored && !path.property.is_empty())
            .map(|path| {
                extra(
                    0,
                    &path.text,
                    Some(((&path.node).into(), (&path.property).into())),
                    path.mark,
                )
            })
            .collect();
        if let Reach::Actor { hooks: true, .. } = self.reach {
            let hooked = self
                .snapshot
                .parts
                .iter()
                .enumerate()
                .filter(|(_, part)| part.is_node() && part.layout.has_hooks);
            extras.extend(hooked.map(|(part, _)| extra(part, Extra::HOOKS, None, Mark::Reset)));
        }
        for extra in &mut extras {
            let place = Place {
                part: extra.part,
                label: &|| extra.label.clone(),
                named: true,
            };
            let value = self.hold(extra.get(&self.snapshot.parts), place);
            extra.value = value;
        }
        self.snapshot.extras = extras;
    }

    /// What the engine drives is right as it is.
    fn leave_out_driven(&mut self) {
        for index in 0..self.snapshot.parts.len() {
            let part = &self.snapshot.parts[index];
            let is_laid_out = index > 0
                && part.is_node()
                && self.snapshot.parts[part.parent].layout.kind == Kind::Container;
            if part.layout.kind == Kind::Enabler
                && let Some(target) = enabled_by(part).and_then(|id| self.snapshot.index_of(id))
            {
                self.ignore(target, |label| label == "process_mode");
            }
            if is_laid_out {
                self.ignore(index, |label| {
                    label.starts_with("offset_") || label.starts_with("anchor_")
                });
            }
        }
    }

    fn ignore(&mut self, index: usize, is_driven: fn(&str) -> bool) {
        let part = &mut self.snapshot.parts[index];
        for (at, _) in part
            .layout
            .clone()
            .slots
            .iter()
            .enumerate()
            .filter(|(_, slot)| is_driven(&slot.label))
        {
            part.set_mark(at, Mark::Ignored);
        }
    }
}

fn enabled_by(enabler: &Part) -> Option<InstanceId> {
    let enabler = enabler.node()?;
    let path = enabler.get("enable_node_path").try_to::<NodePath>().ok()?;
    Some(enabler.get_node_or_null(&path)?.instance_id())
}

/// The children that belong to a node's own snapshot, each with its step.
pub(super) fn own_children(
    node: &Gd<Node>,
    kind: Kind,
    nested_too: bool,
) -> Vec<(Gd<Node>, StringName)> {
    let mut made_up = 0..;
    let is_own = |child: &Gd<Node>| {
        !child.is_queued_for_deletion()
            && (nested_too || !is_actor(child))
            && !is_scene_tile(kind, child)
    };
    (engine::children(node).into_iter().filter(is_own))
        .map(|child| {
            let name = child.get_name();
            let order = is_made_up(&name).then(|| made_up.next()).flatten();
            (
                child,
                order.map_or(name, |order: u32| (&format!("@{order}")).into()),
            )
        })
        .collect()
}

pub(super) fn is_scene_tile(parent: Kind, child: &Gd<Node>) -> bool {
    parent == Kind::TileMap
        && child.get_owner().is_none()
        && !child.get_scene_file_path().is_empty()
}

/// Shares `values` with a recent instance that had the same.
fn intern<T: Clone>(
    recent: &RefCell<Vec<Weak<[T]>>>,
    values: &[T],
    same: impl Fn(&T, &T) -> bool,
) -> Rc<[T]> {
    const REMEMBERED: usize = 6;
    let mut recent = recent.borrow_mut();
    let is_equal = |known: &Rc<[T]>| {
        known
            .iter()
            .zip(values)
            .all(|(one, other)| same(one, other))
    };
    if let Some(known) = recent.iter().rev().filter_map(Weak::upgrade).find(is_equal) {
        return known;
    }
    let values: Rc<[T]> = values.into();
    if recent.len() == REMEMBERED {
        recent.remove(0);
    }
    recent.push(Rc::downgrade(&values));
    values
}
