//! This crate is the WSRF GDExtension. `docs/architecture.md` has its layers and invariants.

mod actors;
mod api;
mod codec;
mod deaths;
mod debugger;
mod doors;
mod editor;
mod menu;
mod ops;
mod players;
mod project;
mod pump;
mod requests;
mod saving;
mod sites;
mod snapshot;
mod streaming;

use godot::init::InitStage;
use godot::prelude::*;

struct Extension;

engine::entry_symbol!(wsrf_init, wsrf_start_godot_rust);

// SAFETY: this is the library's only entry point, and the engine calls it as godot-rust expects.
#[gdextension(entry_symbol = wsrf_start_godot_rust)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        match stage {
            InitStage::Core => editor::allow_embedded_help(),
            InitStage::Scene => project::settings::register(),
            InitStage::MainLoop if engine::is_playing() => {
                engine::panics::start_counting();
                actors::start();
                ops::start(pump::run);
                pump::start();
                debugger::start();
            }
            _ => {}
        }
    }

    fn on_main_loop_frame() {
        if engine::is_playing() {
            pump::end_frame();
            for part in [menu::end_frame, actors::end_frame, debugger::end_frame] {
                engine::panics::contain(part);
            }
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        match stage {
            InitStage::MainLoop => engine::quirks::shutdown::after_tree(|| {
                ops::stop();
                pump::stop();
                debugger::stop();
                engine::cell::clear_all();
            }),
            InitStage::Scene => {
                engine::cell::clear_all();
                sites::release_class_defaults();
                engine::ffi::string_lists::release();
            }
            _ => {}
        }
    }
}
