//! Which fields an object has. This is worked out once for each class and script.

use std::cell::OnceCell;
use std::rc::Rc;

use engine::ffi::getters::{Access, Getters};
use engine::ffi::{self, Method};
use engine::quirks::getter_name;
use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags as Usage;
use rustc_hash::FxHashMap;
use wsrf_core::world::Foreign;

use super::cells::Cells;
use super::classes::filters::{self, MOTION, Origin, TRANSFORM};
use super::classes::{BeforeWrite, Entries, Family, Hooks, Live, Variety};
use super::{FieldMode, cache, listed, rolled, scripts, values};

pub struct Layout {
    pub class: StringName,
    pub script: Option<Gd<Script>>,
    /// The fields are in the order of writing: engine properties, script variables, live state.
    pub fields: Vec<Field>,
    /// The indexes of the fields that are not in the row.
    pub value_fields: Vec<usize>,
    /// The indexes of the fields that the instance lists, and not its class, by name.
    pub listed: FxHashMap<StringName, usize>,
    /// How to tell the varieties of its class apart, and which one this is.
    variety: Option<(Variety, u64)>,
    pub getters: Getters,
    /// The signals whose connections are watched.
    pub signals: Vec<StringName>,
    /// The other signals. Their connections are read only for a successor.
    pub unwatched_signals: Vec<StringName>,
    pub has_restore_hook: bool,
    pub may_have_pending_work: bool,
    /// The code that runs on the object, and whose state WSRF can't see.
    pub foreign: Option<Foreign>,
    pub hooks: Hooks,
    /// The modes of an instance of which nothing is captured.
    pub all_ignored: Rc<[FieldMode]>,
    has_accessors: OnceCell<bool>,
    object_variables: OnceCell<Box<[StringName]>>,
    may_hide_getters: OnceCell<bool>,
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
    /// Whether writing the field is sure to change nothing but the object's own row.
    pub has_no_side_effects: bool,
    /// Whether the field is part of an engine node's transform.
    pub is_transform: bool,
    /// Whether the instance lists the property, and may stop doing so.
    pub is_listed: bool,
    /// Set if the property is an entry, whose value is null while the object lacks it.
    pub entries: Option<Entries>,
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
        if let Some(entries) = self.entries {
            return (entries.get)(object, &self.label);
        }
        match (self.source, &self.getter) {
            (Source::Live(live), _) => (live.get)(object, &self.name),
            (_, Some((method, index))) => method.call(id, index.as_ref()),
            _ => ffi::get(id, &self.name),
        }
    }

    pub fn are_equal(&self, one: &Variant, other: &Variant) -> bool {
        values::equal(one, other) || self.cells.is_some_and(|cells| cells.are_same(one, other))
    }

    /// Whether it is a variable that can hold no object, so that writing it frees none.
    pub fn is_plain_variable(&self) -> bool {
        let plain = VariantType::BOOL.ord()..=VariantType::NODE_PATH.ord();
        matches!(self.source, Source::Variable) && plain.contains(&self.declared.ord())
    }

    /// Whether the field says where a body is, or where it is going.
    pub fn is_motion(&self) -> bool {
        self.is_transform || MOTION.contains(&&*self.label)
    }
}

/// The layouts of one class and script: one for each variety of the properties that it lists.
#[derive(Default)]
pub struct Varieties {
    variety_of: Option<Variety>,
    layouts: FxHashMap<u64, Rc<Layout>>,
}

impl Varieties {
    /// A game may list new properties for ever, so the layouts that nothing uses go from time to time.
    fn insert(&mut self, variety: u64, layout: Rc<Layout>) {
        if self.layouts.len() == self.layouts.capacity() {
            self.layouts
                .retain(|_, layout| Rc::strong_count(layout) > 1);
            self.layouts.reserve(self.layouts.len().max(16));
        }
        self.layouts.insert(variety, layout);
    }
}

impl Layout {
    pub fn of(object: &Gd<Object>) -> Rc<Layout> {
        let id = object.instance_id_unchecked();
        let script = ffi::get_script(id).object_id_unchecked();
        let key = (ffi::get_class(id), script);
        let known = cache::layouts(|all| {
            let varieties = all.get(&key)?;
            Some(
                varieties
                    .variety_of
                    .ok_or_else(|| varieties.layouts.get(&0).cloned()),
            )
        });
        let variety_of = match known {
            Some(Err(Some(only))) => return only,
            Some(known) => known.ok(),
            None => listed::variety_for(object),
        };
        // This may run a script's `_get_property_list`, so the cache is not borrowed meanwhile.
        let variety = variety_of.map_or(0, |variety_of| variety_of(object));
        if let Some(layout) = cache::layouts(|all| all.get(&key)?.layouts.get(&variety).cloned()) {
            return layout;
        }
        let layout = Rc::new(Self::new(object, variety_of.map(|it| (it, variety))));
        cache::layouts(|all| {
            let varieties = all.entry(key).or_default();
            varieties.variety_of = variety_of;
            varieties.insert(variety, layout.clone());
        });
        layout
    }

