//! The pump carries out the machine's commands: it emits their signals and runs their tasks. It
//! also does what is due at the start of the game, at the end of each frame and on quitting.

mod autosave;
mod context;
mod quit;
mod run;
mod signals;
mod state;
mod suspend;
mod tasks;
mod triggers;
mod worlds;

use crate::project::loading;
use crate::{deaths, players, saving, streaming};

use context::OperationContext;
pub use run::run;
use state::state;

pub fn start() {
    quit::start();
    saving::browser::start(suspend::save, quit::quitting);
    worlds::start();
    triggers::start();
    players::ground::start();
}

pub fn end_frame() {
    // A part that panics in every frame must not keep operations from going on.
    for part in [
        worlds::notice_change,
        loading::end_frame,
        streaming::end_frame,
        deaths::end_frame,
        players::end_frame,
        run::end_frame,
        saving::end_frame,
        saving::browser::end_frame,
        triggers::keep_autoloads,
        quit::end_frame,
    ] {
        engine::panics::contain(part);
    }
}

pub fn stop() {
    // The tasks are dropped after the borrow has ended, since that may run game code.
    state(std::mem::take);
    saving::stop();
}
