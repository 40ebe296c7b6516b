//! GDScript's `dict_to_inst` makes an instance of a script without calling its `_init`. Nothing else
//! in the engine does, and only a script can call it.
//!
//! The test is `quirks/test_quirks::test_without_init`.

use godot::classes::GDScript;
use godot::prelude::*;

use crate::cache;

const MAKER: &str = "static func make(what: Dictionary) -> Object:\n\treturn dict_to_inst(what)\n";

/// Makes an instance of the script at `path`, or of the inner class that the names in `inner` lead to.
pub fn instance_without_init(path: &str, inner: &[String]) -> Option<Gd<Object>> {
    let what = vdict! { "@path" => path, "@subpath" => &NodePath::from(&inner.join("/")) };
    maker().try_call("make", vslice![what]).ok()?.try_to().ok()
}

fn maker() -> Gd<GDScript> {
    cache::instance_maker(|maker| maker.clone()).unwrap_or_else(|| {
        let mut script = GDScript::new_gd();
        script.set_source_code(MAKER);
        script.reload();
        cache::instance_maker(|maker| maker.insert(script).clone())
    })
}
