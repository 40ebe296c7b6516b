//! Taking a snapshot.

mod holding;
mod marking;

use std::cell::Cell;
use std::rc::Rc;

use engine::quirks::is_auto_name;
use engine::{Link, ffi, shared};
use godot::prelude::*;

use super::classes::Kind;
use super::layout::{Layout, Source};
use super::part::{Form, Owner};
use super::paths::{Path, PathLists};
use super::twins::Twins;
use super::values::{self, CapturedValue};
use super::{Extra, Mark, Part, Role, Shared, Snapshot};
use crate::project::markers::has_component;
use holding::Place;

shared! {
    /// The row and the values of a part that is not read.
    fn nothing() -> (Rc<[u64]>, Rc<[CapturedValue]>)
}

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
        let id = actor.instance_id();
        let scene = ffi::get_scene_file_path(id);
        let mut capture = Capture {
            snapshot: Snapshot {
                parts: Vec::with_capacity(16),
                extras: Vec::new(),
                wires: Vec::new(),
                wiring: Cell::default(),
                tweens: Vec::new(),
            },
            paths: match reach {
                Reach::Actor { paths, .. } => Path::all(actor, paths),
                Reach::Blueprint => Vec::new(),
            },
            reach,
            shared,
            open: Vec::new(),
            row: Vec::with_capacity(64),
            values: Vec::with_capacity(32),
            twins: Twins::take(&scene),
        };
        capture.add_node(id, 0, StringName::default(), 0);
        let filled = capture.fill_from(0);
        capture.add_extras();
        capture.fill_from(filled);
        capture.leave_out_driven();
        let mut snapshot = capture.snapshot;
        snapshot.parts.shrink_to_fit();
        capture.twins.share_forms(&mut snapshot.parts);
        capture.twins.keep(scene);
        snapshot.note_wires();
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
    twins: Twins,
    /// Room for the part that is being read.
    row: Vec<u64>,
    values: Vec<CapturedValue>,
}

impl Capture<'_> {
    fn add_part(
        &mut self,
        id: InstanceId,
        layout: Rc<Layout>,
        parent: usize,
        step: StringName,
        role: Role,
    ) -> usize {
        let ((row, values), marks) = (nothing(|nothing| nothing.clone()), None);
        self.snapshot.parts.push(Part {
            id,
            form: Rc::new(Form {
                layout,
                parent,
                step,
                role,
                marks,
            }),
            row,
            values,
        });
        self.snapshot.parts.len() - 1
    }

    fn add_node(&mut self, node: InstanceId, parent: usize, step: StringName, seat: i32) {
        let Some(layout) = ffi::object(node).map(|object| Layout::of(&object)) else {
            return;
        };
        let kind = layout.kind;
        let automatic = match self.reach {
            Reach::Actor { .. } if self.is_setup(kind) => false,
            Reach::Actor { automatic, .. } => automatic,
            Reach::Blueprint => true,
        };
        let scene = Some(ffi::get_scene_file_path(node)).filter(|path| !path.is_empty());
        let owner = ffi::get_owner(node).map(|owner| match self.snapshot.parts.first() {
            Some(actor) if actor.id == owner => Owner::Actor,
            _ => Owner::Other(Link::to(owner)),
        });
        let role = Role::Node {
            scene,
            loose: !automatic,
            seat,
            owner: owner.map(|owner| (owner, ffi::is_unique_name_in_owner(node))),
        };
        let index = self.add_part(node, layout, parent, step, role);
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
        for child in own_children(node, kind, nested_too) {
            self.add_node(child.id, index, child.step, child.seat);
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
        let has_state = !self.is_setup(layout.kind);
        // A getter or a hook may have freed it.
        let object = has_state.then(|| self.snapshot.parts[index].read(&mut self.row));
        let Some(object) = object.flatten() else {
            self.snapshot.parts[index].marks = Some(layout.all_ignored.clone());
            return;
        };
        let named = self.mark(index, &layout);
        self.snapshot.parts[index].row = self.twins.row(index, &self.row);
        for at in &layout.valued {
            let slot = &layout.slots[*at];
            let place = Place {
                part: index,
                label: &|| slot.label.clone(),
                named: named.contains(at),
            };
            let held = match self.snapshot.parts[index].mark(*at) {
                Mark::Ignored => CapturedValue::Nil,
                _ => match (slot.get(&object), slot.source) {
                    // Nobody else has what live state gives.
                    (value, Source::Live(_)) if values::is_packed(&value) => {
                        CapturedValue::Packed(value)
                    }
                    (value, _) => self.hold(value, place),
                },
            };
            self.values.push(held);
        }
        self.snapshot.parts[index].values = self.twins.values(index, &mut self.values);
    }

    fn add_extras(&mut self) {
        let extra = |part, label: &str, path, mark| Extra {
            part,
            label: label.to_owned(),
            path,
            value: CapturedValue::Nil,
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
}

pub(super) struct Child {
    pub id: InstanceId,
    pub step: StringName,
    seat: i32,
}

/// The children that belong to a node's own snapshot.
pub(super) fn own_children(node: InstanceId, kind: Kind, nested_too: bool) -> Vec<Child> {
    let mut made_up = 0..;
    let is_own = |(child, _): &(InstanceId, i32)| {
        !ffi::is_queued_for_deletion(*child)
            && (nested_too || !has_component(*child))
            && !is_scene_tile(kind, *child)
    };
    (ffi::children(node).zip(0..).filter(is_own))
        .map(|(id, seat)| {
            let name = ffi::get_name(id);
            let order = is_auto_name(&name).then(|| made_up.next()).flatten();
            let step = order.map_or(name, |order: u32| (&format!("@{order}")).into());
            Child { id, step, seat }
        })
        .collect()
}

pub(super) fn is_scene_tile(parent: Kind, child: InstanceId) -> bool {
    parent == Kind::TileMap
        && ffi::get_owner(child).is_none()
        && !ffi::get_scene_file_path(child).is_empty()
}
