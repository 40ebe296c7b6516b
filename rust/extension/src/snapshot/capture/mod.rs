//! Taking a snapshot.

mod copying;
mod modes;

use std::rc::Rc;

use engine::ffi::getters::RowBuffer;
use engine::quirks::DataId;
use engine::{Link, ffi};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::children::{Child, own_children};
use super::classes::Kind;
use super::layout::{Layout, Source};
use super::part::{Form, Owner};
use super::parts::NEAR;
use super::paths::{Path, PathLists};
use super::shared_parts::SharedParts;
use super::values::{self, CapturedValue};
use super::{Extra, FieldMode, Part, Role, Shared, Snapshot, cache};
use copying::Place;

/// How much a snapshot takes in.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// An actor without its nested actors. Until it is `ready`, its getters aren't called.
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
    /// All data is first taken to be the actor's. Where some proves not to be, the actor is read again.
    pub fn capture(actor: &Gd<Node>, reach: Reach, shared: &Shared) -> Snapshot {
        // An autoload is an actor because the game has asked to keep all of it.
        let names_all = engine::is_autoload(actor);
        let (first, named) = Self::read(actor, reach, shared, &FxHashSet::default(), names_all);
        let (others, doubted) = match reach {
            Reach::Actor { ready: false, .. } => (first.not_alone(), None),
            Reach::Actor { .. } if !names_all => first.judge(&named, shared),
            _ => return first,
        };
        if others.is_empty() {
            return first;
        }
        Snapshot {
            doubted: doubted.map(Rc::new),
            ..Self::read(actor, reach, shared, &others, names_all).0
        }
    }

    /// Reads the actor as it is now, together with the shared objects that this snapshot points at.
    /// Gives `None` if there are none.
    pub(super) fn with_shared_data(&self) -> Option<Snapshot> {
        let mut values = (0..self.parts.data_count()).flat_map(|at| self.parts.values_of(at));
        values.find(|value| matches!(value, CapturedValue::Shared(_)))?;
        let actor = self.parts[0].node()?;
        let reach = Reach::Actor {
            automatic: true,
            hooks: false,
            ready: actor.is_node_ready(),
            paths: &PathLists::default(),
        };
        Some(
            Self::read(
                &actor,
                reach,
                &Shared::default(),
                &FxHashSet::default(),
                true,
            )
            .0,
        )
    }

    /// Only points at the data in `others`. Also marks the data that the game has asked for.
    fn read(
        actor: &Gd<Node>,
        reach: Reach,
        shared: &Shared,
        others: &FxHashSet<DataId>,
        names_all: bool,
    ) -> (Snapshot, Vec<bool>) {
        let id = actor.instance_id();
        let scene = ffi::get_scene_file_path(id);
        // The entry is taken out of the cache, since a getter may start another capture.
        let shared_parts = cache::shared_parts(|all| all.get_mut(&scene).map(std::mem::take));
        let mut capture = Capture {
            snapshot: Snapshot::default(),
            paths: match reach {
                Reach::Actor { paths, .. } => Path::all(actor, paths),
                Reach::Blueprint => Vec::new(),
            },
            reach,
            shared,
            others,
            met: FxHashMap::with_capacity_and_hasher(16, Default::default()),
            placings: Vec::with_capacity(16),
            names_all,
            row: RowBuffer::default(),
            values: Vec::with_capacity(32),
            shared_parts: shared_parts.unwrap_or_default(),
        };
        capture.snapshot.parts.reserve(16);
        capture.add_node(Child::root(id), 0);
        let filled = capture.fill_from(0);
        capture.add_extras();
        capture.fill_from(filled);
        capture.spread_persistence();
        let mut snapshot = capture.snapshot;
        let collections = snapshot.parts.collections.iter().map(|it| it.is_named);
        let named = capture
            .placings
            .iter()
            .map(|it| it.is_named)
            .chain(collections)
            .collect();
        for index in 0..snapshot.parts.len() {
            for ignore_driven in &snapshot.parts[index].layout.clone().hooks.ignore_driven {
                ignore_driven(&mut snapshot, index);
            }
        }
        snapshot.parts.shrink_to_fit();
        snapshot.parts.collections.shrink_to_fit();
        capture.shared_parts.share_forms(&mut snapshot.parts);
        cache::shared_parts(|all| all.insert(scene, capture.shared_parts));
        snapshot.note_connections();
        (snapshot, named)
    }
}

struct Capture<'a> {
    snapshot: Snapshot,
    reach: Reach<'a>,
    shared: &'a Shared,
    paths: Vec<Path>,
    others: &'a FxHashSet<DataId>,
    /// The index of each part and of each collection.
    met: FxHashMap<DataId, usize>,
    placings: Vec<Placing>,
    names_all: bool,
    shared_parts: SharedParts,
    /// This buffer and the next are reused for each part that is read.
    row: RowBuffer,
    values: Vec<CapturedValue>,
}

