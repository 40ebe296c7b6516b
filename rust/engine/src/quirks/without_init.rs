//! GDScript's `dict_to_inst` makes an instance of a script without calling its `_init`, and
//! `inst_to_dict` reads an instance without calling a getter. Nothing else in the engine does either,
//! and only a script can call them.
//!
//! The test is `quirks/test_quirks::test_without_init`.

use godot::classes::GDScript;
use godot::prelude::*;

use crate::{cache, name};

const MAKER: &str = "static func make(what: Dictionary) -> Object:\n\treturn dict_to_inst(what)\n\
    static func read(object: Object) -> Dictionary:\n\treturn inst_to_dict(object)\n";

/// Makes an instance of the script at `path`, or of the inner class that the names in `inner` lead to.
pub fn instance_without_init(path: &str, inner: &[String]) -> Option<Gd<Object>> {
    let what = vdict! { "@path" => path, "@subpath" => &NodePath::from(&inner.join("/")) };
    maker().try_call("make", vslice![what]).ok()?.try_to().ok()
}

/// Gives a dictionary of the script's variables. That works only if the script is a file of its own.
pub fn variables_without_getters(object: &Gd<Object>) -> Option<Variant> {
    let path = object.get_script()?.get_path();
    let is_file = path.begins_with("res://") && path.ends_with(".gd");
    is_file.then(|| maker().try_call(&name!("read"), vslice![*object]).ok())?
}

fn maker() -> Gd<GDScript> {
    cache::instance_maker(|maker| maker.clone()).unwrap_or_else(|| {
        let mut script = GDScript::new_gd();
        script.set_source_code(MAKER);
        script.reload();
        cache::instance_maker(|maker| maker.insert(script).clone())
    })
}
