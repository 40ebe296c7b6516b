//! Tells the versions of Godot apart, where they behave differently.

use godot::classes::Engine;
use godot::init::GdextBuild;
use godot::obj::Singleton;

/// A test can give `Engine` the metadata `wsrf_as_4_5`, so that a later engine runs the code for
/// Godot 4.5. Only an unoptimized build reads it.
pub fn is_4_5() -> bool {
    GdextBuild::before_api("4.6")
        || (cfg!(debug_assertions) && Engine::singleton().has_meta("wsrf_as_4_5"))
}
