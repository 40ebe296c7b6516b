//! Finds the values that scripts roll at the start, by following chance through the code that runs
//! before a baseline is taken.
//!
//! A value can't tell this by itself: a roll may come out as the default, and a value that `_ready`
//! works out from the scene file differs from its default too.

mod calls;
mod run;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::outline::{INITIALIZERS, Outline};
use run::{Context, Run};

const HOOK: &str = "_wsrf_capture";

/// The scripts of one level, and those that they use. A class is named by its index.
#[derive(Default)]
pub struct Program {
    pub classes: Vec<Class>,
}

#[derive(Default)]
pub struct Class {
    /// The outlines of the script and of its bases. There is none for another language.
    pub outlines: Vec<Rc<Outline>>,
    /// The classes that its mentions stand for.
    pub names: BTreeMap<String, usize>,
    /// Whether a node in the tree has the script, so that its `_ready` has run.
    pub is_in_tree: bool,
}

/// Where a value comes from. One with several origins has the greatest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    /// It follows from constants and scene files.
    #[default]
    Authored,
    /// It follows from an autoload's variables, or from code that can't be read.
    Outside,
    /// It is rolled under a condition that may not hold for this node.
    MaybeRolled,
    Rolled,
}

/// A property that start-up code writes to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Write {
    /// The property. A call of an engine method is written as `method()`.
    pub name: String,
    pub receiver: Receiver,
    /// The class whose code writes.
    pub writer: usize,
    /// Whether the code only changes something inside the value.
    pub is_inside: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Receiver {
    /// The object that runs the code.
    Own,
    /// A node with this name.
    Node(String),
    /// An object of this class, or of one that extends it.
    Class(usize),
    Unknown,
}

#[derive(Clone, Default, PartialEq)]
pub struct Rolls {
    /// The writes to each name.
    writes: BTreeMap<String, BTreeMap<Write, Origin>>,
    /// The origin of what each class's `_wsrf_capture` returns.
    hooks: BTreeMap<usize, Origin>,
    /// The origin of each entry in the dictionaries that a class's `_wsrf_capture` spells out.
    entries: BTreeMap<(usize, String), Origin>,
}

impl Rolls {
    pub fn of(program: &Program) -> Self {
        let mut rolls = Self::default();
        // An origin only ever grows, so the passes come to an end.
        loop {
            let mut run = Run::new(program, rolls.clone());
            for (index, class) in program.classes.iter().enumerate() {
                for name in class.first_functions() {
                    run.call(index, name, &[], Context::default());
                }
                if let Some(origin) = run.call(index, HOOK, &[], Context::default()) {
                    run.rolls.hooks.insert(index, origin);
                }
            }
            if run.rolls == rolls {
                return rolls;
            }
            rolls = run.rolls;
        }
    }

    pub fn writes(&self) -> impl Iterator<Item = (&Write, Origin)> {
        let all = self.writes.values().flatten();
        all.map(|(write, origin)| (write, *origin))
    }

    pub fn of_hook(&self, class: usize) -> Origin {
        self.hooks.get(&class).copied().unwrap_or(Origin::Outside)
    }

    pub fn is_authored_entry(&self, class: usize, key: &str) -> bool {
        self.entries.get(&(class, key.to_owned())) == Some(&Origin::Authored)
    }
}

impl Program {
    /// Whether `class` is `base`, or extends it.
    pub fn is_a(&self, class: usize, base: usize) -> bool {
        let own = self.classes[base].outlines.first();
        let mut lineage = self.classes[class].outlines.iter();
        class == base || own.is_some_and(|own| lineage.any(|outline| Rc::ptr_eq(outline, own)))
    }
}

impl Class {
    fn declares(&self, variable: &str) -> bool {
        let mut outlines = self.outlines.iter();
        outlines.any(|outline| outline.variables.contains_key(variable))
    }

    /// Lists the functions that run before a baseline is taken, with no call from other scripts.
    fn first_functions(&self) -> Vec<&str> {
        let mut names = vec![INITIALIZERS, "_static_init", "_init"];
        if self.is_in_tree {
            names.extend(["_enter_tree", "_ready"]);
            let all = self.outlines.iter().flat_map(|outline| &outline.functions);
            names.extend(all.filter(|it| it.1.starts_an_actor).map(|it| &**it.0));
        }
        names
    }
}
