//! Which fields an object has. This is worked out once for each class and script.

use std::rc::Rc;

use engine::ffi::getters::{Access, Getters};
use engine::ffi::{self, Method};
use engine::quirks::getter_name;
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags as Usage;
use rustc_hash::FxHashMap;

use super::cells::Cells;
use super::classes::filters::{self, MOTION, TRANSFORM};
use super::classes::{BeforeWrite, Family, Hooks, Live, Variety};
use super::{FieldMode, cache, scripts, values};

pub struct Layout {
    pub class: StringName,
    pub script: Option<Gd<Script>>,
    /// The fields are in the order of writing: engine properties, script variables, live state.
    pub fields: Vec<Field>,
    /// The indexes of the fields that are not in the row.
    pub value_fields: Vec<usize>,
    pub getters: Getters,
    /// The signals whose connections are watched.
    pub signals: Vec<StringName>,
    pub has_restore_hook: bool,
    pub may_have_pending_work: bool,
    pub hooks: Hooks,
    /// The modes of an instance of which nothing is captured.
    pub all_ignored: Rc<[FieldMode]>,
}

/// Layouts are worked out once, so each is equal only to itself.
impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// One value of an object.
pub struct Field {
    pub name: StringName,
    /// The name that records and property paths use. That of live state starts with `@`.
    pub label: String,
    pub declared: VariantType,
    pub is_exported: bool,
    pub source: Source,
    pub store: Store,
    /// Whether writing the field is sure to change nothing but the object's own row. That never
    /// holds for a script variable, since a script doesn't reveal a `set = method`.
    pub has_no_side_effects: bool,
    /// Whether the field is part of an engine node's transform.
    pub is_transform: bool,
    pub cells: Option<Cells>,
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
    /// The value is in the part's row, under this getter number.
    Row(usize),
    /// The value is among the part's values, at this index.
    Value(usize),
}

impl Field {
    pub fn get(&self, object: &Gd<Object>) -> Variant {
        let id = object.instance_id_unchecked();
        match (self.source, &self.getter) {
            (Source::Live(live), _) => (live.get)(object, &self.name),
            (_, Some((method, index))) => method.call(id, index.as_ref()),
            _ => ffi::get(id, &self.name),
        }
    }

    pub fn are_equal(&self, one: &Variant, other: &Variant) -> bool {
        values::equal(one, other) || self.cells.is_some_and(|cells| cells.are_same(one, other))
    }

    /// Whether the field says where a body is, or where it is going.
    pub fn is_motion(&self) -> bool {
        self.is_transform || MOTION.contains(&&*self.label)
    }
}

/// The layouts of one class and script: one for each variety of its dynamic properties.
#[derive(Default)]
pub struct Varieties {
    variety_of: Option<Variety>,
    layouts: FxHashMap<u64, Rc<Layout>>,
}

impl Varieties {
    fn key(&self, object: &Gd<Object>) -> u64 {
        self.variety_of.map_or(0, |variety_of| variety_of(object))
    }
}

impl Layout {
    pub fn of(object: &Gd<Object>) -> Rc<Layout> {
        let id = object.instance_id_unchecked();
        let script = ffi::get_script(id).object_id_unchecked();
        let key = (ffi::get_class(id), script);
        let known = cache::layouts(|all| {
            let varieties = all.get(&key)?;
            varieties.layouts.get(&varieties.key(object)).cloned()
        });
        if let Some(layout) = known {
            return layout;
        }
        let families = Family::matching(object);
        let variety_of = families.iter().find_map(|family| family.variety);
        // A script that lists properties by itself may list others for each instance.
        let lists_its_own = |script| scripts::defines(&script, "_get_property_list");
        if object.get_script().is_some_and(lists_its_own) {
            return Rc::new(Self::new(object, &families, true));
        }
        let layout = Rc::new(Self::new(object, &families, variety_of.is_some()));
        cache::layouts(|all| {
            let varieties = all.entry(key).or_default();
            varieties.variety_of = variety_of;
            let variety = varieties.key(object);
            varieties.layouts.insert(variety, layout.clone());
        });
        layout
    }

