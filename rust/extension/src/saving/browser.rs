//! On the web a written file lasts only as long as the tab, until the browser has stored it.

use std::path::Path;

use engine::quirks::browser::{self, Receipt, Storage};
use godot::classes::Os;
use godot::prelude::*;
use wsrf_core::ops::{Code, Problem};

use super::{Slot, state};

const NOT_KEPT: &str = "This browser keeps no files for the game, so the save is lost when the tab \
                        is closed. The player must allow the site to store data, and \
                        wsrf/save/directory must be in user://.";

const NOT_CONFIRMED: &str = "The save may be lost if the tab is closed now, since WSRF can't reach \
                             the browser's files. Use a web template that is built with \
                             javascript_eval and without use_closure_compiler.";

/// This says what becomes of a change to a slot's files.
pub enum Storing {
    /// There is nothing to wait for.
    Done,
    /// The browser can't be asked, and this warning says why.
    Unsafe(&'static str),
    Underway(Slot, Receipt),
}

impl Storing {
    /// Gives the warnings of a save, or its failure, once the browser has answered.
    pub fn poll(&self) -> Option<Result<Vec<String>, Problem>> {
        let (slot, receipt) = match self {
            Self::Done => return Some(Ok(Vec::new())),
            Self::Unsafe(warning) => return Some(Ok(vec![(*warning).to_owned()])),
            Self::Underway(slot, receipt) => (slot.name(), receipt),
        };
        Some(receipt.poll()?.map(|()| Vec::new()).map_err(|why| {
            let message = format!(
                "The browser did not store the save \"{slot}\" ({why}), so it is lost when the tab \
                 is closed. The slot's earlier save is still stored. The browser may be out of room."
            );
            Problem::new(Code::SaveFailed, message)
        }))
    }
}

/// The functions are called as the page is hidden, and as it is closed.
pub fn start(on_hidden: fn(), on_closed: fn()) {
    let storage = Storage::start(on_hidden, on_closed);
    state(|state| state.storage = storage);
}

/// Runs `change`, which changes a slot's files at once on the web, and has the browser store them.
pub fn store<R>(folder: &Path, slot: &Slot, change: impl FnOnce() -> R) -> (R, Storing) {
    if !cfg!(target_family = "wasm") {
        return (change(), Storing::Done);
    }
    let Some(storage) = state(|state| state.storage.clone()) else {
        return (change(), leave_to_engine());
    };
    let (answer, receipt) = storage.store(folder, slot.origin(), change);
    let underway = |receipt| Storing::Underway(slot.clone(), receipt);
    (answer, receipt.map_or(Storing::Unsafe(NOT_KEPT), underway))
}

/// Runs the game's own save, and has the browser store what that did to `user://`. The engine would
/// do so only in a later frame, which a game that quits or is hidden doesn't get.
pub async fn store_project_save<R>(save: impl Future<Output = R>) -> R {
    let storage = state(|state| state.storage.clone());
    let watch = storage.and_then(|storage| storage.watch(&Os::singleton().get_user_data_dir()));
    let answer = save.await;
    if let Some(watch) = watch {
        watch.store();
    }
    answer
}

fn leave_to_engine() -> Storing {
    if !Os::singleton().is_userfs_persistent() {
        return Storing::Unsafe(NOT_KEPT);
    }
    browser::store_later();
    Storing::Unsafe(NOT_CONFIRMED)
}

/// A deletion has no ticket, so its failure is printed when the browser answers.
pub fn watch_deletion(storing: Storing) {
    if let Storing::Underway(slot, receipt) = storing {
        state(|state| state.deletions.push((slot, receipt)));
    }
}

pub fn end_frame() {
    for (slot, receipt) in state(|state| std::mem::take(&mut state.deletions)) {
        match receipt.poll() {
            None => watch_deletion(Storing::Underway(slot, receipt)),
            Some(Ok(())) => {}
            Some(Err(why)) => engine::error(format!(
                "the browser did not delete the save \"{}\" ({why}), so it is back at the next visit.",
                slot.name()
            )),
        }
    }
}
