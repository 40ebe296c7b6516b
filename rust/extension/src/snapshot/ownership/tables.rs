//! Data that autoloads, static variables and constants hold, such as the definitions of items. A
//! record names such an entry by its route, so that it stays the table's own.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use engine::ffi;
use engine::quirks::DataId;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::world::TableEntry;

use super::graph::{Graph, spread};
use crate::project::markers::has_component;
use crate::project::resources;
use crate::snapshot::digest::digest_of;
use crate::snapshot::state::state;

/// All such data at one moment.
pub struct Tables {
    graph: Graph,
    routes: Vec<Option<Route>>,
    roots: Vec<Root>,
    /// Only a record that is written needs these.
    steps: OnceCell<Steps>,
}

/// The entry under each step from each entry. A route's first step is from nowhere.
type Steps = FxHashMap<(Option<usize>, String), usize>;

/// The entry of an autoload's node or of a script, its ID, and its path.
type Root = (usize, InstanceId, GString);

#[derive(Clone)]
struct Route {
    from: Option<usize>,
    step: GString,
    hash: u64,
    /// The autoload's node or the script at which the route begins.
    root: InstanceId,
    is_lasting: bool,
    is_changed: bool,
}

/// What was first seen at each route, by the hash of that route.
pub struct FirstSights {
    by_route: FxHashMap<u64, FirstSight>,
    /// A number that differs in each run of the game.
    run: u128,
}

#[derive(Clone, Copy)]
struct FirstSight {
    id: DataId,
    fingerprint: u64,
    /// Whether the next run is likely to have it too. It was there as a level started, or it is
    /// under a key of a dictionary, which may be filled as it is used.
    is_lasting: bool,
}

impl Default for FirstSights {
    fn default() -> Self {
        Self {
            by_route: FxHashMap::default(),
            run: uuid::Uuid::new_v4().as_u128(),
        }
    }
}

/// Looks at the tables as a level starts, to know later what play has changed.
pub fn note_tables() {
    keep(Tables::read(true));
}

/// Call this when game code may have changed the tables.
pub fn forget_tables() {
    let _outdated = state(|state| state.tables.take());
}

fn tables() -> Rc<Tables> {
    state(|state| state.tables.clone()).unwrap_or_else(|| keep(Tables::read(false)))
}

fn keep(tables: Tables) -> Rc<Tables> {
    let tables = Rc::new(tables);
    let _outdated = state(|state| state.tables.replace(tables.clone()));
    engine::defer(forget_tables);
    tables
}

/// Gives `None` for data that no table holds but `actor`'s own.
pub fn name_entry(data: DataId, actor: InstanceId, is_kept: bool) -> Option<TableEntry> {
    let tables = tables();
    let route = tables.routes[tables.graph.find(data)?].as_ref();
    let route = route.filter(|route| ffi::lineage(route.root).all(|node| node != actor))?;
    let steps = std::iter::successors(Some(route), |it| tables.routes[it.from?].as_ref());
    let mut steps: Vec<_> = steps.map(|route| route.step.to_string()).collect();
    steps.reverse();
    Some(TableEntry {
        route: steps,
        token: token_of(data),
        is_lasting: route.is_lasting,
        is_changed: route.is_changed,
        is_kept,
    })
}

/// Gives the data, and whether the record's values are to be written to it.
pub fn find_entry(entry: &TableEntry) -> Option<(Variant, bool)> {
    let root = entry.route.first()?;
    let is_known = tables().steps().contains_key(&(None, root.clone()));
    // A script fills its static variables as it is loaded.
    let script = resources::find(root).filter(|path| !is_known && path.ends_with(".gd"));
    let script = script.and_then(|path| resources::load(&path));
    if script.is_some() {
        forget_tables();
    }
    let tables = tables();
    let step = |from, step: &String| Some(Some(*tables.steps().get(&(from, step.clone()))?));
    let found = entry.route.iter().try_fold(None, step).flatten();
    let found = found.and_then(|at| {
        tables.graph.entries[at]
            .held
            .as_ref()
            .zip(tables.routes[at].as_ref())
    });
    let Some((held, route)) = found else {
        note_missing(entry);
        return None;
    };
    let is_written = entry.is_written_to(token_of(held.id), route.is_changed)?;
    Some((held.value.clone(), is_written))
}

fn note_missing(entry: &TableEntry) {
    if entry.is_lasting && !entry.is_changed {
        let table = entry.route[..entry.route.len().min(2)].join(":");
        engine::note_once(
            format!("table {table}"),
            format!(
                "a saved value points at {}, which is not there now. It gets a copy, which no update will reach. \
                 Fill that table before the level starts, as in an autoload's _ready or in _static_init, or make \
                 each entry a resource file.",
                entry.route.join(":")
            ),
        );
    }
}

