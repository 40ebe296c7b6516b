//! The WSRF GDExtension. `docs/architecture.md` has the map and the invariants.

mod bodies;
mod codec;
mod debugger;
mod direct;
mod editor;
mod engine;
mod files;
mod menu;
mod ops;
mod saving;
mod settings;
mod sites;
mod state;
mod world;

use godot::init::InitStage;
use godot::prelude::*;

struct Extension;

// SAFETY: this is the library's only entry point, and the engine calls it as godot-rust expects.
#[gdextension(entry_symbol = wsrf_init)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        match stage {
            InitStage::Core => editor::allow_embedded_help(),
            InitStage::Scene => settings::register(),
            InitStage::MainLoop if engine::is_playing() => {
                world::start();
                ops::start();
                debugger::start();
            }
            _ => {}
        }
    }

    fn on_main_loop_frame() {
        if engine::is_playing() {
            ops::end_frame();
            menu::end_frame();
            world::end_frame();
            debugger::end_frame();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        match stage {
            InitStage::MainLoop => {
                ops::stop();
                debugger::stop();
                state::clear_all();
            }
            InitStage::Scene => {
                state::clear_all();
                sites::release_class_defaults();
                world::release_reasons();
            }
            _ => {}
        }
    }
}
