//! Gathers the scripts that may have set an actor's values at the start, and asks the core what they
//! roll. This is done when a record first needs it, and once for each set of scripts.

use std::collections::BTreeSet;
use std::rc::Rc;

use engine::ffi;
use godot::classes::{FileAccess, ProjectSettings, ResourceLoader, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::script::{Class, Origin, Outline, Program, Rolls, Write};

use crate::snapshot::cells::CELLS;
use crate::snapshot::classes::filters::labels_of;
use crate::snapshot::layout::{Source, Store};
use crate::snapshot::values::CapturedValue;
use crate::snapshot::{Snapshot, cache, scripts};

/// An export keeps no source, so the export plugin writes each script's path and outline here.
pub const OUTLINES: &str = "res://addons/wsrf/outlines.txt";

#[derive(Default)]
pub struct Analysis {
    pub program: Program,
    pub rolls: Rolls,
    /// The writes that may have changed each field, by its label.
    pub writes: FxHashMap<String, Vec<(Write, Origin)>>,
    /// The labels of the fields that some object has rolled.
    pub rolled_labels: Vec<String>,
    /// The script of each class. It is held, so that it keeps its ID when a level is loaded again.
    scripts: Vec<Gd<Script>>,
}

type ScriptIds = BTreeSet<InstanceId>;

#[derive(Default)]
pub struct Analyses {
    /// The scripts in each scene, by its root.
    scenes: FxHashMap<InstanceId, Rc<ScriptIds>>,
    /// The key is an actor's scene, its parent and its own scripts.
    by_place: FxHashMap<(InstanceId, Option<InstanceId>, ScriptIds), Rc<Analysis>>,
    by_scripts: FxHashMap<ScriptIds, Rc<Analysis>>,
}

impl Analysis {
    pub fn around(snapshot: &Snapshot) -> Rc<Self> {
        let actor = snapshot.parts[0].id;
        let place = (
            scene_of(actor),
            ffi::get_parent(actor),
            scripts_of(snapshot),
        );
        if let Some(known) = cache::analyses(|all| all.by_place.get(&place).cloned()) {
            return known;
        }
        let mut scripts = place.2.clone();
        scripts.extend(scripts_in(place.0).iter());
        scripts.extend(ffi::lineage(actor).filter_map(script_of));
        for autoload in engine::autoloads() {
            scripts.extend(script_of(autoload.instance_id()));
        }
        let known = cache::analyses(|all| all.by_scripts.get(&scripts).cloned());
        let analysis = known.unwrap_or_else(|| Rc::new(Self::of(&scripts)));
        cache::analyses(|all| {
            all.by_scripts.insert(scripts, analysis.clone());
            all.by_place.insert(place, analysis.clone());
        });
        analysis
    }

    pub fn class_of(&self, script: &Gd<Script>) -> Option<usize> {
        self.scripts.iter().position(|known| known == script)
    }

    fn of(in_tree: &ScriptIds) -> Self {
        let loaded = in_tree.iter().map(|id| Gd::try_from_instance_id(*id));
        let mut analysis = Self {
            scripts: loaded.flatten().collect(),
            ..Self::default()
        };
        let globals = global_scripts();
        // The list grows by the scripts that those in it mention.
        let mut mentioned = Vec::new();
        while let Some(script) = analysis.scripts.get(mentioned.len()).cloned() {
            let mut names = Vec::new();
            for (name, named) in mentioned_by(&script, &globals) {
                let class = analysis.class_of(&named).unwrap_or(analysis.scripts.len());
                if class == analysis.scripts.len() {
                    analysis.scripts.push(named);
                }
                names.push((name, class));
            }
            mentioned.push(names);
        }
        // An inner class has its outline only once its outer class has been read.
        for (script, names) in analysis.scripts.iter().zip(mentioned) {
            analysis.program.classes.push(Class {
                outlines: scripts::lineage(script)
                    .map_while(|it| outline(&it))
                    .collect(),
                names: names.into_iter().collect(),
                is_in_tree: in_tree.contains(&script.instance_id()),
            });
        }
        analysis.rolls = Rolls::of(&analysis.program);
        for (write, origin) in analysis.rolls.writes() {
            for label in labels_written_by(&write.name) {
                if origin > Origin::Outside && !analysis.rolled_labels.contains(&label) {
                    analysis.rolled_labels.push(label.clone());
                }
                let writes = analysis.writes.entry(label).or_default();
                writes.push((write.clone(), origin));
            }
        }
        analysis
    }
}

/// Lists the fields behind a property, or those that an engine method changes. `@cells` stands for
/// any field with cells.
fn labels_written_by(name: &str) -> Vec<String> {
    let Some(method) = name.strip_suffix("()") else {
        return labels_behind(name);
    };
    let starts = |starts: &[&str]| starts.iter().any(|start| method.starts_with(start));
    labels_behind(match method {
        _ if starts(&["set_cell", "erase_cell", "set_pattern"]) => CELLS,
        _ if starts(&["rotate", "global_rotate", "look_at"]) => "rotation",
        _ if starts(&["translate", "global_translate", "move_local"]) => "position",
        _ if starts(&["apply_scale", "scale_object"]) => "scale",
        "play" => "animation",
        "start" => "wait_time",
        "set_frame_and_progress" => "frame",
        "set_meta" => "@metadata",
        "add_to_group" => "@groups",
        "set_instance_shader_parameter" => "@instance_uniforms",
        _ => match method.strip_prefix("set_") {
            Some(property) => property,
            None => return Vec::new(),
        },
    })
}

/// A rolled rotation leaves the scale to the designer, and a rolled scale the rotation.
fn labels_behind(property: &str) -> Vec<String> {
    let mut labels = labels_of(property);
    if property.contains("rotation") {
        labels.retain(|label| label != "scale");
    } else if property.contains("scale") {
        labels.retain(|label| label != "rotation");
    }
    labels
}

fn script_of(object: InstanceId) -> Option<InstanceId> {
    ffi::get_script(object).object_id_unchecked()
}

/// Gives the root of the outermost scene file that the actor, or else its parent, is a part of.
fn scene_of(actor: InstanceId) -> InstanceId {
    let is_below_root = |node: &InstanceId| ffi::get_parent(*node).is_some();
    let first = ffi::get_owner(actor).or_else(|| ffi::get_parent(actor).filter(is_below_root));
    let owners = std::iter::successors(first, |node| ffi::get_owner(*node));
    owners.last().unwrap_or(actor)
}

/// Lists the scripts of the snapshot's parts, and of the assets that their variables hold.
fn scripts_of(snapshot: &Snapshot) -> ScriptIds {
    let mut found = ScriptIds::new();
    for part in snapshot.parts.iter() {
        let Some(script) = &part.layout.script else {
            continue;
        };
        found.insert(script.instance_id_unchecked());
        for field in part
            .layout
            .value_fields
            .iter()
            .map(|at| &part.layout.fields[*at])
        {
            if let (Source::Variable, Store::Value(at)) = (field.source, field.store)
                && let Some(value) = part.values().get(at).and_then(CapturedValue::pointed_at)
            {
                found.extend(value.object_id_unchecked().and_then(script_of));
            }
        }
    }
    found
}

fn scripts_in(scene: InstanceId) -> Rc<ScriptIds> {
    if let Some(known) = cache::analyses(|all| all.scenes.get(&scene).cloned()) {
        return known;
    }
    let nodes = ffi::whole_branch(scene).into_iter();
    let found: Rc<ScriptIds> = Rc::new(nodes.filter_map(script_of).collect());
    cache::analyses(|all| {
        let is_stale = |scene: &InstanceId| !scene.lookup_validity();
        if all.scenes.extract_if(|scene, _| is_stale(scene)).count() > 0 {
            all.by_place.retain(|(scene, ..), _| !is_stale(scene));
        }
        all.scenes.insert(scene, found.clone());
    });
    found
}

/// Lists the autoloads and the named classes. A script that is not loaded has not run.
fn global_scripts() -> FxHashMap<String, Gd<Script>> {
    let classes = ProjectSettings::singleton().get_global_class_list();
    let classes = classes.iter_shared().filter_map(|class| {
        let script = loaded(&class.get_or_nil("path").to_string())?;
        Some((class.get_or_nil("class").to_string(), script))
    });
    let autoloads = engine::autoloads().into_iter();
    let autoloads = autoloads.filter_map(|it| Some((it.get_name().to_string(), it.get_script()?)));
    classes.chain(autoloads).collect()
}

fn loaded(path: &str) -> Option<Gd<Script>> {
    ResourceLoader::singleton()
        .get_cached_ref(path)?
        .try_cast()
        .ok()
}

fn mentioned_by(
    script: &Gd<Script>,
    globals: &FxHashMap<String, Gd<Script>>,
) -> Vec<(String, Gd<Script>)> {
    let mut found = Vec::new();
    for script in scripts::lineage(script) {
        let Some(outline) = outline(&script) else {
            break;
        };
        for name in &outline.mentions {
            let named = if name.starts_with("res://") {
                loaded(name)
            } else {
                globals.get(name).cloned()
            };
            found.extend(named.map(|named| (name.clone(), named)));
        }
        for (name, constant) in script.get_script_constant_map().iter_shared() {
            // A constant is a script, or an asset that has one.
            let Ok(object) = constant.try_to::<Gd<Object>>() else {
                continue;
            };
            let Some(named) = object.clone().try_cast().ok().or(object.get_script()) else {
                continue;
            };
            if let Some(inner) = outline.inner.get(&name.to_string()) {
                let entry = (named.clone(), Some(inner.clone()));
                cache::outlines(|all| all.insert(named.instance_id(), entry));
            }
            found.push((name.to_string(), named));
        }
    }
    found
}

/// Returns `None` for a script in another language.
pub fn outline(script: &Gd<Script>) -> Option<Rc<Outline>> {
    let id = script.instance_id();
    if let Some(known) = cache::outlines(|all| Some(all.get(&id)?.1.clone())) {
        return known;
    }
    let outline = if !script.is_class("GDScript") {
        None
    } else if script.has_source_code() {
        Some(Outline::of(&script.get_source_code().to_string()))
    } else {
        exported_outline(&script.get_path().to_string())
    };
    let outline = outline.map(Rc::new);
    cache::outlines(|all| all.insert(id, (script.clone(), outline.clone())));
    outline
}

fn exported_outline(path: &str) -> Option<Outline> {
    cache::exported_outlines(|texts| {
        let texts = texts.get_or_insert_with(|| {
            let file =
                FileAccess::file_exists(OUTLINES).then(|| FileAccess::get_file_as_bytes(OUTLINES));
            let file = file.unwrap_or_default();
            let text = String::from_utf8_lossy(file.as_slice());
            let entries = text.lines().filter_map(|line| line.split_once('\t'));
            entries
                .map(|(path, text)| (path.to_owned(), text.to_owned()))
                .collect()
        });
        Outline::from_text(texts.get(path)?)
    })
}
