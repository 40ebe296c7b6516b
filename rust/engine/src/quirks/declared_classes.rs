//! godot-rust keeps a list of the classes that it will register, and an entry's debug text names the
//! class and its base. It has no other way to leave a class out, and ends the game if a base is missing.
//!
//! The test is `trimmed/test_2d_game::test_the_library_asks_for_no_3d`.

use std::sync::PoisonError;

use godot::private::{__GODOT_SHARD_REGISTRY, ClassShard};

/// Leaves out each class whose base is refused. The editor's classes all stay. Call this before the
/// scene stage begins.
pub fn retain(accepts_base: impl Fn(&str) -> bool) {
    let mut entries = __GODOT_SHARD_REGISTRY
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    let describe = |entry: &ClassShard| format!("{entry:?}");
    let refused: Vec<String> = entries
        .iter()
        .map(describe)
        .filter(|text| text.contains("init_level: Scene"))
        .filter(|text| name_in(text, "base_class_name").is_some_and(|base| !accepts_base(base)))
        .collect();
    // A class has further entries for its methods.
    for class in refused.iter().map(|text| name_in(text, "class_name")) {
        entries.retain(|entry| name_in(&describe(entry), "class_name") != class);
    }
}

fn name_in<'a>(text: &'a str, field: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!(" {field}: ClassId(\""))?;
    rest.split('"').next()
}