fn token_of(data: DataId) -> i64 {
    digest_of((state(|state| state.first_sights.run), data)).cast_signed()
}

impl Tables {
    fn read(is_start: bool) -> Self {
        let mut graph = Graph::with_fingerprints();
        let (mut roots, mut in_actors) = (Vec::new(), Vec::new());
        for autoload in engine::autoloads() {
            for node in ffi::branch(autoload.instance_id()) {
                if let Some(node) = engine::node(node).filter(|_| !ffi::get_script(node).is_nil()) {
                    let id = node.instance_id();
                    let is_in_actor = ffi::lineage(id).any(has_component);
                    let list = if is_in_actor {
                        &mut in_actors
                    } else {
                        &mut roots
                    };
                    list.push((graph.add_node(id), id, GString::from(&node.get_path())));
                }
            }
        }
        for entry in graph.explore_with_scripts() {
            let script = graph.entries[entry].held.as_ref();
            let script = script.and_then(|held| held.value.try_to::<Gd<Resource>>().ok());
            let root = script.map(|it| (entry, it.instance_id(), it.get_path()));
            roots.extend(root.filter(|(.., path)| !path.is_empty()));
        }
        let mut tables = Self {
            routes: vec![None; graph.entries.len()],
            roots: Vec::new(),
            steps: OnceCell::new(),
            graph,
        };
        // A saved autoload's contents are replaced by a load, so any other route is better.
        tables.add_routes(roots);
        tables.add_routes(in_actors);
        tables.compare_with_first_sights(is_start);
        tables
    }

    /// Gives each entry its shortest route from these roots.
    fn add_routes(&mut self, roots: Vec<Root>) {
        let first_steps = roots
            .iter()
            .map(|(entry, root, path)| (None, path.clone(), *entry, *root));
        let mut waiting: VecDeque<_> = first_steps.collect();
        while let Some((from, step, entry, root)) = waiting.pop_front() {
            if self.routes[entry].is_some() {
                continue;
            }
            let before = from.and_then(|from: usize| Some(self.routes[from].as_ref()?.hash));
            self.routes[entry] = Some(Route {
                from,
                hash: digest_of((before, step.chars())),
                step,
                root,
                is_lasting: false,
                is_changed: false,
            });
            let steps = steps_from(&self.graph, entry);
            waiting.extend(steps.map(|(step, inner)| (Some(entry), step, inner, root)));
        }
        self.roots.extend(roots);
    }

    fn steps(&self) -> &Steps {
        self.steps.get_or_init(|| {
            let roots = self.roots.iter();
            let mut all: Steps = roots
                .map(|(entry, _, path)| ((None, path.to_string()), *entry))
                .collect();
            for from in (0..self.routes.len()).filter(|at| self.routes[*at].is_some()) {
                let steps = steps_from(&self.graph, from);
                all.extend(steps.map(|(step, inner)| ((Some(from), step.to_string()), inner)));
            }
            all
        })
    }

    fn compare_with_first_sights(&mut self, is_start: bool) {
        let entries = &self.graph.entries;
        let is_dictionary = |at: usize| {
            let held = entries[at].held.as_ref();
            held.is_some_and(|held| held.value.get_type() == VariantType::DICTIONARY)
        };
        let mut sights = Vec::new();
        let mut is_changed = vec![false; entries.len()];
        for (at, entry) in entries.iter().enumerate() {
            let Some(route) = &self.routes[at] else {
                continue;
            };
            let Some(fingerprint) = self.graph.fingerprint(at) else {
                continue;
            };
            let now = FirstSight {
                id: entry.id,
                fingerprint,
                is_lasting: is_start || route.from.is_some_and(is_dictionary),
            };
            let first = state(|it| *it.first_sights.by_route.entry(route.hash).or_insert(now));
            is_changed[at] = first.fingerprint != now.fingerprint;
            sights.push((at, first));
        }
        if is_changed.contains(&true) {
            let mut holders = vec![Vec::new(); entries.len()];
            for (at, _) in &sights {
                for inner in self.graph.held_by(*at) {
                    holders[inner].push(*at);
                }
            }
            spread(&mut is_changed, |at| holders[at].iter().copied());
        }
        for (at, first) in sights {
            if let Some(route) = &mut self.routes[at] {
                route.is_changed = is_changed[at];
                route.is_lasting =
                    first.is_lasting && (first.id == entries[at].id || !is_changed[at]);
            }
        }
    }
}

/// Lists what an entry holds under a name, an index or a plain key, each with that step as text.
fn steps_from(graph: &Graph, entry: usize) -> impl Iterator<Item = (GString, usize)> {
    let links = graph
        .links_of(entry)
        .iter()
        .filter(|(key, _)| !key.is_nil());
    links.map(|(key, inner)| (key.stringify(), *inner))
}
