//! Property paths such as `ammo`, `Lamp:light_energy` and `Lamp:`, and what they mark.

use godot::prelude::*;

use super::Mark;
use super::animation::labels_of;

/// A component's three lists of paths.
#[derive(Clone, Default, PartialEq)]
pub struct PathLists {
    pub tracked: PackedStringArray,
    pub ignored: PackedStringArray,
    pub persistent: PackedStringArray,
}

impl PathLists {
    /// Where paths overlap, the later list wins.
    fn entries(&self) -> impl Iterator<Item = (String, Mark)> {
        let lists = [
            (&self.tracked, Mark::Reset),
            (&self.ignored, Mark::Ignored),
            (&self.persistent, Mark::Kept),
        ];
        (lists.into_iter())
            .flat_map(|(list, mark)| {
                list.as_slice()
                    .iter()
                    .map(move |text| (text.to_string().trim().to_owned(), mark))
            })
            .filter(|(text, _)| !text.is_empty())
    }
}

/// The paths that lead nowhere.
pub fn broken_paths(actor: &Gd<Node>, lists: &PathLists) -> Vec<String> {
    let broken = lists
        .entries()
        .filter(|(text, mark)| Path::parse(actor, text, *mark).is_none());
    broken.map(|(text, _)| text).collect()
}

pub(super) struct Path {
    pub text: String,
    pub mark: Mark,
    /// From the actor.
    pub node: String,
    /// Empty for the whole branch.
    pub property: String,
    /// Whether it named a slot of the automatic set.
    pub matched: bool,
    /// `address:label` of each slot that it names.
    names: Vec<String>,
}

impl Path {
    pub fn all(actor: &Gd<Node>, lists: &PathLists) -> Vec<Path> {
        let mut paths: Vec<_> = lists
            .entries()
            .filter_map(|(text, mark)| Path::parse(actor, &text, mark))
            .collect();
        // A path inside another is the exception to it.
        paths.sort_by_key(|path| path.node.trim_matches('.').len() + path.property.len());
        paths
    }

    fn parse(actor: &Gd<Node>, text: &str, mark: Mark) -> Option<Path> {
        let on_a_node = text.split_once(':').and_then(|(node, property)| {
            Some((
                actor.get_node_or_null(if node.is_empty() { "." } else { node })?,
                property,
            ))
        });
        let (node, property) = on_a_node.unwrap_or((actor.clone(), text));
        if !property.is_empty() && !has_property(&node, property.split(':').next()?) {
            return None;
        }
        let node = actor.get_path_to(&node).to_string();
        let names = labels_of(property)
            .iter()
            .map(|label| format!("{node}:{label}"))
            .collect();
        Some(Path {
            text: text.to_owned(),
            mark,
            node,
            property: property.to_owned(),
            matched: false,
            names,
        })
    }

    /// Whether it names the whole branch that the part at `address` is in.
    pub fn covers_branch(&self, address: &str) -> bool {
        self.property.is_empty()
            && (self.node == "." || is_within(address, &self.node, &['/', ':']))
    }

    /// `name` is `address:label`.
    pub fn covers(&self, name: &str) -> bool {
        self.covers_branch(name)
            || self
                .names
                .iter()
                .any(|own| is_within(name, own, &[':', '#']))
    }
}

fn is_within(name: &str, outer: &str, separators: &[char]) -> bool {
    (name.strip_prefix(outer)).is_some_and(|rest| rest.is_empty() || rest.starts_with(separators))
}

/// In the editor, only the script knows the variables that aren't exported.
fn has_property(node: &Gd<Node>, name: &str) -> bool {
    let is_in = |list: Array<VarDictionary>| {
        list.iter_shared()
            .any(|entry| entry.get_or_nil("name").to_string() == name)
    };
    let is_member = name
        .to_variant()
        .evaluate(&node.to_variant(), godot::builtin::VariantOperator::IN);
    is_member.is_some_and(|found| found.booleanize())
        || node
            .get_script()
            .is_some_and(|script| is_in(script.get_script_property_list()))
}
