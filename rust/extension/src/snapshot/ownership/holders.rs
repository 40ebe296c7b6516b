//! The search of the whole game for who holds each piece of data.

use std::cell::{OnceCell, RefCell};

use engine::ffi;
use engine::quirks::DataId;
use godot::classes::{CanvasLayer, Control};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Held;
use super::graph::{Graph, all_children};
use crate::project::markers::has_component;
use crate::snapshot::classes::filters;

/// What is known about shared data. It is looked up when first needed, and serves one batch of actors.
#[derive(Default)]
pub struct Shared {
    search: OnceCell<Search>,
    assets: RefCell<FxHashSet<InstanceId>>,
}

/// Who holds some data, directly or through other data.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Holders {
    /// An autoload, a static variable, a constant or an asset does.
    pub global: bool,
    /// A node does that is no part of an actor or of the user interface.
    pub plain: bool,
    /// A node of the user interface does, with no actor under it.
    pub screen: bool,
    actor: Option<InstanceId>,
    several_actors: bool,
}

struct Search {
    graph: Graph,
    holders: Vec<Holders>,
    /// The entries of each actor's nodes.
    nodes: FxHashMap<InstanceId, Vec<usize>>,
}

impl Shared {
    /// Gives the object, if it is of a kind that an actor can own.
    pub fn ownable(&self, id: InstanceId) -> Option<Gd<Object>> {
        if self.assets.borrow().contains(&id) {
            return None;
        }
        let object = ffi::object(id).filter(filters::is_own);
        if object.is_none() {
            self.assets.borrow_mut().insert(id);
        }
        object
    }

    fn search(&self) -> &Search {
        self.search.get_or_init(Search::of_the_game)
    }

    /// A local variable, a lambda or a bound argument is no holder.
    pub(super) fn holders(&self, data: &Held) -> Holders {
        let search = self.search();
        let entry = search.graph.find(data.id);
        entry.map_or_else(Holders::default, |entry| search.holders[entry])
    }

    /// Lists the data that an actor's nodes lead to now, without passing what `enters` refuses.
    pub(super) fn reached_by(
        &self,
        actor: InstanceId,
        enters: impl Fn(&Held) -> bool,
    ) -> FxHashSet<DataId> {
        let Search { graph, nodes, .. } = self.search();
        let mut waiting = nodes.get(&actor).cloned().unwrap_or_default();
        let mut reached = FxHashSet::default();
        while let Some(entry) = waiting.pop() {
            waiting.extend(graph.held_by(entry).filter(|inner| {
                let held = graph.entries[*inner].held.as_ref();
                held.is_some_and(|held| enters(held) && reached.insert(held.id))
            }));
        }
        reached
    }
}

impl Holders {
    pub fn has_actor_but(&self, actor: InstanceId) -> bool {
        self.several_actors || self.actor.is_some_and(|holder| holder != actor)
    }

    pub fn has_any_but(&self, actor: InstanceId) -> bool {
        self.global || self.plain || self.screen || self.has_actor_but(actor)
    }

    fn with(self, other: Self) -> Self {
        Self {
            global: self.global || other.global,
            plain: self.plain || other.plain,
            screen: self.screen || other.screen,
            actor: self.actor.or(other.actor),
            several_actors: other.several_actors
                || other
                    .actor
                    .map_or(self.several_actors, |it| self.has_actor_but(it)),
        }
    }
}

/// Where a node stands in the tree.
#[derive(Clone, Copy, Default)]
struct Standing {
    actor: Option<InstanceId>,
    in_autoload: bool,
    on_screen: bool,
}

impl Search {
    fn of_the_game() -> Self {
        let mut graph = Graph::default();
        let mut nodes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut roots = Vec::new();
        for (node, standing) in nodes_of_the_game() {
            let entry = graph.add_node(node);
            if let Some(actor) = standing.actor {
                nodes.entry(actor).or_default().push(entry);
            }
            let mut holders = Holders::default();
            match standing {
                Standing {
                    on_screen: true, ..
                } => holders.screen = true,
                Standing {
                    actor: None,
                    in_autoload: false,
                    ..
                } => holders.plain = true,
                _ => (holders.actor, holders.global) = (standing.actor, standing.in_autoload),
            }
            roots.push((entry, holders));
        }
        let global = Holders {
            global: true,
            ..Holders::default()
        };
        let mut lasting = graph.explore_with_scripts();
        lasting.extend((0..graph.entries.len()).filter(|at| is_asset(&graph, *at)));
        roots.extend(lasting.into_iter().map(|entry| (entry, global)));
        let mut holders = vec![Holders::default(); graph.entries.len()];
        // An entry is passed again only when it gains a kind of holder.
        while let Some((entry, more)) = roots.pop() {
            let all = holders[entry].with(more);
            if std::mem::replace(&mut holders[entry], all) != all {
                roots.extend(graph.held_by(entry).map(|inner| (inner, all)));
            }
        }
        Self {
            graph,
            holders,
            nodes,
        }
    }
}

fn is_asset(graph: &Graph, at: usize) -> bool {
    let held = graph.entries[at].held.as_ref();
    let object = held.and_then(|held| held.value.object_id_unchecked());
    let object = object.filter(|_| !graph.links_of(at).is_empty());
    object
        .and_then(ffi::object)
        .is_some_and(|object| !filters::is_own(&object))
}

/// Lists the nodes in the tree that can hold data.
fn nodes_of_the_game() -> Vec<(InstanceId, Standing)> {
    let top = engine::root().map(|root| engine::children(&root));
    let mut waiting = Vec::new();
    for node in top.unwrap_or_default() {
        let standing = Standing {
            in_autoload: engine::is_autoload(&node),
            ..Standing::default()
        };
        waiting.push((node.instance_id(), standing));
    }
    let (mut nodes, mut above_actors) = (Vec::new(), FxHashSet::default());
    while let Some((node, mut standing)) = waiting.pop() {
        if has_component(node) {
            (standing.actor, standing.on_screen) = (Some(node), false);
            _ = ffi::lineage(node).all(|above| above_actors.insert(above));
        } else {
            standing.on_screen |=
                ffi::node::<Control>(node).is_some() || ffi::node::<CanvasLayer>(node).is_some();
        }
        if !ffi::get_script(node).is_nil() || ffi::get_meta_list(node).is_some() {
            nodes.push((node, standing));
        }
        waiting.extend(all_children(node).map(|child| (child, standing)));
    }
    for (node, standing) in &mut nodes {
        standing.on_screen &= !above_actors.contains(node);
    }
    nodes
}