    fn new(object: &Gd<Object>, families: &[&Family], is_dynamic: bool) -> Layout {
        let (class, script) = (StringName::from(&object.get_class()), object.get_script());
        let own = engine::properties(object.get_property_list());
        let of_class = engine::properties(ClassDb::singleton().class_get_property_list(&class));
        let in_class = |name: &str| of_class.iter().find(|known| known.name == name);
        let methods = script.as_ref().map(scripts::methods).unwrap_or_default();
        let mut layout = Layout {
            getters: Getters::of(&class),
            fields: Vec::new(),
            value_fields: Vec::new(),
            signals: filters::watched_signals(&class, script.as_ref()),
            has_restore_hook: object.has_method("_wsrf_restore"),
            may_have_pending_work: script.as_ref().is_some_and(scripts::may_have_pending_work),
            hooks: Hooks::of(families),
            class,
            script,
            all_ignored: Rc::default(),
        };
        // An instance lists base classes first, as scenes do, but may hide what it doesn't use.
        for property in own.iter().filter(|property| !property.is_variable()) {
            let stored = match in_class(&property.name) {
                Some(known) => known.has(Usage::STORAGE) || property.has(Usage::STORAGE),
                None => is_dynamic && filters::is_dynamic_state(property),
            };
            if filters::is_captured(families, object, &property.name, stored) {
                layout.add(&property.name, property.declared, Source::Engine, false);
                if let Some(field) = layout.fields.last_mut() {
                    field.cells = families.iter().find_map(|it| (it.cells)(&property.name));
                }
            }
        }
        for property in &own {
            if property.is_variable() && in_class(&property.name).is_none() {
                let has_getter = methods.contains(&getter_name(&property.name));
                let source = if has_getter {
                    Source::Computed
                } else {
                    Source::Variable
                };
                let is_exported = property.has(Usage::STORAGE);
                layout.add(&property.name, property.declared, source, is_exported);
            }
        }
        for family in families {
            let fixed = family.live.iter().map(|(name, live)| (*name, live));
            let names = own.iter().map(|property| property.name.as_str());
            let found = names.filter_map(|name| Some((name, (family.live_behind)(object, name)?)));
            for (name, live) in fixed.chain(found) {
                layout.add(name, VariantType::NIL, Source::Live(live), false);
            }
        }
        layout.all_ignored = vec![FieldMode::Ignored; layout.fields.len()].into();
        // These two methods run when an engine property is written, and only GDScript lists them.
        let is_hook = |method: &String| ["_notification", "_set"].contains(&&**method);
        let is_foreign = |script: &Gd<Script>| !script.is_class("GDScript");
        if methods.iter().any(is_hook) || layout.script.as_ref().is_some_and(is_foreign) {
            for field in &mut layout.fields {
                field.has_no_side_effects = false;
            }
        }
        layout
    }

    fn add(&mut self, name: &str, declared: VariantType, source: Source, is_exported: bool) {
        let is_engines = matches!(source, Source::Engine);
        let as_value = Store::Value(self.value_fields.len());
        let (store, getter) = match is_engines.then(|| self.getters.add(name)).flatten() {
            Some(Access::Row(number)) => (Store::Row(number), None),
            Some(Access::Call(method, index)) => (as_value, Some((method, index))),
            None => (as_value, None),
        };
        if let Store::Value(_) = store {
            self.value_fields.push(self.fields.len());
        }
        let is_transform = is_engines && TRANSFORM.contains(&name);
        self.fields.push(Field {
            name: name.into(),
            label: match source {
                Source::Live(_) => format!("@{name}"),
                _ => name.to_owned(),
            },
            declared,
            is_exported,
            source,
            store,
            has_no_side_effects: is_engines && (is_transform || MOTION.contains(&name)),
            is_transform,
            cells: None,
            getter,
        });
    }

    pub fn write(&self, field: &Field, object: &mut Gd<Object>, value: &Variant) {
        if let Some(cells) = field.cells {
            return cells.write(object, &field.get(object), value);
        }
        match field.source {
            Source::Live(live) => (live.set)(object, &field.name, value),
            Source::Engine => write_with(&self.hooks.before_write, field, object, value),
            Source::Variable | Source::Computed => object.set(&field.name, value),
        }
    }

    /// Lists the fields that can differ between two readings, given whether their rows do.
    pub fn fields_to_compare(&self, rows_differ: bool) -> impl Iterator<Item = usize> {
        if rows_differ {
            (0..self.fields.len()).chain([].iter().copied())
        } else {
            (0..0).chain(self.value_fields.iter().copied())
        }
    }

    /// Lists the script variables that could point at an object, and are read without running code.
    pub fn object_variables(&self) -> impl Iterator<Item = &StringName> {
        use VariantType as T;
        self.value_fields
            .iter()
            .map(|at| &self.fields[*at])
            .filter(|field| matches!(field.source, Source::Variable))
            .filter(|field| [T::NIL, T::OBJECT, T::ARRAY, T::DICTIONARY].contains(&field.declared))
            .map(|field| &field.name)
    }

    /// Lists the properties and variables that aren't plain numbers.
    pub fn value_names(&self) -> impl Iterator<Item = &StringName> {
        self.value_fields
            .iter()
            .map(|at| &self.fields[*at])
            .filter(|field| matches!(field.source, Source::Engine | Source::Variable))
            .map(|field| &field.name)
    }

    pub fn exported_variables(&self) -> impl Iterator<Item = &StringName> {
        let exported = self.fields.iter().filter(|field| field.is_exported);
        exported.map(|field| &field.name)
    }

    pub fn declared_type(&self, name: &StringName) -> Option<VariantType> {
        let field = self.fields.iter().find(|field| field.name == *name)?;
        Some(field.declared)
    }

    pub fn field(&self, label: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.label == label)
    }

    /// Finds the field whose changed cells a record holds under this label.
    pub fn cells(&self, label: &str) -> Option<(usize, Cells)> {
        let mut fields = self.fields.iter().enumerate();
        fields.find_map(|(at, field)| Some((at, field.cells.filter(|it| it.label() == label)?)))
    }

    /// Whether values captured with one layout fit the other.
    pub fn matches(&self, other: &Self) -> bool {
        let [these, those] = [self, other].map(|it| it.fields.iter().map(|field| &field.label));
        self == other
            || (self.class == other.class && self.script == other.script && these.eq(those))
    }
}

/// Runs each hook, writes the field, and then writes what the hooks asked for, the last one first.
fn write_with(hooks: &[BeforeWrite], field: &Field, object: &mut Gd<Object>, value: &Variant) {
    let [hook, rest @ ..] = hooks else {
        return object.set(&field.name, value);
    };
    let afterwards = hook(object, field);
    write_with(rest, field, object, value);
    if let Some((property, value)) = afterwards {
        object.set(property, &value);
    }
}
