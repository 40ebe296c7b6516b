//! Which values an object has. Worked out once for each class and script.

use std::rc::Rc;

use engine::ffi::getters::{Access, Getters};
use engine::ffi::{self, Method};
use engine::shared;
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags as Usage;
use rustc_hash::FxHashMap;

use super::live::{self, Live};
use super::{Mark, classes, scripts, writing};

pub struct Layout {
    pub class: StringName,
    pub script: Option<Gd<Script>>,
    /// In the order in which they are written: engine properties, script variables, live state.
    pub slots: Vec<Slot>,
    /// The slots that are not in the row.
    pub valued: Vec<usize>,
    pub getters: Getters,
    /// The signals whose connections are watched.
    pub signals: Vec<StringName>,
    pub has_hooks: bool,
    pub may_have_pending_work: bool,
    pub kind: classes::Kind,
    /// The marks of an instance of which nothing is captured.
    pub all_ignored: Rc<[Mark]>,
}

/// Layouts are worked out once, so each is equal only to itself.
impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// One value of an object.
pub struct Slot {
    pub name: StringName,
    /// What records and property paths call it.
    pub label: String,
    pub declared: VariantType,
    pub is_exported: bool,
    pub source: Source,
    pub store: Store,
    /// Whether writing it is sure to change nothing but the object's own row. That never holds for a
    /// script variable, since a script doesn't tell of `set = method`.
    pub is_quiet: bool,
    /// Whether it is part of an engine node's transform.
    pub moves: bool,
    getter: Option<(Method, Option<Variant>)>,
}

#[derive(Clone, Copy)]
pub enum Source {
    Engine,
    Variable,
    /// A script variable with a getter, which may need the node to be ready.
    Computed,
    Live(&'static Live),
}

#[derive(Clone, Copy)]
pub enum Store {
    /// In the part's row, under this getter number.
    Row(usize),
    /// Among the part's values, at this index.
    Value(usize),
}

impl Slot {
    pub fn get(&self, object: &Gd<Object>) -> Variant {
        let id = object.instance_id_unchecked();
        match (self.source, &self.getter) {
            (Source::Live(live), _) => (live.get)(object, &self.name),
            (_, Some((method, index))) => method.call(id, index.as_ref()),
            _ => ffi::get(id, &self.name),
        }
    }

    pub fn set(&self, object: &mut Gd<Object>, value: &Variant) {
        match self.source {
            Source::Live(live) => (live.set)(object, &self.name, value),
            Source::Engine => writing::set(object, self, value),
            _ => object.set(&self.name, value),
        }
    }

    /// Whether it says where a body is, or where it is going.
    pub fn is_motion(&self) -> bool {
        self.moves || classes::MOTION.contains(&&*self.label)
    }
}

/// The layouts of one class and script: one for each variety of its dynamic properties.
struct Family {
    variety: Option<classes::Variety>,
    layouts: FxHashMap<u64, Rc<Layout>>,
}

shared!(fn families() -> FxHashMap<(GString, Option<InstanceId>), Family>);

impl Layout {
    pub fn of(object: &Gd<Object>) -> Rc<Layout> {
        let id = object.instance_id_unchecked();
        let key = (
            ffi::get_class(id),
            ffi::get_script(id).object_id_unchecked(),
        );
        let known = families(|families| {
            let family = families.get(&key)?;
            let variety = family.variety.map_or(0, |variety| variety(object));
            family.layouts.get(&variety).cloned()
        });
        if let Some(layout) = known {
            return layout;
        }
        let (script, variety) = (object.get_script(), classes::variety(object));
        let lists_its_own =
            (script.iter()).any(|script| scripts::defines(script, "_get_property_list"));
        let layout = Rc::new(Self::survey(
            object,
            script,
            variety.is_some() || lists_its_own,
        ));
        if !lists_its_own {
            families(|families| {
                let layouts = FxHashMap::default();
                let family = families.entry(key).or_insert(Family { variety, layouts });
                family
                    .layouts
                    .insert(variety.map_or(0, |variety| variety(object)), layout.clone());
            });
        }
        layout
    }

