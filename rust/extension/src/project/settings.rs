//! Declares the project settings under `wsrf/`. Each is read when it is used.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;

macro_rules! settings {
    ($($getter:ident: $Type:ty = $default:expr, $name:literal, $hint:ident $hint_text:literal;)*) => {
        // Some getters are unused, because GDScript reads those settings by name.
        $(#[allow(dead_code)]
        pub fn $getter() -> $Type {
            read($name, || $default)
        })*

        pub fn register() {
            $(declare::<$Type>($name, $default, PropertyHint::$hint, $hint_text);)*
        }
    };
}

settings! {
    timeout_seconds: f64 = 30.0, "wsrf/operations/timeout_seconds", RANGE "0.1,600,0.1,or_greater,suffix:s";
    transition_timeout_seconds: f64 = 120.0, "wsrf/operations/transition_timeout_seconds", RANGE "0.1,600,0.1,or_greater,suffix:s";
    bridge_script: GString = GString::new(), "wsrf/bridge/script", FILE "*.gd,*.cs";
    interact_action: GString = "interact".into(), "wsrf/input/interact_action", NONE "";
    first_scene: GString = GString::new(), "wsrf/game/first_scene", FILE "*.tscn,*.scn";
    title_scene: GString = GString::new(), "wsrf/game/title_scene", FILE "*.tscn,*.scn";
    continue_on_start: bool = false, "wsrf/game/continue_on_start", NONE "";
    player_group: GString = "player".into(), "wsrf/player/group", NONE "";
    player_scene: GString = GString::new(), "wsrf/player/scene", FILE "*.tscn,*.scn";
    start_is_checkpoint: bool = false, "wsrf/respawn/start_is_checkpoint", NONE "";
    redirects: AnyDictionary = VarDictionary::new().upcast_any_dictionary(), "wsrf/worlds/redirects", NONE "";
    threaded_loading: bool = true, "wsrf/travel/threaded_loading", NONE "";
    save_mode: i64 = 1, "wsrf/save/mode", ENUM "Disabled,Quick,Project,Both";
    save_directory: GString = "user://wsrf".into(), "wsrf/save/directory", NONE "";
    load_on_start: bool = false, "wsrf/save/load_on_start", NONE "";
    save_on_quit: bool = false, "wsrf/save/save_on_quit", NONE "";
    autosave: i64 = 0, "wsrf/save/autosave", FLAGS "Consumed,Door,Death";
    autosave_seconds: f64 = 0.0, "wsrf/save/autosave_seconds", RANGE "0,600,1,or_greater,suffix:s";
    resume_in_place: bool = false, "wsrf/save/resume_in_place", NONE "";
    settle_seconds: f64 = 5.0, "wsrf/save/settle_seconds", RANGE "0,30,0.1,or_greater,suffix:s";
    saved_autoloads: PackedStringArray = PackedStringArray::new(), "wsrf/save/autoloads", NONE "";
    screenshots: bool = false, "wsrf/save/screenshots", NONE "";
    slot_count: i64 = 3, "wsrf/game/slots", RANGE "1,20,1,or_greater";
    max_megabytes: i64 = 256, "wsrf/save/max_megabytes", RANGE "1,4096,1,suffix:MB";
    pause_game: bool = true, "wsrf/ui/pause_game", NONE "";
    show_locked_destinations: bool = true, "wsrf/ui/show_locked_destinations", NONE "";
    fade_seconds: f64 = 0.0, "wsrf/ui/fade_seconds", RANGE "0,5,0.05,or_greater,suffix:s";
    presenter_script: GString = GString::new(), "wsrf/ui/presenter", FILE "*.gd,*.cs,*.tscn,*.scn";
    menu_scene: GString = GString::new(), "wsrf/ui/menu_scene", FILE "*.tscn,*.scn";
    travel_scene: GString = GString::new(), "wsrf/ui/travel_scene", FILE "*.tscn,*.scn";
    notification_scene: GString = GString::new(), "wsrf/ui/notification_scene", FILE "*.tscn,*.scn";
    prompt_scene: GString = GString::new(), "wsrf/ui/prompt_scene", FILE "*.tscn,*.scn";
    loading_scene: GString = GString::new(), "wsrf/ui/loading_scene", FILE "*.tscn,*.scn";
    theme: GString = GString::new(), "wsrf/ui/theme", FILE "*.tres,*.theme,*.res";
    thumbnail_directory: GString = "res://thumbnails".into(), "wsrf/thumbnails/directory", DIR "";
}

/// Returns the node's groups that are the player group, in any letter case.
pub fn player_groups_of(node: &Gd<Node>) -> Vec<StringName> {
    let groups = node.get_groups();
    groups.iter_shared().filter(is_player_group).collect()
}

pub fn is_player_group(name: &StringName) -> bool {
    player_group().nocasecmp_to(&GString::from(name)).is_eq()
}

fn read<T: FromGodot + ToGodot>(name: &str, default: impl Fn() -> T) -> T {
    let settings = ProjectSettings::singleton();
    if !settings.has_setting(name) {
        return default();
    }
    let value = settings.get_setting_with_override(name);
    value.try_to_relaxed().unwrap_or_else(|_| {
        let default = default();
        let fallback = default.to_variant();
        let wanted = godot::global::type_string(fallback.get_type().ord().into());
        engine::error(format!(
            "the project setting {name} is {value}, but must be of type {wanted}. Using {fallback}."
        ));
        default
    })
}

fn declare<T: ToGodot>(name: &str, default: T, hint: PropertyHint, hint_text: &str) {
    let mut settings = ProjectSettings::singleton();
    let default = default.to_variant();
    if !settings.has_setting(name) {
        settings.set_setting(name, &default);
    }
    settings.set_initial_value(name, &default);
    settings.set_as_basic(name, true);
    let info = vdict! {
        "name" => name,
        "type" => default.get_type().ord(),
        "hint" => hint.ord(),
        "hint_string" => hint_text,
    };
    settings.add_property_info(&info);
}
