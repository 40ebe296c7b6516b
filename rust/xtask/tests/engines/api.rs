//! Reads the description of one version's API.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Value, json};

/// The name under which utility functions and global constants count as a class.
pub const GLOBAL: &str = "@GlobalScope";

pub struct Api {
    pub version: &'static str,
    /// Built-in types such as `Array` are among these.
    classes: BTreeMap<String, Value>,
    /// For each name of a method, the most arguments that any class takes under it.
    most_arguments: HashMap<String, usize>,
}

/// A class, or a member of a class, that one version lacks and another has.
pub struct Gap {
    pub version: &'static str,
    pub class: String,
    pub name: String,
    /// Whether no class of that version has this name.
    pub is_unknown: bool,
}

impl Api {
    pub fn new(version: &'static str, description: &str) -> Self {
        let mut all = parse(description);
        let (methods, enums) = (all["utility_functions"].take(), all["global_enums"].take());
        let mut classes = vec![json!({"name": GLOBAL, "methods": methods, "enums": enums})];
        for key in ["classes", "builtin_classes"] {
            classes.append(all[key].as_array_mut().unwrap_or(&mut Vec::new()));
        }
        assert!(classes.len() > 900, "the API of {version} was not read");
        let mut most_arguments = HashMap::new();
        for method in classes.iter().flat_map(|class| list(&class["methods"])) {
            let is_open = method["is_vararg"] == true;
            let count = if is_open {
                usize::MAX
            } else {
                list(&method["arguments"]).len()
            };
            let most = most_arguments
                .entry(text(&method["name"]).to_owned())
                .or_insert(0);
            *most = count.max(*most);
        }
        let named = classes
            .into_iter()
            .map(|class| (text(&class["name"]).to_owned(), class));
        Self {
            version,
            classes: named.collect(),
            most_arguments,
        }
    }

    pub fn is_object(&self, class: &str) -> bool {
        self.classes
            .get(class)
            .is_some_and(|class| !class["api_type"].is_null())
    }

    pub fn is_the_editors(&self, class: &str) -> bool {
        self.classes[class]["api_type"] == "editor"
    }

    pub fn most_arguments(&self, method: &str) -> Option<usize> {
        self.most_arguments.get(method).copied()
    }

    /// Gives the class and its ancestors, or nothing if it is unknown.
    pub fn lineage(&self, class: &str) -> impl Iterator<Item = &str> + use<'_> {
        let parent = |class: &&Value| self.classes.get(text(&class["inherits"]));
        std::iter::successors(self.classes.get(class), parent).map(|class| text(&class["name"]))
    }

    /// Gives every member of one kind, such as `methods`, with its class.
    pub fn members(&self, kind: &str) -> impl Iterator<Item = (&str, &Value)> {
        self.classes.iter().flat_map(move |(name, class)| {
            list(&class[kind])
                .iter()
                .map(move |member| (name.as_str(), member))
        })
    }

    pub fn methods(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.members("methods")
    }

    /// Finds a member in the class or an ancestor.
    pub fn find(&self, class: &str, kind: &str, name: &str) -> Option<&Value> {
        let mut members = self
            .lineage(class)
            .flat_map(|class| list(&self.classes[class][kind]));
        members.find(|member| member["name"] == name)
    }

    /// Whether the engine gives out this method for this hash, which may be that of an older form.
    pub fn answers(&self, class: &str, method: &str, hash: &Value) -> bool {
        self.find(class, "methods", method).is_some_and(|method| {
            method["hash"] == *hash || list(&method["hash_compatibility"]).contains(hash)
        })
    }

    /// Gives the names that each class declares, with its own.
    fn names(&self) -> HashSet<(&str, &str)> {
        let kinds = [
            "methods",
            "properties",
            "signals",
            "constants",
            "members",
            "enums",
        ];
        let members = kinds.into_iter().flat_map(|kind| self.members(kind));
        let with_values = members.flat_map(|(class, member)| {
            let all = list(&member["values"]).iter().chain([member]);
            all.map(move |named| (class, text(&named["name"])))
        });
        with_values
            .chain(self.classes.keys().map(|name| (&**name, &**name)))
            .collect()
    }
}

pub fn gaps(versions: &[Api]) -> Vec<Gap> {
    let names = Vec::from_iter(versions.iter().map(Api::names));
    let all: HashSet<_> = names.iter().flatten().collect();
    let mut gaps = Vec::new();
    for (api, own) in versions.iter().zip(&names) {
        let known: HashSet<_> = own.iter().map(|(_, name)| name).collect();
        for &&(class, name) in &all {
            // The members of a missing class can't be reached without it.
            let counts = class == name || api.classes.contains_key(class);
            if counts && !api.lineage(class).any(|class| own.contains(&(class, name))) {
                gaps.push(Gap {
                    version: api.version,
                    class: class.to_owned(),
                    name: name.to_owned(),
                    is_unknown: !known.contains(&name),
                });
            }
        }
    }
    gaps
}

pub fn parse(description: &str) -> Value {
    serde_json::from_str(description).unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
