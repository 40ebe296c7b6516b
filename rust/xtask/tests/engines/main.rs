//! Compares what WSRF uses of Godot with the API of each version that it supports, and with what a
//! trimmed export template lacks. No engine runs.

mod api;
mod sources;

use std::sync::LazyLock;

use serde_json::Value;

use api::{Api, list, text};
use sources::{Language, Source};

/// The library is compiled against the first.
static VERSIONS: LazyLock<[Api; 3]> = LazyLock::new(|| {
    use gdextension_api::{version_4_5, version_4_6, version_4_7};
    [
        Api::new("4.5", &version_4_5::load_extension_api_json()),
        Api::new("4.6", &version_4_6::load_extension_api_json()),
        Api::new("4.7", &version_4_7::load_extension_api_json()),
    ]
});
static SOURCES: LazyLock<Vec<Source>> = LazyLock::new(sources::all);

/// Each of these names is missing in some version, and its file asks before it uses it.
const GUARDED: [(&str, &str); 2] = [
    ("quirks/paused_players.rs", "is_animation_active"),
    ("classes/animation.rs", "get_animation_loop_mode"),
];

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn in_rust(name: &str) -> bool {
    let has = |source: &Source| source.language == Language::Rust && source.has(name);
    SOURCES.iter().any(has)
}

/// godot-rust and `rust/engine/build.rs` both ask for a method by its hash in the first version.
/// godot-rust asks at its start for all but the methods of classes.
#[test]
fn every_hash_is_answered() {
    let [first, later @ ..] = &*VERSIONS;
    let mut faults = Vec::new();
    for (class, method) in first.methods() {
        let name = text(&method["name"]);
        for api in later {
            if !api.answers(class, name, &method["hash"])
                && (!first.is_object(class) || in_rust(name.trim_start_matches('_')))
            {
                faults.push(format!("{} lacks {class}.{name}", api.version));
            }
        }
    }
    assert_none(&faults);
}

/// `ffi/getters.rs` reads any property of a game's object through the getter that it has in the first version.
#[test]
fn a_property_keeps_its_getter() {
    let [first, later @ ..] = &*VERSIONS;
    let mut faults = Vec::new();
    let properties = first.members("properties");
    for (class, property) in properties.filter(|(class, _)| !first.is_the_editors(class)) {
        let (name, getter) = (text(&property["name"]), text(&property["getter"]));
        let hash = first.find(class, "methods", getter).map(|it| &it["hash"]);
        for api in later {
            let is_same = |now: &Value| {
                ["getter", "index"]
                    .iter()
                    .all(|key| now[key] == property[key])
                    && hash.is_none_or(|hash| api.answers(class, getter, hash))
            };
            if !api.find(class, "properties", name).is_none_or(is_same) {
                faults.push(format!("{} reads {class}.{name} otherwise", api.version));
            }
        }
    }
    assert_none(&faults);
}

