//! This folder holds the slots, the worker that reads and writes them, and saves as dictionaries.
//!
//! The operations decide when a save or a load happens.

pub mod browser;
mod cache;
mod data;
mod origin;
mod renames;
pub mod screenshot;
mod shrunk_window;
mod state;
pub mod summary;
mod worker;

use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::{SystemTime, UNIX_EPOCH};

use godot::classes::{Os, ProjectSettings};
use godot::prelude::*;
use wsrf_core::ops::{Code, Problem, Progress};
use wsrf_core::save::{
    Fingerprint, Folder, Listing, Locked, Origin, Preview, Quarantined, Reading, RealDisk, Save,
    Store,
};
use wsrf_core::world::Ledger;

use crate::project::settings;

use browser::Storing;
pub use data::{from_data, to_data};
pub use origin::{active_slot, belong_to, note_saved, own_slot, set_active_slot};
pub use renames::thumbnail;
use screenshot::Screenshot;
use state::state;
pub use worker::{Pending, end_frame, stop};
pub use wsrf_core::save::Slot;

/// One capture may go both to a file and to the game's own save.
pub type SaveData = Arc<Save>;

/// A save was read, and its IDs brought up to date. Nothing changes until [`adopt`] is called.
pub struct Loaded {
    pub ledger: Ledger,
    pub progress: Progress,
    pub warnings: Vec<String>,
    pub loaded_file: LoadedFile,
}

pub struct LoadedFile {
    /// The file is `None` for data that the game handed in.
    file: Option<(Slot, Fingerprint)>,
    quarantined: Vec<Quarantined>,
    pub is_backup: bool,
}

impl LoadedFile {
    pub fn slot(&self) -> Option<Slot> {
        self.file.as_ref().map(|(slot, _)| slot.clone())
    }
}

/// Checks a slot's name. An empty name means the active slot.
pub fn slot(name: &str) -> Result<Slot, Problem> {
    match name {
        "" => Slot::new(&active_slot()),
        _ => Slot::new(name),
    }
}

/// Succeeds if the slot has a file, or one is being written.
pub fn require_save(slot: &Slot) -> Result<(), Problem> {
    let write = state(|state| state.writes.get(slot).and_then(Weak::upgrade));
    let folder = folder();
    if write.is_some() || folder.has(slot) {
        Ok(())
    } else {
        Err(folder.no_save(slot))
    }
}

/// Succeeds if there may be a save that is no kept copy, or one is being written.
pub fn require_any_save() -> Result<(), Problem> {
    if state(|state| state.writes.values().any(|write| write.strong_count() > 0)) {
        return Ok(());
    }
    // A save that can't be read now is left to the load, whose failure the player is told of.
    match folder().newest() {
        Err(problem) if problem.code == Code::NoSave => Err(problem),
        _ => Ok(()),
    }
}

pub fn capture(ledger: Ledger, progress: Progress) -> SaveData {
    let now = SystemTime::now().duration_since(UNIX_EPOCH);
    let now = u64::try_from(now.unwrap_or_default().as_millis()).unwrap_or_default();
    let version = ProjectSettings::singleton().get_setting("application/config/version");
    // Two saves in the same millisecond are still listed in their order.
    let saved_at = state(|state| now.max(state.last_saved_at + 1));
    state(|state| state.last_saved_at = saved_at);
    Arc::new(Save {
        saved_at,
        game_version: if version.is_nil() {
            String::new()
        } else {
            version.to_string()
        },
        ledger,
        progress,
        quarantined: state(|state| state.quarantined.clone()),
        preview: Preview {
            game: summary::ask(),
            screenshot: Vec::new(),
        },
    })
}

/// The write ends once the save is safely on the disk. On the web, the browser must then store it.
pub fn write(
    slot: &Slot,
    save_data: &SaveData,
    screenshot: Option<Screenshot>,
) -> (Pending<()>, Storing) {
    browser::store(&folder().path, slot, || {
        write_file(slot, save_data, screenshot)
    })
}

fn write_file(slot: &Slot, save_data: &SaveData, screenshot: Option<Screenshot>) -> Pending<()> {
    let (folder, slot, save_data) = (folder(), slot.clone(), save_data.clone());
    // A panic may have left the game half loaded, so the save that this one replaces is kept aside.
    if take_panics() {
        worker::tell(|store| store.forget());
    }
    let underway = Arc::new(());
    state(|state| state.writes.insert(slot.clone(), Arc::downgrade(&underway)));
    let write = move |store: &mut Store| {
        let _underway = underway;
        let mut save = Arc::unwrap_or_clone(save_data);
        save.preview.screenshot = screenshot.map(|file| file.to_vec()).unwrap_or_default();
        let saved = store.save(&folder, &slot, &save);
        saved.map(|()| store.take_warnings())
    };
    worker::run(Code::SaveFailed, write, |warnings| {
        warn(warnings);
        Ok(())
    })
}