    fn new(object: &Gd<Object>, variety: Option<(Variety, u64)>) -> Layout {
        let (class, script) = (StringName::from(&object.get_class()), object.get_script());
        if let Some(script) = &script {
            crate::project::scripts::note_in_use(script);
        }
        let families = &Family::matching(object);
        let own = engine::properties_of(object);
        let methods = script.as_ref().map(scripts::methods).unwrap_or_default();
        let (signals, unwatched_signals) = filters::signals(&class, script.as_ref());
        let mut layout = Layout {
            getters: Getters::of(&class),
            fields: Vec::new(),
            value_fields: Vec::new(),
            listed: FxHashMap::default(),
            variety,
            signals,
            unwatched_signals,
            has_restore_hook: object.has_method("_wsrf_restore"),
            may_have_pending_work: script.as_ref().is_some_and(scripts::may_have_pending_work),
            foreign: filters::foreign_code(object),
            hooks: Hooks::of(families),
            class,
            script,
            all_ignored: Rc::default(),
            has_accessors: OnceCell::new(),
            object_variables: OnceCell::new(),
            may_hide_getters: OnceCell::new(),
        };
        for (property, origin) in filters::captured(families, object, &own, variety.is_some()) {
            let name = &property.name;
            let source = match origin {
                Origin::Variable if methods.contains(&getter_name(name)) => Source::Computed,
                Origin::Variable => Source::Variable,
                Origin::Class | Origin::Instance => Source::Engine,
            };
            if origin == Origin::Instance {
                layout.listed.insert(name.into(), layout.fields.len());
            }
            let is_exported = origin == Origin::Variable && property.has(Usage::STORAGE);
            layout.add(name, property.declared, source, is_exported);
            if let (Source::Engine, Some(field)) = (source, layout.fields.last_mut()) {
                field.cells = families.iter().find_map(|it| (it.cells)(name));
                field.is_listed = origin == Origin::Instance;
                field.entries = layout.hooks.entries_with(name).filter(|_| field.is_listed);
                if field.entries.is_some() {
                    field.declared = VariantType::NIL;
                }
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
        if methods.iter().any(is_hook) || layout.foreign.is_some() {
            for field in &mut layout.fields {
                field.has_no_side_effects = false;
            }
        }
        layout
    }

    /// Whether a getter or a setter may run for some variable. The engine doesn't reveal a
    /// `set = method`, so a script whose outline is unknown counts as having one.
    pub fn has_accessors(&self) -> bool {
        *self.has_accessors.get_or_init(|| {
            let mut scripts = self.script.iter().flat_map(scripts::lineage);
            self.foreign.is_some()
                || scripts.any(|it| rolled::outline(&it).is_none_or(|it| it.has_accessors()))
        })
    }

    /// Gives the object's present layout, if it has come to list other properties than this one has.
    pub fn changed(&self, object: &Gd<Object>) -> Option<Rc<Layout>> {
        let (variety_of, variety) = self.variety?;
        (variety_of(object) != variety).then(|| Layout::of(object))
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
            is_listed: false,
            entries: None,
            cells: None,
            getter,
        });
    }

    pub fn write(&self, field: &Field, object: &mut Gd<Object>, value: &Variant) {
        if let Some(cells) = field.cells {
            return cells.write(object, &field.get(object), value);
        }
        if let Some(entries) = field.entries.filter(|_| value.is_nil()) {
            return (entries.remove)(object, &field.label);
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
        let list = || {
            let fields = self.fields.iter().filter(|field| {
                matches!(field.source, Source::Variable)
                    && [T::NIL, T::OBJECT, T::ARRAY, T::DICTIONARY].contains(&field.declared)
            });
            fields.map(|field| field.name.clone()).collect()
        };
        self.object_variables.get_or_init(list).iter()
    }

    /// Whether one of the object variables may have a `get = method`, which the engine doesn't
    /// reveal. Only the outline of a script's own file can rule that out.
    pub fn may_hide_getters(&self) -> bool {
        let may_hide = |script: Gd<Script>| {
            let outline = script
                .get_path()
                .ends_with(".gd")
                .then(|| rolled::outline(&script));
            outline.flatten().is_none_or(|outline| {
                self.object_variables()
                    .any(|name| outline.has_accessor_for(&name.to_string()))
            })
        };
        let scripts = || self.script.iter().flat_map(scripts::lineage);
        *self
            .may_hide_getters
            .get_or_init(|| scripts().any(may_hide))
    }

    /// Lists the script variables that are read without running code.
    pub fn variables(&self) -> impl Iterator<Item = &StringName> {
        let variables = self
            .fields
            .iter()
            .filter(|it| matches!(it.source, Source::Variable));
        variables.map(|field| &field.name)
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
