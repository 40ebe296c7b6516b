//! Property paths such as `ammo`, `Lamp:light_energy` and `Lamp:`, and the fields that they name.

use engine::Link;
use godot::classes::Script;
use godot::prelude::*;
use wsrf_core::world::Refill;

use super::FieldMode;
use super::classes::filters::labels_of;
use super::values::names_in;

/// A component's lists of paths.
#[derive(Clone, Default, PartialEq)]
pub struct PathLists {
    pub tracked: PackedStringArray,
    pub ignored: PackedStringArray,
    pub persistent: PackedStringArray,
    /// These entries may go on with `= value`.
    pub refilled: PackedStringArray,
    /// These are persistent too. One that begins with `/` leads out of the actor, to an autoload.
    pub dropped: PackedStringArray,
}

impl PathLists {
    /// Where paths overlap, the later list wins.
    fn entries(&self) -> impl Iterator<Item = (String, FieldMode)> {
        let lists = [
            (&self.tracked, FieldMode::Reset),
            (&self.ignored, FieldMode::Ignored),
            (&self.persistent, FieldMode::Persistent),
        ];
        let entries = lists.into_iter().flat_map(|(list, mode)| {
            let texts = list.as_slice().iter();
            texts.map(move |text| (text.to_string().trim().to_owned(), mode))
        });
        let refilled = self.refilled.as_slice().iter().map(|entry| {
            let path = Refill::of(&entry.to_string()).path.to_owned();
            (path, FieldMode::Persistent)
        });
        let dropped = self.dropped.as_slice().iter();
        let dropped =
            dropped.map(|text| (text.to_string().trim().to_owned(), FieldMode::Persistent));
        let dropped = dropped.filter(|(text, _)| !text.starts_with('/'));
        entries
            .chain(refilled)
            .chain(dropped)
            .filter(|(text, _)| !text.is_empty())
    }
}

/// Lists the paths that lead nowhere.
pub fn broken_paths(actor: &Gd<Node>, lists: &PathLists) -> Vec<String> {
    let is_broken = |(text, mode): &(String, _)| Path::parse(actor, text, *mode).is_none();
    let broken = lists.entries().filter(is_broken);
    broken.map(|(text, _)| text).collect()
}

/// Finds the node that a path leads to. The property is empty if the path names a whole branch.
pub fn locate<'a>(actor: &Gd<Node>, text: &'a str) -> Option<(Gd<Node>, &'a str)> {
    let on_a_node = text.split_once(':').and_then(|(node, property)| {
        let node = actor.get_node_or_null(if node.is_empty() { "." } else { node })?;
        Some((node, property))
    });
    let (node, property) = on_a_node.unwrap_or((actor.clone(), text));
    let exists = property.is_empty() || has_property(&node, property.split(':').next()?);
    exists.then_some((node, property))
}

/// The property that a [`Path`] leads to.
#[derive(Clone)]
pub(super) struct Target {
    path: NodePath,
    /// The node that the path led to at the baseline.
    first: Link,
    pub property: NodePath,
}

impl Target {
    /// This also works while the actor is outside the tree, or has moved away from a `../Gate`.
    pub fn node(&self, actor: &Gd<Node>) -> Option<Gd<Node>> {
        let from = self.path.is_absolute().then(engine::root);
        let found = from
            .unwrap_or(Some(actor.clone()))?
            .get_node_or_null(&self.path);
        found.or_else(|| self.first.node())
    }
}

pub(super) struct Path {
    pub text: String,
    pub mode: FieldMode,
    /// The path to the node, from the actor or from the tree's root.
    pub node: String,
    found: InstanceId,
    /// The property is empty if the path names the node's whole branch.
    pub property: String,
    /// Whether the path named a field. One that names none becomes an extra of the snapshot.
    pub matched: bool,
    /// The `address:label` of each field that the path names.
    names: Vec<String>,
}

impl Path {
    pub fn all(actor: &Gd<Node>, lists: &PathLists) -> Vec<Path> {
        let parse = |(text, mode): (String, _)| Path::parse(actor, &text, mode);
        let mut paths: Vec<_> = lists.entries().filter_map(parse).collect();
        // A path inside another is the exception to it.
        paths.sort_by_key(|path| path.node.trim_matches('.').len() + path.property.len());
        paths
    }

    fn parse(actor: &Gd<Node>, text: &str, mode: FieldMode) -> Option<Path> {
        let (node, property) = locate(actor, text)?;
        let found = node.instance_id();
        // A path from the tree's root must still hold after the actor has moved to another parent.
        let is_absolute = text.starts_with('/') && node != *actor && !actor.is_ancestor_of(&node);
        let node = if is_absolute {
            node.get_path().to_string()
        } else {
            actor.get_path_to(&node).to_string()
        };
        let name = |label| format!("{node}:{label}");
        let names = labels_of(property).into_iter().map(name).collect();
        Some(Path {
            text: text.to_owned(),
            mode,
            node,
            found,
            property: property.to_owned(),
            matched: false,
            names,
        })
    }

    pub fn target(&self) -> Target {
        Target {
            path: (&self.node).into(),
            first: Link::to(self.found),
            property: (&self.property).into(),
        }
    }

    /// Whether the path names a whole branch that includes the part at `address`.
    pub fn covers_branch(&self, address: &str) -> bool {
        self.property.is_empty()
            && (self.node == "." || is_within(address, &self.node, &['/', ':']))
    }

    /// Whether the path covers the field with this `address:label`.
    pub fn covers(&self, name: &str) -> bool {
        let is_in = |own: &String| is_within(name, own, &[':', '#']);
        self.covers_branch(name) || self.names.iter().any(is_in)
    }
}

fn is_within(name: &str, outer: &str, separators: &[char]) -> bool {
    name.strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(separators))
}

/// In the editor, only the script knows the variables that aren't exported.
fn has_property(node: &Gd<Node>, name: &str) -> bool {
    let is_member = name
        .to_variant()
        .evaluate(&node.to_variant(), VariantOperator::IN);
    let declares = |script: Gd<Script>| {
        // A C# script doesn't tell them either, so there any name may be right.
        (!engine::is_playing() && !script.is_class("GDScript"))
            || names_in(&script.get_script_property_list()).any(|known| known == name)
    };
    is_member.is_some_and(|found| found.booleanize()) || node.get_script().is_some_and(declares)
}