/// Reads the slot or, with none, the newest. The read begins once every earlier write is done.
pub fn read(slot: Option<Slot>) -> Pending<Loaded> {
    let folder = folder();
    let load = move |_: &mut Store| {
        let slot = slot.map_or_else(|| folder.newest(), Ok)?;
        Ok((folder.load(&slot)?, slot))
    };
    let finish = |((reading, file), slot)| loaded(reading, Some((slot, file)));
    worker::run(Code::ReadFailed, load, finish)
}

/// Blocks until every write that has begun is done.
pub fn wait_for_writes() -> Result<(), Problem> {
    worker::run(Code::SaveFailed, |_| Ok(()), Ok).wait()
}

pub fn list() -> Vec<Listing> {
    let survey = folder().survey().map_err(engine::warn).unwrap_or_default();
    for Locked { why, .. } in survey.locked {
        engine::warn(format!("The list of saves may be out of date: {why}."));
    }
    survey.listings
}

/// Deletes a slot's files after every earlier write, and blocks until that is done.
pub fn delete(slot: Slot) -> Result<bool, Problem> {
    let (outcome, storing) = browser::store(&folder().path, &slot, || delete_files(slot.clone()));
    browser::watch_deletion(storing);
    outcome
}

fn delete_files(slot: Slot) -> Result<bool, Problem> {
    let folder = folder();
    // Where the disk ignores letter case, the game's own slot may be this one by another name.
    let mut gone = state(|state| Vec::from_iter(state.origin.own_slots().flat_map(Slot::new)));
    let delete = move |store: &mut Store| {
        gone.retain(|own| *own != slot && folder.has(own));
        let had_save = store.delete(&folder, &slot)?;
        gone.retain(|own| !folder.has(own));
        gone.push(slot);
        Ok((had_save, gone, store.take_warnings()))
    };
    let (had_save, gone, warnings) = worker::run(Code::SaveFailed, delete, Ok).wait()?;
    for slot in gone {
        state(|state| state.origin.note_deleted(slot.name()));
    }
    warn(warnings);
    Ok(had_save)
}

fn warn(warnings: Vec<String>) {
    for warning in warnings {
        engine::warn(warning);
    }
}

/// Notes that a load is being applied.
pub fn adopt(loaded_file: LoadedFile) {
    state(|state| state.quarantined = loaded_file.quarantined);
    screenshot::forget();
    take_panics();
    let mut origin = Origin::new_game();
    if let Some((slot, file)) = loaded_file.file {
        origin = Origin::of(slot.name());
        worker::tell(move |store| store.adopt(file));
    }
    state(|state| state.origin = origin);
}

/// Notes that a new game begins, which has seen no save.
pub fn forget() {
    forget_worlds();
    state(|state| state.origin = Origin::new_game());
    worker::tell(|store| store.forget());
}

/// Tells whether WSRF has panicked since the last call.
fn take_panics() -> bool {
    let now = engine::panics::count();
    state(|state| std::mem::replace(&mut state.panics, now)) != now
}

/// Notes that the game has forgotten its worlds, and so needs none that it could not read.
pub fn forget_worlds() {
    state(|state| state.quarantined.clear());
    screenshot::forget();
}

fn loaded(reading: Reading, file: Option<(Slot, Fingerprint)>) -> Result<Loaded, Problem> {
    let Reading {
        mut save,
        warnings,
        is_backup,
    } = reading;
    renames::bring_up_to_date(&mut save)?;
    let quarantined = save.quarantined;
    Ok(Loaded {
        ledger: save.ledger,
        progress: save.progress,
        warnings,
        loaded_file: LoadedFile {
            file,
            quarantined,
            is_backup,
        },
    })
}

fn folder() -> Folder<RealDisk> {
    let directory = ProjectSettings::singleton().globalize_path(&settings::save_directory());
    // A relative path must not depend on where the game was started from.
    let user = PathBuf::from(Os::singleton().get_user_data_dir().to_string());
    Folder {
        disk: RealDisk,
        path: user.join(directory.to_string()),
        max_bytes: max_bytes(),
    }
}

fn max_bytes() -> u64 {
    settings::max_megabytes().clamp(1, 1 << 20).unsigned_abs() << 20
}