/// godot-rust has the numbers of the first version compiled in.
#[test]
fn a_constant_keeps_its_value() {
    let [first, later @ ..] = &*VERSIONS;
    let mut faults = Vec::new();
    for (class, kind) in first.members("enums") {
        let title = text(&kind["name"]);
        let last_part = title.rsplit('.').next().unwrap_or(title);
        for (constant, api) in list(&kind["values"])
            .iter()
            .flat_map(|it| later.iter().map(move |api| (it, api)))
        {
            let name = text(&constant["name"]);
            let now = api
                .find(class, "enums", title)
                .map_or(&[][..], |now| list(&now["values"]));
            let is_same = |it: &Value| it["name"] == name && it["value"] == constant["value"];
            let is_used = || (class == api::GLOBAL || in_rust(class)) && in_rust(last_part);
            if !name.ends_with("_MAX") && !now.iter().any(is_same) && is_used() {
                faults.push(format!("{} changes {class}.{name}", api.version));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn the_hash_that_is_written_out_fits_its_methods() {
    assert!(in_rust("2_619_796_661"));
    let hash = &Value::from(2_619_796_661_i64);
    assert!(
        VERSIONS
            .iter()
            .all(|api| api.answers("ClassDB", "class_exists", hash))
    );
    assert!(VERSIONS[2].answers("Object", "is_class", hash));
}

#[test]
fn interface_functions_are_in_every_version() {
    let interface = api::parse(&gdextension_api::load_gdextension_interface_json());
    let functions = list(&interface["interface"]).iter();
    let used = Vec::from_iter(functions.filter(|function| {
        let has = |source: &Source| {
            source.path.starts_with("rust/engine/") && source.has(text(&function["name"]))
        };
        SOURCES.iter().any(has)
    }));
    let names = |is_wanted: fn(&Value) -> bool| {
        let wanted = used.iter().filter(|function| is_wanted(function));
        Vec::from_iter(wanted.map(|function| text(&function["name"])))
    };
    assert_eq!(names(|it| text(&it["since"]) > "4.5"), [""; 0]);
    // `ffi/class.rs` calls these only in an older engine.
    let tags = ["object_cast_to", "classdb_get_class_tag"];
    assert_eq!(names(|it| it["deprecated"]["since"] == "4.7"), tags);
    assert_eq!(names(|it| !it["deprecated"].is_null()), tags);
}

#[test]
fn what_is_used_by_name_is_in_every_version() {
    let mut faults = Vec::new();
    for source in &*SOURCES {
        let is_guarded = |name: &str| {
            let fits = |guard: &(&str, &str)| source.path.ends_with(guard.0) && guard.1 == name;
            GUARDED.iter().any(fits)
        };
        let missing = missing_in(source).into_iter();
        let unguarded = missing.filter(|(name, _)| !is_guarded(name));
        faults.extend(unguarded.map(|(_, fault)| format!("{}: {fault}", source.path)));
    }
    assert_none(&faults);
}

#[test]
fn a_newer_name_or_argument_is_noticed() {
    let found = |path: &str, code: &str| {
        let faults = missing_in(&Source::new(path, code)).into_iter();
        Vec::from_iter(faults.map(|(name, _)| name))
    };
    assert_eq!(
        found("a.gd", "var dock := EditorDock.new()"),
        ["EditorDock"]
    );
    assert_eq!(found("a.gd", "b.grab_focus(true)"), ["grab_focus"]);
    assert_eq!(found("a.gd", "b.grab_focus() # EditorDock"), [""; 0]);
    assert_eq!(
        found("a.rs", r#"ask(it, "is_animation_active")"#),
        ["is_animation_active"]
    );
}

/// Returns each name of the engine's that the source uses and some version lacks, with a message.
fn missing_in(source: &Source) -> Vec<(String, String)> {
    static GAPS: LazyLock<Vec<api::Gap>> = LazyLock::new(|| api::gaps(&*VERSIONS));
    let mut faults = Vec::new();
    for gap in GAPS.iter().filter(|gap| source.looks_up(&gap.name)) {
        // A name that other classes have is taken for theirs, unless it is a call beside this class.
        if gap.is_unknown || (source.has(&gap.class) && source.may_call(&gap.name)) {
            let message = format!("{} lacks {} of {}", gap.version, gap.name, gap.class);
            faults.push((gap.name.clone(), message));
        }
    }
    let [first, .., last] = &*VERSIONS;
    for (name, count) in source.calls() {
        let takes = |api: &Api| api.most_arguments(name).map(|most| count <= most);
        if takes(first) == Some(false) && takes(last) == Some(true) {
            let message = format!("{name} takes fewer arguments in {}", first.version);
            faults.push((name.to_owned(), message));
        }
    }
    faults.sort();
    faults.dedup_by(|one, other| one.0 == other.0);
    faults
}

/// A script that names a missing class does not load. What a 3D game alone uses ends in `_3d`.
#[test]
fn a_2d_game_needs_no_class_that_templates_leave_out() {
    // These are the roots of what `disable_3d` and `disable_advanced_gui` remove, where the name
    // doesn't tell.
    const ROOTS: &str = "PrimitiveMesh MeshLibrary Skin AcceptDialog PopupMenu Tree TreeItem \
        TextEdit MenuBar MenuButton OptionButton SpinBox ColorPicker ColorPickerButton \
        RichTextLabel SubViewportContainer SplitContainer GraphElement GraphEdit FoldableContainer";
    let is_optional = |class: &str| {
        ["3D", "XR", "Navigation", "RegEx"]
            .iter()
            .any(|part| class.contains(part))
            || ROOTS.split(' ').any(|root| root == class)
    };
    let mut faults = Vec::new();
    let api = &VERSIONS[1];
    for source in SOURCES.iter().filter(|source| {
        let path = &source.path;
        path.starts_with("addons/") && !path.contains("/editor/") && !path.contains("_3d.")
    }) {
        let classes = source.words().filter(|word| api.is_object(word));
        let optional = classes.filter(|class| api.lineage(class).any(is_optional));
        faults.extend(optional.map(|class| format!("{} names {class}", source.path)));
    }
    assert_none(&faults);
}
