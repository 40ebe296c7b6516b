//! A second extension for the engine tests. Its classes keep state that no property shows.

mod lacking;
mod script;

use godot::prelude::*;
use godot::register::info::PropertyInfo;

struct OtherExtension;

wsrf_engine::entry_symbol!(other_extension_init, other_extension_start);

// SAFETY: this is the library's only entry point, and the engine calls it as godot-rust expects.
#[gdextension(entry_symbol = other_extension_start)]
unsafe impl ExtensionLibrary for OtherExtension {}

#[derive(GodotClass)]
#[class(init, base = Node2D)]
struct NativeFoe {
    #[export]
    exported: i64,
    #[var]
    unexported: i64,
    listed: i64,
    anger: i64,
}

#[godot_api]
impl NativeFoe {
    #[func]
    fn provoke(&mut self) {
        self.anger += 1;
    }

    #[func]
    fn get_anger(&self) -> i64 {
        self.anger
    }
}

#[godot_api]
impl INode2D for NativeFoe {
    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        vec![PropertyInfo::new_export::<i64>("listed")]
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        (property == "listed").then(|| self.listed.to_variant())
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let value = value.try_to().ok().filter(|_| property == "listed");
        value.map(|value| self.listed = value).is_some()
    }
}