/// How a part was reached.
struct Placing {
    /// Whether the game has asked for the object, and so for all that it holds.
    is_named: bool,
    /// The number of objects on the way.
    distance: usize,
    /// The part whose address is held against the paths. It is another for a far object.
    near: usize,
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
        let index = self.snapshot.parts.len();
        let holder = self
            .placings
            .get(parent)
            .filter(|_| matches!(role, Role::Object(_)));
        let distance = holder.map_or(0, |holder| holder.distance + 1);
        self.placings.push(Placing {
            is_named: self.names_all,
            distance,
            near: holder
                .filter(|_| distance > NEAR)
                .map_or(index, |holder| holder.near),
        });
        self.met.insert(DataId::Object(id), index);
        let reading = cache::no_reading(|empty| empty.clone());
        let form = Rc::new(Form {
            layout,
            parent,
            step,
            role,
            modes: None,
        });
        self.snapshot.parts.push(Part { id, form, reading });
        index
    }

    fn add_node(&mut self, child: Child, parent: usize) {
        let node = child.id;
        let Some(layout) = ffi::object(node).map(|object| Layout::of(&object)) else {
            return;
        };
        let kind = layout.hooks.kind;
        let automatic = match self.reach {
            Reach::Actor { .. } if self.is_stateless(kind) => false,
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
            in_ignored_branch: !automatic,
            sibling_index: child.index,
            side: child.side,
            owner: owner.map(|owner| (owner, ffi::is_unique_name_in_owner(node))),
        };
        let part = self.add_part(node, layout.clone(), parent, child.step, role);
        if self.is_stateless(kind) {
            return;
        }
        if !self.paths.is_empty() {
            let address = self.snapshot.address(part);
            let path = self.paths.iter().rfind(|path| path.covers_branch(&address));
            if let Some(path) = path
                && let Role::Node {
                    in_ignored_branch, ..
                } = &mut self.snapshot.parts[part].role
            {
                *in_ignored_branch = path.mode != FieldMode::Reset;
            }
        }
        let nested_too = matches!(self.reach, Reach::Blueprint);
        for child in own_children(node, &layout, nested_too) {
            self.add_node(child, part);
        }
    }

    /// WSRF's own nodes hold no state. They are parts so that references and connections follow.
    fn is_stateless(&self, kind: Option<Kind>) -> bool {
        kind == Some(Kind::Component) && matches!(self.reach, Reach::Actor { .. })
    }

    /// Reads the parts from `first` on, and the objects that they own. Gives the number of parts.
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
        let has_state = !self.is_stateless(layout.hooks.kind);
        // A getter or a hook may have freed the object.
        let object = has_state.then(|| self.snapshot.parts[index].read(&mut self.row));
        let Some(object) = object.flatten() else {
            self.snapshot.parts[index].modes = Some(layout.all_ignored.clone());
            return;
        };
        let named = self.assign_modes(index, &layout);
        for at in &layout.value_fields {
            let field = &layout.fields[*at];
            let place = Place {
                part: index,
                label: &|| field.label.clone(),
                named: self.placings[index].is_named || named.contains(at),
                may_be_copy: !matches!(field.source, Source::Variable),
                is_engines: matches!(field.source, Source::Engine | Source::Live(_)),
            };
            if self.snapshot.parts[index].mode(*at) == FieldMode::Ignored {
                self.values.push(CapturedValue::Nil);
                continue;
            }
            let captured = match (field.get(&object), field.source) {
                // Live state gives a new array each time, which needs no copy.
                (new, Source::Live(_)) if values::is_packed(&new) => CapturedValue::Packed(new),
                (value, _) => self.copy_value(value, place),
            };
            self.values.push(captured);
        }
        let shared = &mut self.shared_parts;
        let reading = shared.reading(index, &layout, &self.row, &mut self.values);
        self.snapshot.parts[index].reading = reading;
    }

    fn add_extras(&mut self) {
        let extra = |part, label: &str, path, mode| Extra {
            part,
            label: label.to_owned(),
            path,
            value: CapturedValue::Nil,
            mode,
            is_from_record: false.into(),
        };
        let mut extras = Vec::new();
        for path in &self.paths {
            if !path.matched && path.mode != FieldMode::Ignored && !path.property.is_empty() {
                extras.push(extra(0, &path.text, Some(path.target()), path.mode));
            }
        }
        for (index, part) in self.snapshot.nodes() {
            if part.layout.has_restore_hook
                && matches!(self.reach, Reach::Actor { hooks: true, .. })
            {
                extras.push(extra(index, Extra::HOOKS, None, self.mode_of_hooks(index)));
            }
        }
        for extra in &mut extras {
            let place = Place {
                part: extra.part,
                label: &|| extra.label.clone(),
                named: self.names_all
                    || extra.path.is_some()
                    || extra.mode == FieldMode::Persistent,
                may_be_copy: true,
                is_engines: false,
            };
            let value = self.copy_value(extra.get(&self.snapshot.parts), place);
            extra.value = value;
        }
        self.snapshot.extras = extras;
    }
}
