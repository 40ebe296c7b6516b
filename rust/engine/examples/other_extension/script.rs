//! A script that behaves as a C# one does in the editor, since the tests' engine has no .NET. It
//! lists the exported `health`. Its `anger` can be read and written, but is not listed.

use std::ffi::c_void;

use godot::classes::{
    IScriptExtension, Script, ScriptExtension, ScriptLanguage, ScriptLanguageExtension,
};
use godot::global::Error;
use godot::meta::conv::RawPtr;
use godot::meta::error::CallErrorType;
use godot::obj::script::{ScriptInstance, SiMut, create_script_instance};
use godot::prelude::*;
use godot::register::info::{MethodInfo, PropertyInfo, PropertyUsageFlags as Usage};

#[derive(GodotClass)]
#[class(init, tool, base = ScriptExtension)]
struct OtherScript {
    /// Only Health Check reads this. It does not change what the script does.
    #[export]
    text: GString,
    base: Base<ScriptExtension>,
}

fn usage() -> Usage {
    Usage::DEFAULT | Usage::SCRIPT_VARIABLE
}

#[rustfmt::skip]
#[godot_api]
impl IScriptExtension for OtherScript {
    unsafe fn instance_create_rawptr(&self, for_object: Gd<Object>) -> RawPtr<*mut c_void> {
        let language = ScriptLanguageExtension::new_alloc().upcast();
        let instance = Instance { script: self.to_gd().upcast(), language, health: 3, anger: 0 };
        // SAFETY: the engine destroys a script instance before its object.
        unsafe { create_script_instance(instance, for_object) }
    }

    unsafe fn placeholder_instance_create_rawptr(&self, for_object: Gd<Object>) -> RawPtr<*mut c_void> {
        // SAFETY: the engine makes the same promises for both calls.
        unsafe { self.instance_create_rawptr(for_object) }
    }

    fn get_script_property_list(&self) -> Array<AnyDictionary> {
        let health = vdict! { "name" => "health", "type" => VariantType::INT, "usage" => usage() };
        [health.upcast_any_dictionary()].into_iter().collect()
    }

    fn has_source_code(&self) -> bool { true }
    fn get_source_code(&self) -> GString { self.text.clone() }
    fn set_source_code(&mut self, code: GString) { self.text = code; }
    fn can_instantiate(&self) -> bool { true }
    fn is_valid(&self) -> bool { true }
    fn get_instance_base_type(&self) -> StringName { "Node".into() }
    fn editor_can_reload_from_file(&mut self) -> bool { false }
    fn get_base_script(&self) -> Option<Gd<Script>> { None }
    fn get_global_name(&self) -> StringName { StringName::default() }
    fn inherits_script(&self, _: Gd<Script>) -> bool { false }
    fn instance_has(&self, _: Gd<Object>) -> bool { false }
    fn reload(&mut self, _: bool) -> Error { Error::OK }
    fn get_doc_class_name(&self) -> StringName { StringName::default() }
    fn get_documentation(&self) -> Array<AnyDictionary> { Array::new() }
    fn has_method(&self, _: StringName) -> bool { false }
    fn has_static_method(&self, _: StringName) -> bool { false }
    fn get_method_info(&self, _: StringName) -> AnyDictionary { VarDictionary::new().upcast_any_dictionary() }
    fn is_tool(&self) -> bool { false }
    fn get_language(&self) -> Option<Gd<ScriptLanguage>> { None }
    fn has_script_signal(&self, _: StringName) -> bool { false }
    fn get_script_signal_list(&self) -> Array<AnyDictionary> { Array::new() }
    fn has_property_default_value(&self, _: StringName) -> bool { false }
    fn get_property_default_value(&self, _: StringName) -> Variant { Variant::nil() }
    fn update_exports(&mut self) {}
    fn get_script_method_list(&self) -> Array<AnyDictionary> { Array::new() }
    fn get_member_line(&self, _: StringName) -> i32 { -1 }
    fn get_constants(&self) -> AnyDictionary { VarDictionary::new().upcast_any_dictionary() }
    fn get_members(&self) -> Array<StringName> { Array::new() }
    fn is_placeholder_fallback_enabled(&self) -> bool { false }
    fn get_rpc_config(&self) -> Variant { Variant::nil() }
}

struct Instance {
    script: Gd<Script>,
    /// The engine asks only whether this is GDScript.
    language: Gd<ScriptLanguage>,
    health: i64,
    anger: i64,
}

impl Drop for Instance {
    fn drop(&mut self) {
        self.language.clone().free();
    }
}

#[rustfmt::skip]
impl ScriptInstance for Instance {
    type Base = Object;

    fn set_property(mut this: SiMut<Self>, name: StringName, value: &Variant) -> bool {
        match (&*name.to_string(), value.try_to()) {
            ("health", Ok(value)) => this.health = value,
            ("anger", Ok(value)) => this.anger = value,
            _ => return false,
        }
        true
    }

    fn get_property(&self, name: StringName) -> Option<Variant> {
        match &*name.to_string() {
            "health" => Some(self.health.to_variant()),
            "anger" => Some(self.anger.to_variant()),
            _ => None,
        }
    }

    fn get_property_list(&self) -> Vec<PropertyInfo> {
        vec![PropertyInfo { usage: usage(), ..PropertyInfo::new_var::<i64>("health") }]
    }

    fn call(_: SiMut<Self>, _: StringName, _: &[&Variant]) -> Result<Variant, CallErrorType> {
        Err(CallErrorType::InvalidMethod)
    }

    fn class_name(&self) -> GString { "OtherScript".into() }
    fn get_script(&self) -> &Gd<Script> { &self.script }
    fn get_language(&self) -> Gd<ScriptLanguage> { self.language.clone() }
    fn get_method_list(&self) -> Vec<MethodInfo> { Vec::new() }
    fn is_placeholder(&self) -> bool { false }
    fn has_method(&self, _: StringName) -> bool { false }
    fn get_property_type(&self, _: StringName) -> VariantType { VariantType::INT }
    fn to_string(&self) -> GString { self.class_name() }
    fn get_property_state(&self) -> Vec<(StringName, Variant)> { Vec::new() }
    fn on_refcount_decremented(&self) -> bool { true }
    fn on_refcount_incremented(&self) {}
    fn property_get_fallback(&self, _: StringName) -> Option<Variant> { None }
    fn property_set_fallback(_: SiMut<Self>, _: StringName, _: &Variant) -> bool { false }
    fn get_method_argument_count(&self, _: StringName) -> Option<u32> { None }
}