    fn survey(object: &Gd<Object>, script: Option<Gd<Script>>, is_dynamic: bool) -> Layout {
        let class = StringName::from(&object.get_class());
        let mut layout = Layout {
            getters: Getters::of(&class),
            slots: Vec::new(),
            valued: Vec::new(),
            signals: classes::watched_signals(&class, script.as_ref()),
            has_hooks: object.has_method("_wsrf_restore"),
            may_have_pending_work: script.as_ref().is_some_and(scripts::may_have_pending_work),
            kind: classes::Kind::of(object),
            class,
            script,
            all_ignored: Rc::default(),
        };
        let own = engine::properties(object.get_property_list());
        let of_class =
            engine::properties(ClassDb::singleton().class_get_property_list(&layout.class));
        let is_of_class = |name: &str| of_class.iter().any(|known| known.name == name);
        // An instance lists base classes first, as scenes do, but may hide what its mode doesn't use.
        for property in own.iter().filter(|property| !property.is_variable()) {
            let stored = match of_class.iter().find(|known| known.name == property.name) {
                Some(known) => known.has(Usage::STORAGE) || property.has(Usage::STORAGE),
                None => {
                    is_dynamic
                        && classes::is_dynamic_state(
                            &property.name,
                            property.has(Usage::STORAGE),
                            property.has(Usage::READ_ONLY),
                        )
                }
            };
            if classes::is_captured(object, &property.name, stored) {
                layout.add(
                    &property.name,
                    &property.name,
                    property.declared,
                    Source::Engine,
                );
            }
        }
        let methods = layout
            .script
            .clone()
            .map(|script| script.get_script_method_list());
        let methods: Vec<String> = (methods.iter().flat_map(Array::iter_shared))
            .map(|method| method.get_or_nil("name").to_string())
            .collect();
        for property in own
            .iter()
            .filter(|property| property.is_variable() && !is_of_class(&property.name))
        {
            let source = match methods.contains(&engine::quirks::getter_name(&property.name)) {
                true => Source::Computed,
                false => Source::Variable,
            };
            layout.add(&property.name, &property.name, property.declared, source);
            if let Some(slot) = layout.slots.last_mut() {
                slot.is_exported = property.has(Usage::STORAGE);
            }
        }
        let names = own.iter().map(|property| property.name.as_str());
        for (name, live) in live::of(object, names) {
            layout.add(
                name,
                &format!("@{name}"),
                VariantType::NIL,
                Source::Live(live),
            );
        }
        layout.all_ignored = vec![Mark::Ignored; layout.slots.len()].into();
        // These two hooks hear of engine properties, and only GDScript lists them.
        let is_hook = |method: &String| ["_notification", "_set"].contains(&&**method);
        let is_foreign = |script: &Gd<Script>| !script.is_class("GDScript");
        if methods.iter().any(is_hook) || layout.script.as_ref().is_some_and(is_foreign) {
            (layout.slots.iter_mut()).for_each(|slot| slot.is_quiet = false);
        }
        layout
    }

    fn add(&mut self, name: &str, label: &str, declared: VariantType, source: Source) {
        let is_engines = matches!(source, Source::Engine);
        let (store, getter) = match is_engines.then(|| self.getters.add(name)).flatten() {
            Some(Access::Row(number)) => (Store::Row(number), None),
            Some(Access::Call(method, index)) => {
                (Store::Value(self.valued.len()), Some((method, index)))
            }
            None => (Store::Value(self.valued.len()), None),
        };
        if let Store::Value(_) = store {
            self.valued.push(self.slots.len());
        }
        let moves = is_engines && classes::TRANSFORM.contains(&label);
        self.slots.push(Slot {
            name: name.into(),
            label: label.to_owned(),
            declared,
            is_exported: false,
            source,
            store,
            is_quiet: is_engines && (moves || classes::MOTION.contains(&label)),
            moves,
            getter,
        });
    }

    /// The slots that can differ between two readings, given whether their rows do.
    pub fn suspects(&self, rows_differ: bool) -> impl Iterator<Item = usize> {
        let (all, valued) = match rows_differ {
            true => (0..self.slots.len(), &[][..]),
            false => (0..0, &self.valued[..]),
        };
        all.chain(valued.iter().copied())
    }

    /// The script variables that could point at an object, and can be read without running code.
    pub fn object_variables(&self) -> impl Iterator<Item = &StringName> {
        use VariantType as T;
        (self.valued.iter().map(|at| &self.slots[*at]))
            .filter(|slot| matches!(slot.source, Source::Variable))
            .filter(|slot| [T::NIL, T::OBJECT, T::ARRAY, T::DICTIONARY].contains(&slot.declared))
            .map(|slot| &slot.name)
    }

    /// The properties and variables that aren't plain numbers.
    pub fn value_names(&self) -> impl Iterator<Item = &StringName> {
        let is_value = |slot: &&Slot| {
            matches!(
                (slot.source, slot.store),
                (Source::Engine | Source::Variable, Store::Value(_))
            )
        };
        self.slots.iter().filter(is_value).map(|slot| &slot.name)
    }

    pub fn exported_variables(&self) -> impl Iterator<Item = &StringName> {
        self.slots
            .iter()
            .filter(|slot| slot.is_exported)
            .map(|slot| &slot.name)
    }

    pub fn declared_type(&self, name: &StringName) -> Option<VariantType> {
        self.slots
            .iter()
            .find(|slot| slot.name == *name)
            .map(|slot| slot.declared)
    }

    pub fn slot(&self, label: &str) -> Option<usize> {
        self.slots.iter().position(|slot| slot.label == label)
    }

    /// Whether values captured with one layout fit the other.
    pub fn matches(self: &Rc<Self>, other: &Rc<Self>) -> bool {
        let labels = |layout: &Self| {
            layout
                .slots
                .iter()
                .map(|slot| slot.label.clone())
                .collect::<Vec<_>>()
        };
        Rc::ptr_eq(self, other)
            || (self.class == other.class
                && self.script == other.script
                && labels(self) == labels(other))
    }
}
